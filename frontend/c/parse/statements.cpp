#include "frontend/c/parse/grammar.hpp"

namespace tessera::c::grammar {

constexpr rule<class StatementRule, StmtId> statement{"a statement"};
constexpr rule<class LabelRule, StmtId> label{"a label"};
constexpr rule<class CasesRule, LabelId> cases{"a label"};
constexpr rule<class LabeledRule, List<StmtId>> labeled{"a label"};
constexpr rule<class ConditionRule, ExprId> condition{"'('"};
constexpr rule<class IfRule, stmt::If> if_statement{"'if'"};
constexpr rule<class SwitchRule, stmt::Switch> switch_statement{"'switch'"};
constexpr rule<class WhileRule, stmt::Loop> while_statement{"'while'"};
constexpr rule<class ForRule, List<StmtId>> for_statement{"'for'"};
constexpr rule<class ForLoopRule, stmt::Loop> for_loop{"an expression"};
constexpr rule<class SimpleStatementRule, StmtId> simple_statement{"a statement"};

constexpr auto append = update<&Statements::append>;
constexpr auto starts_label = &((name >> colon) | kw_case | kw_default);

// block-items: (label | local-labels | declaration | statement)*
// local-labels: '__label__' identifier (',' identifier)* ';'
constexpr auto local_labels = kw_label > separated(name[run<&Jumps::declare_local_label>], comma) > semicolon;
constexpr auto block_items_def = *(
    !(r_brace | end) >>
    recovering<recover>[(starts_label > label[append]) | local_labels |
                        (when<starts_declaration>() > declaration[update<&Statements::append_declaration>]) |
                        x3::expect[statement[append]]]);

// statement-expression: '{' block-items '}'
constexpr auto statement_expression_def =
    scoped[(l_brace.kept()[run<&Statements::begin_statement_expression>] > block_items >
            r_brace)[make<&Statements::statement_expression>]];

// statement: '{' block-items '}' | if | switch | while | for | labeled | simple-statement
// All but the last are blocks.
constexpr auto statement_def =
    nested[scoped[(l_brace > block_items > r_brace)[make<&Statements::block>] |
                  (&kw_if > here > if_statement)[make<&Statements::if_statement>] |
                  (&kw_switch > here > switch_statement)[make<&Statements::switch_statement>] |
                  (&(kw_while | kw_do) > here > while_statement)[make<&Statements::loop>] |
                  (&kw_for > for_statement)[make<&Statements::block>] |
                  (starts_label > labeled)[make<&Statements::block>]] |
           simple_statement[keep]];

// labeled: label+ statement
constexpr auto labeled_def = +label[append] > statement[append];

// label: identifier ':' attributes? | cases
constexpr auto label_def = ((name >> colon)[make<&Statements::named_label>] >> -attributes) |
                           (here >> cases)[make<&Statements::case_label>];

// cases: (('case' conditional ('...' conditional)? | 'default') ':')+
constexpr auto cases_def =
    +((kw_case.kept() > conditional > -(ellipsis > conditional) > colon)[update<&Statements::add_case>] |
      (kw_default.kept() > colon)[update<&Statements::add_default>]);

// condition: '(' expression ')'
constexpr auto condition_def = l_paren > expression[make<&Conversions::condition>] > r_paren;

// if: arm ('else' arm)* ('else' statement)?
// arm: 'if' condition statement
constexpr auto body = scoped[statement];
constexpr auto arm = (kw_if[run<&Scopes::open>] > condition > body)[update<&Statements::add_arm>];
constexpr auto if_statement_def = (arm % kw_else) >> -(kw_else > body[set<&stmt::If::otherwise>]);

// switch: 'switch' '(' expression ')' statement
constexpr auto switch_statement_def =
    kw_switch > l_paren > expression[update<&Statements::set_switch_value>] > r_paren >
    within<Statements::SwitchBody>[eps[update<&Statements::begin_switch>] > body[set<&stmt::Switch::body>]];

// while: 'while' condition statement | 'do' statement 'while' condition ';'
constexpr auto loop_body = within<Statements::LoopBody>[body[update<&Statements::set_body>]];
constexpr auto loop_condition = condition[set<&stmt::Loop::condition>];
constexpr auto while_statement_def =
    (kw_while > loop_condition > loop_body) | (kw_do > loop_body > kw_while > loop_condition > semicolon);

// for: 'for' '(' for-start for-loop
// for-start: declaration | expression? ';'
constexpr auto for_start =
    (when<starts_declaration>() > declaration[update<&Declarations::add_loop_declaration>]) |
    ((here >> -expression)[update<&Statements::append_expression>] > semicolon);
constexpr auto for_statement_def = kw_for > l_paren > for_start >
                                   (here >> for_loop)[update<&Statements::append_loop>];

// for-loop: expression? ';' expression? ')' statement
constexpr auto for_loop_def = -expression[update<&Statements::set_condition>] > semicolon >
                              -expression[update<&Statements::set_step>] > r_paren > loop_body;

// simple-statement: ('return' expression? | 'break' | 'continue' | 'goto' (identifier | '*' expression)
//                    | expression | attributes?) ';' | assembly
constexpr auto simple_statement_def =
    (&kw_asm > here > assembly)[make<&AssemblyStatements::finish>] |
    (((kw_return.kept() > -expression)[make<&Statements::return_value>] |
      one_of<Token, TokenKind::kw_break, TokenKind::kw_continue>[make<&Statements::break_or_continue>] |
      (kw_goto >
       (name[make<&Statements::goto_label>] | (star.kept() > expression)[make<&Statements::goto_address>])) |
      (&kw_attribute > attributes) | (&semicolon > here)[make<&Statements::null>] |
      (here >> x3::expect[expression])[make<&Statements::evaluate>]) > semicolon);

BOOST_SPIRIT_DEFINE(block_items, statement_expression, statement, labeled, label, cases, condition,
                    if_statement, switch_statement, while_statement, for_statement, for_loop,
                    simple_statement)

BOOST_SPIRIT_INSTANTIATE(decltype(block_items), Iterator, Context)
BOOST_SPIRIT_INSTANTIATE(decltype(statement_expression), Iterator, Context)

}  // namespace tessera::c::grammar
