// The grammar never backtracks and never throws: what is `needed` and missing is reported, and taken as read.
#include "frontend/lox/syntax/tree_builder.hpp"
#include "support/token_parser.hpp"

namespace tessera::lox {
namespace grammar {

using namespace parsing;
using x3::rule;
using B = TreeBuilder;

/// Matches if `step(builder)` holds, and goes on from the builder's next token.
template <class Step>
struct Doing : Primitive<Doing<Step>, x3::unused_type> {
  Step step;

  constexpr explicit Doing(Step step) : step(step) {}
  const Token* match(B& builder, const Token*) const { return step(builder) ? builder.next() : nullptr; }
};

template <TokenKind... kinds>
constexpr Doing at([](B& builder) { return is_one_of<kinds...>(builder.next()->kind); });

struct Take {
  TokenKind kind;
  const char* complaint = nullptr;

  bool operator()(B& builder) const {
    const bool is_there = builder.next()->kind == kind;
    if (is_there) builder.advance();
    if (!is_there && complaint) builder.report(*builder.next(), complaint);
    return is_there || complaint;
  }
};

struct Act {
  void (B::*action)();

  bool operator()(B& builder) const {
    (builder.*action)();
    return true;
  }
};

constexpr auto act(void (B::*action)()) {
  return Doing(Act{action});
}

constexpr auto needed(Doing<Take> token, const char* complaint) {
  return Doing(Take{token.step.kind, complaint});
}

#define TOKEN(identifier, spelling) [[maybe_unused]] constexpr Doing identifier(Take{TokenKind::identifier});
#include "frontend/lox/syntax/tokens.def"
#undef TOKEN

template <Kind kind, std::size_t earlier_children>
struct Gathering {
  static bool around(B& builder, const Token* first, auto parse_subject) {
    const std::size_t height = builder.height() - earlier_children;
    if (!parse_subject()) return false;
    builder.gather(kind, first, height);
    return true;
  }
};

struct Descending {
  static bool around(B& builder, const Token*, auto parse_subject) {
    builder.descend();
    const bool matches = parse_subject();
    builder.ascend();
    return matches;
  }
};

/// `node<kind>[p]` makes a node of those that `p` makes; `suffix` takes in the one before them too.
template <Kind kind>
constexpr Directive<Gathering<kind, 0>> node{};
template <Kind kind>
constexpr Directive<Gathering<kind, 1>> suffix{};
constexpr Directive<Descending> nested{};

constexpr auto nothing = node<Kind::nothing>[x3::eps];

// Expressions

constexpr rule<class ExpressionRule> expression{"expression"};
constexpr rule<class ConjunctionRule> conjunction{"conjunction"};
constexpr rule<class EqualityRule> equality{"equality"};
constexpr rule<class ComparisonRule> comparison{"comparison"};
constexpr rule<class SumRule> sum{"sum"};
constexpr rule<class ProductRule> product{"product"};
constexpr rule<class UnaryRule> unary{"unary"};
constexpr rule<class PrimaryRule> primary{"primary"};

template <Kind kind>
constexpr auto chain(const auto& operand, const auto& operators) {
  return operand >> *suffix<kind>[operators >> operand];
}

constexpr Doing has_target([](B& builder) { return builder.has_target(); });
constexpr Doing no_target([](B& builder) {
  builder.reject_last("Invalid assignment target.");
  return true;
});
constexpr Doing no_expression([](B& builder) {
  const Token& found = *builder.next();
  builder.advance();
  builder.report(found, "Expect expression.");
  return true;
});

constexpr auto expression_def =
    nested[chain<Kind::logical>(conjunction, kw_or) >>
           -(becomes >> (suffix<Kind::assignment>[has_target >> expression] | no_target))];
constexpr auto conjunction_def = chain<Kind::logical>(equality, kw_and);
constexpr auto equality_def = chain<Kind::binary>(comparison, equal | unequal);
constexpr auto comparison_def = chain<Kind::binary>(sum, less | less_or_equal | greater | greater_or_equal);
constexpr auto sum_def = chain<Kind::binary>(product, plus | minus);
constexpr auto product_def = chain<Kind::binary>(unary, star | slash);

constexpr auto arguments = l_paren >> act(&B::open_arguments) >>
                           (at<TokenKind::r_paren> | (expression >> act(&B::count_argument)) % comma) >>
                           needed(r_paren, "Expect ')' after arguments.");
constexpr auto property = dot >> needed(identifier, "Expect property name after '.'.");
constexpr auto unary_def = node<Kind::unary>[(bang | minus) >> nested[unary]] |
                           (primary >> *(suffix<Kind::call>[arguments] | suffix<Kind::property>[property])) |
                           (no_expression >> nothing);

constexpr auto primary_def =
    node<Kind::variable>[identifier | kw_this] |
    node<Kind::literal>[number | string | kw_true | kw_false | kw_nil] |
    node<Kind::group>[l_paren >> expression >> needed(r_paren, "Expect ')' after expression.")] |
    node<Kind::inherited>[kw_super >> act(&B::check_super) >> needed(dot, "Expect '.' after 'super'.") >>
                          needed(identifier, "Expect superclass method name.")];

// Statements

constexpr rule<class StatementRule> statement{"statement"};
constexpr rule<class ExpressionStatementRule> expression_statement{"expression statement"};
constexpr rule<class ForRule> for_statement{"for"};
constexpr rule<class BlockRule> rest_of_block{"block"};
constexpr rule<class DeclarationRule> declaration{"declaration"};
constexpr rule<class VariableRule> variable_declaration{"variable"};
constexpr rule<class ClassRule> class_declaration{"class"};
constexpr rule<class FunctionRule> function{"function"};

constexpr auto before_end_of_block = !at<TokenKind::r_brace, TokenKind::end_of_file>;
constexpr auto rest_of_block_def = *(before_end_of_block >> declaration) >>
                                   needed(r_brace, "Expect '}' after block.");

constexpr auto expression_statement_def =
    node<Kind::expression_statement>[expression >> needed(semicolon, "Expect ';' after expression.")];

constexpr auto for_loop =
    act(&B::open_loop) >>
    ((semicolon >> nothing) | (expression >> needed(semicolon, "Expect ';' after loop condition."))) >>
    ((r_paren >> nothing) | (expression >> needed(r_paren, "Expect ')' after for clauses."))) >> statement;
constexpr auto for_statement_def =
    node<Kind::block>[kw_for >> act(&B::open_scope) >> needed(l_paren, "Expect '(' after 'for'.") >>
                      (semicolon | variable_declaration | expression_statement) >>
                      node<Kind::loop>[for_loop] >> act(&B::close_scope)];

constexpr auto condition = expression >> needed(r_paren, "Expect ')' after condition.");
constexpr auto if_statement = kw_if >> needed(l_paren, "Expect '(' after 'if'.") >> condition >> statement >>
                              -(kw_else >> statement);
constexpr auto while_statement = kw_while >> act(&B::open_loop) >>
                                 needed(l_paren, "Expect '(' after 'while'.") >> condition >> nothing
                                 >> statement;
constexpr auto return_statement = kw_return >> act(&B::check_return) >>
                                  ((semicolon >> nothing) |
                                   (act(&B::check_returned_value) >> expression >>
                                    needed(semicolon, "Expect ';' after return value.")));

constexpr auto statement_def =
    nested[node<Kind::print>[kw_print >> expression >> needed(semicolon, "Expect ';' after value.")] |
           node<Kind::if_statement>[if_statement] | node<Kind::loop>[while_statement] | for_statement |
           node<Kind::return_statement>[return_statement] |
           node<Kind::block>[l_brace >> act(&B::open_scope) >> rest_of_block >> act(&B::close_scope)] |
           expression_statement];

// Declarations

constexpr auto new_name(const char* complaint) {
  return node<Kind::name>[needed(identifier, complaint)];
}

constexpr auto variable_declaration_def =
    node<Kind::variable_declaration>[kw_var >> new_name("Expect variable name.") >>
                                     ((becomes >> expression) | nothing) >>
                                     needed(semicolon, "Expect ';' after variable declaration.")];

constexpr auto parameter = act(&B::limit_parameters) >> needed(identifier, "Expect parameter name.") >>
                           act(&B::add_parameter);
constexpr auto function_def =
    node<Kind::function>[needed(l_paren, "Expect '(' after function name.") >>
                         (at<TokenKind::r_paren> | parameter % comma) >>
                         needed(r_paren, "Expect ')' after parameters.") >>
                         needed(l_brace, "Expect '{' before function body.") >> nested[rest_of_block]];

constexpr auto superclass = less >> node<Kind::variable>[needed(identifier, "Expect superclass name.")] >>
                            act(&B::inherit);
constexpr auto method = needed(identifier, "Expect method name.") >> act(&B::open_method) >> function;
constexpr auto class_declaration_def =
    node<Kind::class_declaration>[kw_class >> new_name("Expect class name.") >> act(&B::open_class) >>
                                  (superclass | nothing) >>
                                  needed(l_brace, "Expect '{' before class body.") >>
                                  *(before_end_of_block >> method) >>
                                  needed(r_brace, "Expect '}' after class body.")];

constexpr auto function_declaration =
    node<Kind::function_declaration>[kw_fun >> new_name("Expect function name.") >> act(&B::open_function) >>
                                     function];
constexpr auto declaration_def = (class_declaration | function_declaration | variable_declaration |
                                  statement) >>
                                 act(&B::recover);

constexpr auto at_end = at<TokenKind::end_of_file>;
constexpr auto script = *(!at_end >> declaration);

BOOST_SPIRIT_DEFINE(expression, conjunction, equality, comparison, sum, product, unary, primary, statement,
                    expression_statement, for_statement, rest_of_block, declaration, variable_declaration,
                    class_declaration, function)

}  // namespace grammar

void parse(std::string_view text, Program& program) {
  program.tokens = tokenize(text, program.names);
  TreeBuilder builder(program);
  const Token* next = builder.next();
  const Token* const end = &program.tokens.back();
  grammar::script.parse(next, end, parsing::Context<TreeBuilder>(builder), parsing::x3::unused,
                        parsing::x3::unused);
  builder.finish();
}

}  // namespace tessera::lox
