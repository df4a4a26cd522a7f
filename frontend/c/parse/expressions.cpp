#include "frontend/c/parse/grammar.hpp"
#include "frontend/c/preprocess/operators.hpp"

namespace tessera::c::grammar {
namespace {

using Kind = TokenKind;

constexpr auto assignment_operator =
    one_of<Token, Kind::equal, Kind::plus_equal, Kind::minus_equal, Kind::star_equal, Kind::slash_equal,
           Kind::percent_equal, Kind::amp_equal, Kind::pipe_equal, Kind::caret_equal, Kind::less_less_equal,
           Kind::greater_greater_equal>;
constexpr auto prefix_operator =
    one_of<Token, Kind::amp, Kind::star, Kind::plus, Kind::minus, Kind::tilde, Kind::exclaim, Kind::plus_plus,
           Kind::minus_minus, Kind::kw_extension, Kind::kw_real, Kind::kw_imag>;
constexpr auto member_operator = one_of<Token, Kind::arrow, Kind::dot>;
constexpr auto step_operator = one_of<Token, Kind::plus_plus, Kind::minus_minus>;
constexpr auto measure_operator = one_of<Token, Kind::kw_sizeof, Kind::kw_alignof>;

}  // namespace

constexpr rule<class UnaryRule, ExprId> unary{"an expression"};
constexpr rule<class ParenthesizedRule, ExprId> parenthesized{"'('"};
constexpr rule<class ArgumentsRule, List<ExprId>> arguments{"'('"};

// expression: assignment (',' assignment)*
constexpr auto expression_def = assignment[keep] >> *(comma.kept() > assignment)[extend<&Operators::comma>];

// assignment: conditional (assignment-operator assignment)?
constexpr auto assignment_def = conditional[keep] >>
                                -(assignment_operator > nested[assignment])[extend<&Operators::assign>];

// conditional: unary (binary-operator unary)* ('?' expression? ':' conditional)?
constexpr auto conditional_def =
    operator_chain<binary_precedence, &Operators::binary>(unary)[keep] >>
    -nested[question.kept() > -expression > colon > conditional][extend<&Operators::conditional>];

// primary: identifier | built-in arguments | constant | string-literal | parenthesized | keyword-expression
constexpr auto primary =
    (name >> !l_paren)[make<&Operands::identifier>] |
    (when<&BuiltinFunctions::is_next>() > name > arguments)[make<&BuiltinFunctions::call>] |
    name[make<&Operands::called_identifier>] | number.kept()[make<&Constants::number>] |
    character.kept()[make<&Constants::character>] | (&string > string_literal[keep]) |
    (&l_paren > parenthesized[keep]) | keyword_expression[keep];

// suffix: ('->' | '.') identifier | '[' expression ']' | arguments | '++' | '--'
constexpr auto suffix = (member_operator > name)[extend<&Operands::member>] |
                        (l_bracket.kept() > expression > r_bracket)[extend<&Operators::subscript>] |
                        (&l_paren > here > arguments)[extend<&Calls::call>] |
                        step_operator[extend<&Operators::postfix>];

// cast-type: '(' type-name ')', with no '{' after it
constexpr auto is_cast = &l_paren >> when<starts_cast>();
constexpr auto cast_type = l_paren > type_name > r_paren;

// unary: cast-type unary | prefix-operator unary | ('sizeof' | '_Alignof') (cast-type | unary)
//      | '&&' identifier | primary suffix*
constexpr auto unary_def =
    nested[(is_cast > cast_type > unary)[make<&Conversions::cast>] |
           (prefix_operator > unary)[make<&Operators::prefix>] |
           ((measure_operator >> is_cast) > cast_type)[make<&TypeQueries::measure_type>] |
           (measure_operator > unary)[make<&TypeQueries::measure_expression>] |
           (amp_amp > name)[make<&Jumps::label_address>] |
           (primary >> *(suffix >> here[run<&TreeHeight::raise>]))];

// parenthesized: compound-literal | '(' (statement-expression | expression) ')'
constexpr auto parenthesized_def = (when<starts_parenthesized_type>() > compound_literal[keep]) |
                                   ((l_paren >> &l_brace) > statement_expression[keep] > r_paren) |
                                   (l_paren > expression[keep] > r_paren);

// arguments: '(' (assignment (',' assignment)*)? ')'
constexpr auto arguments_def = l_paren >
                               -separated(assignment[update<&Calls::add_argument>], comma) > r_paren;

// string-literal: string+
constexpr auto string_literal_def = (here >> +string >> here)[make<&Constants::strings>];

BOOST_SPIRIT_DEFINE(expression, assignment, conditional, unary, parenthesized, arguments, string_literal)

BOOST_SPIRIT_INSTANTIATE(decltype(expression), Iterator, Context)
BOOST_SPIRIT_INSTANTIATE(decltype(assignment), Iterator, Context)
BOOST_SPIRIT_INSTANTIATE(decltype(conditional), Iterator, Context)
BOOST_SPIRIT_INSTANTIATE(decltype(string_literal), Iterator, Context)

}  // namespace tessera::c::grammar
