#include "frontend/c/parse/grammar.hpp"

namespace tessera::c::grammar {

// operand: ('[' identifier ']')? string-literal '(' expression ')'
constexpr auto operand = -(l_bracket > identifier > r_bracket) >>
                         (string_literal > l_paren > expression > r_paren);

// operands: ':' outputs? (':' inputs? (':' clobbers? (':' labels?)?)?)?
constexpr auto outputs = -separated(operand[update<&AssemblyStatements::add_output>], comma);
constexpr auto inputs = -separated(operand[update<&AssemblyStatements::add_input>], comma);
constexpr auto operands = colon > outputs > -(colon > inputs > -(colon > -(+string % comma) >
                                                                 -(colon > -(identifier % comma))));

// assembly: 'asm' ('volatile' | 'inline' | 'goto')* '(' string-literal operands? ')' ';'
constexpr auto assembly_def = kw_asm > *(kw_volatile | kw_inline | kw_goto) > l_paren
                              > string_literal[run<&AssemblyStatements::require_empty>] > -operands > r_paren
                              > semicolon;

BOOST_SPIRIT_DEFINE(assembly)

BOOST_SPIRIT_INSTANTIATE(decltype(assembly), Iterator, Context)

}  // namespace tessera::c::grammar
