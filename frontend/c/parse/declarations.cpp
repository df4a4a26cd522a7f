// Declarations, function definitions and the translation unit.
#include "frontend/c/parse/grammar.hpp"
#include "frontend/c/parse/parse.hpp"

namespace tessera::c::grammar {

constexpr rule<class FunctionBodyRule> function_body{"'{'"};
constexpr rule<class ParameterDeclarationRule, Specifiers> parameter_declaration{"a declaration"};
constexpr rule<class TranslationUnitRule> translation_unit{"a declaration"};

// static-assertion: '_Static_assert' '(' conditional (',' string-literal)? ')' ';'
constexpr auto static_assertion_def =
    (kw_static_assert.kept() > l_paren > conditional > -(comma > string_literal) >
     r_paren)[run<&Declarations::assert_statically>] > semicolon;

// initialization: ('=' initializer)?
constexpr auto inferred =
    eps[attempt<&Declarations::is_inferred>] > assignment[update<&Declarations::declare_inferred>];
constexpr auto typed =
    eps[update<&Declarations::begin_initialized>] > initializer[update<&Declarations::finish_initialized>];
constexpr auto initialization =
    (equal > within<Initializers::Frame>[inferred | typed]) | eps[update<&Declarations::declare>];

// declaration: '__extension__'* (static-assertion | specifiers ';' | specifiers? declared)
// declared: full-declarator (function-body | initialization (',' full-declarator initialization)* ';')
constexpr auto next_declarator = full_declarator[set<&Declaration::declarator>];
constexpr auto declared = x3::expect[next_declarator] >
                          ((here[attempt<&Functions::begin>] > function_body) |
                           ((initialization % (comma > next_declarator)) > semicolon));
constexpr auto declaration_def =
    *kw_extension >> ((&kw_static_assert > static_assertion) |
                      ((specifiers[set<&Declaration::specifiers>] |
                        (when<starts_bare_declarator>() >> here[update<&SpecifierReader::assume_int>])) >
                       (semicolon[update<&Declarations::declare_nothing>] | declared)));

// parameter-declaration: specifiers full-declarator (',' full-declarator)* ';'
constexpr auto parameter_declaration_def =
    specifiers[keep] >
    separated(full_declarator[update<&Functions::declare_old_style_parameter>], comma) > semicolon;

// function-body: parameter-declaration* '{' block-items '}'
constexpr auto function_body_def =
    within<Functions::Body>[*((!l_brace) > parameter_declaration) > l_brace[run<&Functions::begin_body>] >
                            (block_items > here)[run<&Functions::finish>] > r_brace];

// translation-unit: (';' | assembly | declaration)*
constexpr auto translation_unit_def =
    *(!end >> recovering<recover>[semicolon | (&kw_asm > assembly) | x3::expect[declaration]] >>
      eps[run<&Functions::recycle>]);

BOOST_SPIRIT_DEFINE(static_assertion, declaration, parameter_declaration, function_body, translation_unit)

BOOST_SPIRIT_INSTANTIATE(decltype(static_assertion), Iterator, Context)
BOOST_SPIRIT_INSTANTIATE(decltype(declaration), Iterator, Context)

}  // namespace tessera::c::grammar

namespace tessera::c {

void parse(const Preprocessed& source, Standard standard, Program& program, FunctionSink& sink,
           Diagnostics& diagnostics) {
  Analysis analysis{{program, diagnostics, standard}, source, sink};
  const Token* next = source.tokens.data();
  const Token* const last = &source.tokens.back();
  grammar::translation_unit.parse(next, last, grammar::Context(analysis), grammar::x3::unused,
                                  grammar::x3::unused);
  analysis.externals.finish();
  diagnostics.stop_on_errors();
}

}  // namespace tessera::c
