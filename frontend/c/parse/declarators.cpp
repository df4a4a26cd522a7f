#include "frontend/c/parse/grammar.hpp"

namespace tessera::c::grammar {

constexpr rule<class DeclaratorRule, Declarator> declarator{"an identifier or '('"};
constexpr rule<class AbstractDeclaratorRule, Declarator> abstract_declarator{"a declarator"};
constexpr rule<class PointerRule, Derivation> pointer{"'*'"};
constexpr rule<class ArrayRule, Derivation> array{"'['"};
constexpr rule<class ParameterListRule, Derivation> parameter_list{"'('"};

constexpr OfClass<Token, is_qualifier> qualifier{"a qualifier"};

// qualifiers: (qualifier | attributes)*
constexpr auto qualifiers = *(qualifier[update<&Declarators::add_word>] |
                              (&kw_attribute > attributes[update<&Declarators::add_derivation_attributes>]));

// pointer: '*' qualifiers
constexpr auto pointer_def = star.kept()[update<&Declarators::begin>] >> qualifiers;

// array: '[' qualifiers ('static' qualifiers assignment | '*' | assignment)? ']'
constexpr auto length = assignment[set<&Derivation::expression>];
constexpr auto array_def = l_bracket.kept()[update<&Declarators::begin>] > qualifiers >
                           -((kw_static.kept()[update<&Declarators::add_word>] > qualifiers > length) |
                             (star.kept() >> &r_bracket)[update<&Declarators::add_word>] |
                             length) > r_bracket;

// parameter-list: '(' (identifier (',' identifier)* | parameter (',' parameter)* (',' '...')?)? ')'
// parameter: specifiers abstract-declarator
constexpr auto parameter = (specifiers > abstract_declarator)[update<&Declarators::add_parameter>];
constexpr auto parameters = x3::expect[parameter] >> *((comma >> !ellipsis) > parameter) >>
                            -(comma > ellipsis[update<&Declarators::add_ellipsis>]);
constexpr auto identifiers = separated(name[update<&Declarators::add_old_style_parameter>], comma);
constexpr auto parameter_list_def = l_paren.kept()[update<&Declarators::begin>] >
                                    scoped[(&r_paren | (when<starts_identifier_list>() > identifiers) |
                                            parameters) > r_paren[update<&Declarators::finish_parameters>]];

// suffixes: (array | parameter-list)*
constexpr auto suffixes = *((&l_bracket > array[update<&Declarators::derive>]) |
                            (&l_paren > parameter_list[update<&Declarators::derive>]));
constexpr auto trailing_attributes = -(&kw_attribute > attributes[update<&Declarators::add_attributes>]);

// declarator: pointer declarator | (identifier | '(' attributes? declarator ')') suffixes
constexpr auto declarator_def =
    nested[(&star > pointer > declarator)[make<&Declarators::pointer_to>] |
           ((name[make<&Declarators::named>] |
             (l_paren > -attributes > declarator > r_paren)[make<&Declarators::parenthesized>]) >>
            suffixes)];

// abstract-declarator: pointer abstract-declarator
//                    | (identifier | '(' attributes? abstract-declarator ')')? suffixes attributes?
constexpr auto abstract_declarator_def =
    nested[(&star > pointer > abstract_declarator)[make<&Declarators::pointer_to>] |
           ((name[make<&Declarators::named>] |
             (when<starts_nested_declarator>() > l_paren > -attributes > abstract_declarator >
              r_paren)[make<&Declarators::parenthesized>] |
             here[make<&Declarators::unnamed>]) >>
            suffixes >> trailing_attributes)];

// full-declarator: attributes? declarator ('asm' '(' string-literal ')')? attributes?
constexpr auto full_declarator_def =
    ((&kw_attribute > attributes > declarator)[make<&Declarators::parenthesized>] | declarator[keep]) >>
    -(kw_asm > l_paren > string_literal[set<&Declarator::assembler_name>] > r_paren) >> trailing_attributes;

// type-name: specifiers abstract-declarator
constexpr auto type_name_def = (specifiers > abstract_declarator)[make<&Declarators::type_name>];

BOOST_SPIRIT_DEFINE(declarator, abstract_declarator, pointer, array, parameter_list, full_declarator,
                    type_name)

BOOST_SPIRIT_INSTANTIATE(decltype(full_declarator), Iterator, Context)
BOOST_SPIRIT_INSTANTIATE(decltype(type_name), Iterator, Context)

}  // namespace tessera::c::grammar
