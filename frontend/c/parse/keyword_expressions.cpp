// The primary expressions that start with a keyword, because types stand among their operands.
#include "frontend/c/parse/grammar.hpp"

namespace tessera::c::grammar {

constexpr rule<class GenericRule, GenericSelection> generic_operands{"an expression"};
constexpr rule<class MemberDesignatorRule, ExprId> member_designator{"a type"};

// keyword-expression: '_Generic' '(' generic-operands ')'
//                   | '__builtin_va_arg' '(' assignment ',' type-name ')'
//                   | '__builtin_offsetof' '(' member-designator ')'
//                   | '__builtin_types_compatible_p' '(' type-name ',' type-name ')'
//                   | '__builtin_choose_expr' '(' assignment ',' assignment ',' assignment ')'
constexpr auto keyword_expression_def =
    (kw_generic.kept() > l_paren > generic_operands > r_paren)[make<&TypeQueries::select>] |
    (kw_builtin_va_arg > l_paren > assignment > comma > type_name >
     r_paren)[make<&BuiltinFunctions::next_argument>] |
    (kw_builtin_offsetof > l_paren > member_designator > r_paren)[make<&TypeQueries::offset_of>] |
    (kw_builtin_types_compatible_p > l_paren > type_name > comma > type_name >
     r_paren)[make<&TypeQueries::types_compatible>] |
    (kw_builtin_choose_expr > l_paren > assignment > comma > assignment > comma > assignment >
     r_paren)[make<&TypeQueries::choose>];

// association: ('default' | type-name) ':' assignment
constexpr auto association =
    (kw_default.kept() > colon > assignment)[update<&TypeQueries::associate_default>] |
    (type_name > colon > assignment)[update<&TypeQueries::associate>];

// generic-operands: assignment (',' association)+
constexpr auto generic_operands_def = assignment[update<&TypeQueries::control>] > +(comma > association);

// member-designator: type-name ',' identifier (('.' | '->') identifier | '[' expression ']')*
constexpr auto member_designator_def =
    type_name[make<&TypeQueries::object_at_zero>] > comma > name[extend<&Operands::field>] >
    *(((one_of < Token, TokenKind::dot, TokenKind::arrow >> name)[extend<&Operands::member>] |
       (l_bracket.kept() > expression > r_bracket)[extend<&Operators::subscript>]) >>
      here[run<&TreeHeight::raise>]);

BOOST_SPIRIT_DEFINE(keyword_expression, generic_operands, member_designator)

BOOST_SPIRIT_INSTANTIATE(decltype(keyword_expression), Iterator, Context)

}  // namespace tessera::c::grammar
