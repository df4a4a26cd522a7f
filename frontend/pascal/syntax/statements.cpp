#include "frontend/pascal/syntax/grammar.hpp"

namespace tessera::pascal::grammar {
namespace {

/// The word is not reserved, and may name a constant.
bool is_otherwise(const State& state, const Token* next) {
  return next->kind == TokenKind::identifier && state.names.text(next->name) == "otherwise" &&
         !is_one_of<TokenKind::colon, TokenKind::comma, TokenKind::dots>(next[1].kind);
}

}  // namespace

constexpr rule<class StatementRule> statement{"a statement"};
constexpr rule<class UnlabelledRule> unlabelled{"a statement"};
constexpr rule<class SequenceRule> sequence{"a statement"};
constexpr rule<class CaseRule> case_statement{"'case'"};

constexpr auto closing_end = any_of<TokenKind::kw_end>("';' or 'end'");
constexpr auto otherwise = kw_else | (when<is_otherwise>() >> identifier);

// compound: 'begin' sequence 'end'
// sequence: statement (';' statement)*
constexpr auto compound_def = kw_begin > sequence > closing_end;
constexpr auto sequence_def = node<Kind::sequence>[separated(statement, semicolon)];

// statement: (integer ':')? unlabelled
constexpr auto statement_def = nested[node<Kind::labelled>[integer > colon > unlabelled] | unlabelled];

// unlabelled: designator (':=' expression)? | compound | 'if' expression 'then' statement ('else' statement)?
//           | case | 'while' expression 'do' statement | 'repeat' sequence 'until' expression
//           | 'for' name ':=' expression ('to' | 'downto') expression 'do' statement
//           | 'with' designator (',' designator)* 'do' statement | 'goto' integer | nothing
constexpr auto until = any_of<TokenKind::kw_until>("';' or 'until'");
constexpr auto limit = node<Kind::operation>[(kw_to | kw_downto) > expression];
constexpr auto unlabelled_def =
    if_several<Kind::assignment>[designator >> -(becomes > expression)] | compound |
    node<Kind::if_statement>[kw_if > expression > kw_then > statement > -(kw_else > statement)] |
    case_statement | node<Kind::while_statement>[kw_while > expression > kw_do > statement] |
    node<Kind::repeat_statement>[kw_repeat > sequence > until > expression] |
    node<Kind::for_statement>[kw_for > name > becomes > expression > limit > kw_do > statement] |
    node<Kind::with_statement>[kw_with > separated(designator, comma) > kw_do > statement] |
    node<Kind::goto_statement>[kw_goto > integer] | node<Kind::empty>[eps];

// case: 'case' expression 'of' arm (';' arm)* ';'? (('else' | 'otherwise') sequence)? 'end'
// arm: cases ':' statement
constexpr auto arm = node<Kind::arm>[cases > colon > statement];
constexpr auto case_statement_def =
    node<Kind::case_statement>[kw_case > expression > kw_of > arm >
                               *((semicolon >> !(kw_end | otherwise)) > arm) > -semicolon >
                               -(otherwise > sequence) > closing_end];

// cases: choice (',' choice)*
constexpr auto choice = if_several<Kind::range>[simple_expression >> -(dots > simple_expression)];
constexpr auto cases_def = node<Kind::cases>[separated(choice, comma)];

BOOST_SPIRIT_DEFINE(compound, sequence, statement, unlabelled, case_statement, cases)

BOOST_SPIRIT_INSTANTIATE(decltype(compound), Iterator, Context)
BOOST_SPIRIT_INSTANTIATE(decltype(cases), Iterator, Context)

}  // namespace tessera::pascal::grammar
