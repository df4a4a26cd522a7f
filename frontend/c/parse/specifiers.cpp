#include "frontend/c/parse/grammar.hpp"

namespace tessera::c::grammar {
namespace {

/// Parentheses and whatever is in them.
struct Group : Primitive<Group, x3::unused_type> {
  const Token* match(Analysis&, const Token* next) const {
    return next->kind == TokenKind::l_paren ? after_group(next) : nullptr;
  }
};

constexpr Group group{};
constexpr OfClass<Token, is_specifier_keyword> specifier_keyword{"a type"};
constexpr OfClass<Token, is_word> word{"an attribute"};

}  // namespace

constexpr rule<class TypeofOperandRule, TypeName> typeof_operand{"an expression or a type"};

// specifier: '_Atomic' '(' type-name ')' | keyword | typedef-name | tag-specifier | attributes
//          | '__extension__' | 'typeof' '(' typeof-operand ')' | '_Alignas' '(' (type-name | conditional) ')'
constexpr auto specifier =
    ((kw_atomic >> l_paren) > nested[type_name] > r_paren)[update<&SpecifierReader::add_atomic_type>] |
    specifier_keyword[update<&SpecifierReader::add_keyword>] |
    name[attempt<&SpecifierReader::add_identifier>] |
    (&(kw_struct | kw_union | kw_enum) > tag_specifier[update<&Tags::add_to>]) |
    (&kw_attribute > attributes[update<&SpecifierReader::add_attributes>]) | kw_extension |
    (kw_typeof > l_paren > nested[typeof_operand] > r_paren)[update<&SpecifierReader::add_type>] |
    (kw_alignas > l_paren >
     nested[(when<starts_specifiers>() > type_name[update<&SpecifierReader::align_as_type>]) |
            conditional[update<&SpecifierReader::align_as>]] > r_paren);

// specifiers: specifier+
constexpr auto specifiers_def =
    here[update<&SpecifierReader::begin>] >> +specifier >> eps[update<&SpecifierReader::finish>];

// typeof-operand: type-name | expression
constexpr auto typeof_operand_def =
    (when<starts_specifiers>() > type_name[keep]) | expression[make<&TypeQueries::type_of_expression>];

// attribute: ('aligned' | 'section' | ...) ('(' conditional ')')? | word ('(' any-token* ')')?
constexpr auto argument = l_paren > conditional > r_paren;
constexpr auto attribute = (when<&AttributeReader::takes_expression>() > word >
                            -argument)[update<&AttributeReader::add_with_expression>] |
                           (word >> -group)[update<&AttributeReader::add>];

// attributes: ('__attribute__' '(' '(' attribute? (',' attribute?)* ')' ')')+
constexpr auto attributes_def =
    +(kw_attribute > l_paren > l_paren > (-attribute % comma) > r_paren > r_paren);

BOOST_SPIRIT_DEFINE(specifiers, typeof_operand, attributes)

BOOST_SPIRIT_INSTANTIATE(decltype(specifiers), Iterator, Context)
BOOST_SPIRIT_INSTANTIATE(decltype(attributes), Iterator, Context)

}  // namespace tessera::c::grammar
