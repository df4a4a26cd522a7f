#include "frontend/pascal/syntax/grammar.hpp"

namespace tessera::pascal::grammar {

constexpr rule<class TermRule> term{"an expression"};
constexpr rule<class FactorRule> factor{"an expression"};

constexpr auto sign = plus | minus;
constexpr auto multiplying = star | slash | kw_div | kw_mod | kw_and;
constexpr auto relational = equal | unequal | less | less_or_equal | greater | greater_or_equal | kw_in;

// expression: simple-expression (relational simple-expression)?
constexpr auto expression_def =
    if_several<Kind::chain>[simple_expression >> -node<Kind::operation>[relational > simple_expression]];

// simple-expression: sign? term ((sign | 'or') term)*
constexpr auto simple_expression_def =
    if_several<Kind::chain>[(node<Kind::signed_term>[sign > term] | term) >>
                            *node<Kind::operation>[(sign | kw_or) > term]];

// term: factor (multiplying factor)*
constexpr auto term_def = if_several<Kind::chain>[factor >> *node<Kind::operation>[multiplying > factor]];

// factor: designator | number | string | 'nil' | '(' expression ')' | set | ('not' | sign) factor
// set: '[' (member (',' member)*)? ']'
constexpr auto member = if_several<Kind::range>[expression >> -(dots > expression)];
constexpr auto factor_def =
    nested[designator | integer | string | node<Kind::real>[real_literal] | node<Kind::nil>[kw_nil] |
           node<Kind::parenthesised>[l_paren > expression > r_paren] |
           node<Kind::set>[l_bracket > -separated(member, comma) > r_bracket] |
           node<Kind::negation>[kw_not > factor] | node<Kind::signed_factor>[sign > factor]];

// designator: name ('[' expression (',' expression)* ']' | '.' name | '^' | '(' (argument (',' argument)*)?
// ')')* argument: expression (':' expression (':' expression)?)?
constexpr auto argument =
    if_several<Kind::formatted>[expression >> -(colon > expression > -(colon > expression))];
constexpr auto designator_def = if_several<
    Kind::designator>[name >> *(node<Kind::subscripts>[l_bracket > separated(expression, comma) > r_bracket] |
                                node<Kind::field>[dot > name] | node<Kind::dereference>[caret] |
                                node<Kind::arguments>[l_paren > -separated(argument, comma) > r_paren])];

BOOST_SPIRIT_DEFINE(expression, simple_expression, term, factor, designator)

BOOST_SPIRIT_INSTANTIATE(decltype(expression), Iterator, Context)
BOOST_SPIRIT_INSTANTIATE(decltype(simple_expression), Iterator, Context)
BOOST_SPIRIT_INSTANTIATE(decltype(designator), Iterator, Context)

}  // namespace tessera::pascal::grammar
