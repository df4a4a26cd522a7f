// Struct, union and enum specifiers.
#include "frontend/c/parse/grammar.hpp"

namespace tessera::c::grammar {

constexpr rule<class MembersRule, List<Member>> members{"a member"};
constexpr rule<class MemberDeclarationRule, MemberGroup> member_declaration{"a member or '}'"};
constexpr rule<class MemberDeclaratorRule, Declarator> member_declarator{"a declarator"};
constexpr rule<class EnumeratorsRule, EnumeratorList> enumerators{"an enumerator"};

// tag: attributes? identifier?
constexpr auto tag = -attributes[update<&Tags::add_attributes>] >> -name[update<&Tags::add_name>];
constexpr auto reference = !l_brace >> here[attempt<&Tags::refer>];

// record-body: '{' members '}' attributes?
constexpr auto record_body = x3::expect[l_brace[update<&Records::open>]] >
                             (nested[members] > r_brace.kept() > -attributes)[update<&Records::close>];

// enum-body: '{' enumerators '}' attributes?
constexpr auto enum_body = x3::expect[l_brace[update<&Tags::open_body>]] >
                           (x3::expect[enumerators] > r_brace > -attributes)[update<&Enums::close>];

// tag-specifier: 'enum' tag enum-body? | ('struct' | 'union') tag record-body?
constexpr auto tag_specifier_def =
    (kw_enum.kept()[update<&Tags::begin>] > tag > (reference | enum_body)) |
    (one_of<Token, TokenKind::kw_struct, TokenKind::kw_union>[update<&Tags::begin>] > tag >
     (reference | record_body));

// members: (';' | '__extension__' | static-assertion | member-declaration)*
constexpr auto members_def =
    *recovering<recover>[semicolon | kw_extension | static_assertion |
                         ((!r_brace) > member_declaration[update<&Records::add_group>])];

// member-declaration: specifiers (member (',' member)*)? ';', of which the last may lack its ';'
// member: member-declarator (':' conditional)? attributes?
constexpr auto member =
    (member_declarator > -(colon > conditional) > -attributes)[update<&Records::add_member>];
constexpr auto member_declaration_def = specifiers[set<&MemberGroup::specifiers>] >
                                        (separated(member, comma) | eps[update<&Records::add_anonymous>]) >
                                        (&r_brace | x3::expect[semicolon]);

// member-declarator: full-declarator | nothing, before a ':'
constexpr auto member_declarator_def = (&colon >> here[make<&Declarators::unnamed>]) | full_declarator[keep];

// enumerators: enumerator (',' enumerator)* ','?
// enumerator: identifier attributes? ('=' conditional)?
constexpr auto enumerator = (name > x3::omit[-attributes] > -(equal > conditional))[update<&Enums::add>];
constexpr auto enumerators_def = (enumerator % comma) >> -comma;

BOOST_SPIRIT_DEFINE(tag_specifier, members, member_declaration, member_declarator, enumerators)

BOOST_SPIRIT_INSTANTIATE(decltype(tag_specifier), Iterator, Context)

}  // namespace tessera::c::grammar
