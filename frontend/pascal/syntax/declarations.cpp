#include <fmt/core.h>

#include <memory>

#include "frontend/pascal/syntax/grammar.hpp"

namespace tessera::pascal {
namespace grammar {

constexpr rule<class BlockRule> block{"a declaration or 'begin'"};
constexpr rule<class HeadingRule> heading{"'procedure' or 'function'"};
constexpr rule<class ParameterTypeRule> parameter_type{"the name of a type"};
constexpr rule<class TypeRule> type{"a type"};
constexpr rule<class StructuredRule> structured{"'array', 'record', 'set' or 'file'"};
constexpr rule<class FieldsRule> fields{"a field"};
constexpr rule<class VariantPartRule> variant_part{"'case'"};
constexpr rule<class GroupRule> group{"a name"};

constexpr auto names = separated(name, comma);

// program: ('program' name ('(' names ')')? ';')? block '.'
constexpr auto program_heading = kw_program > name > -(l_paren > names > r_paren) > semicolon;
constexpr auto program = node<Kind::program>[-node<Kind::program_heading>[program_heading] > block > dot];

// block: (labels | constants | types | variables | routine)* compound
// routine: heading ';' (directive ';')* (block ';')?, with one of the two
constexpr auto directives = +node<Kind::directive>[name > *(name | string) > semicolon];
constexpr auto block_def = nested[node<
    Kind::block>[*(node<Kind::labels>[kw_label > separated(integer, comma) > semicolon] |
                   node<Kind::constants>[kw_const >
                                         +node<Kind::definition>[name > equal > expression > semicolon]] |
                   node<Kind::types>[kw_type > +node<Kind::definition>[name > equal > type > semicolon]] |
                   node<Kind::variables>[kw_var > +(group > semicolon)] |
                   node<Kind::routine>[heading > semicolon > (directives | (block > semicolon))]) >
                 compound]];

// group: names ':' type
constexpr auto group_def = node<Kind::group>[names > colon > type];

// heading: ('procedure' | 'function') name ('(' (section (';' section)*)? ')')? (':' name)?
// section: 'var'? names ':' parameter-type | heading
constexpr auto section = node<Kind::group>[names > colon > parameter_type] |
                         node<Kind::variable_group>[kw_var > names > colon > parameter_type] | heading;
constexpr auto parameters = node<Kind::parameters>[l_paren > -separated(section, semicolon) > r_paren];
constexpr auto heading_def =
    nested[node<Kind::heading>[(kw_procedure | kw_function) > name > -parameters > -(colon > name)]];

// parameter-type: name | 'packed'? 'array' '[' bounds (';' bounds)* ']' 'of' parameter-type
// bounds: name '..' name ':' name
constexpr auto bounds = node<Kind::bounds>[name > dots > name > colon > name];
constexpr auto conformant_array =
    node<Kind::conformant_array>[kw_array > l_bracket > separated(bounds, semicolon) > r_bracket > kw_of >
                                 parameter_type];
constexpr auto parameter_type_def =
    nested[name | node<Kind::packed>[kw_packed > conformant_array] | conformant_array];

// type: '(' names ')' | '^' name | 'packed'? structured | simple-expression ('..' simple-expression)?
constexpr auto type_def =
    nested[node<Kind::enumeration>[l_paren > names > r_paren] | node<Kind::pointer>[caret > name] |
           node<Kind::packed>[kw_packed > structured] | structured |
           if_several<Kind::range>[simple_expression >> -(dots > simple_expression)]];

// structured: 'array' '[' type (',' type)* ']' 'of' type | 'record' fields 'end' | ('set' | 'file') 'of' type
constexpr auto structured_def =
    node<Kind::array>[kw_array > l_bracket > separated(type, comma) > r_bracket > kw_of > type] |
    (kw_record > fields > kw_end) | node<Kind::set_type>[kw_set > kw_of > type] |
    node<Kind::file>[kw_file > kw_of > type];

// fields: ((group (';' group)* (';' variant-part)? | variant-part) ';'?)?
constexpr auto fixed_part = group >> *((semicolon >> &identifier) > group);
constexpr auto fields_def = nested[node<Kind::record>[-(
    (variant_part | (fixed_part >> -((semicolon >> &kw_case) > variant_part))) >> -semicolon)]];

// variant-part: 'case' (name ':')? name 'of' variant (';' variant)*
// variant: cases ':' '(' fields ')'
constexpr auto variant = node<Kind::variant>[cases > colon > l_paren > fields > r_paren];
constexpr auto variant_part_def =
    node<Kind::variant_part>[kw_case > name > -(colon > name) > kw_of > variant >
                             *((semicolon >> !(kw_end | r_paren)) > variant)];

BOOST_SPIRIT_DEFINE(block, group, heading, parameter_type, type, structured, fields, variant_part)

void State::gather(Kind kind, const Token* token, std::size_t height) {
  const std::uint32_t size = stack.size() - height;
  Node* const children = std::pmr::polymorphic_allocator<Node>(&arena).allocate(size);
  std::uninitialized_copy_n(stack.data() + height, size, children);
  stack.resize(height);
  stack.push_back({kind, size, token, children});
}

}  // namespace grammar

Node parse(std::span<const Token> tokens, const Interner& names, std::pmr::memory_resource& arena,
           Diagnostics& diagnostics) {
  grammar::State state{names, arena, Nesting(diagnostics)};
  const Token* next = tokens.data();
  try {
    const auto unused = parsing::x3::unused;
    grammar::program.parse(next, &tokens.back(), grammar::Context(state), unused, unused);
  } catch (const parsing::x3::expectation_failure<const Token*>& failure) {
    const Token& found = *failure.where();
    diagnostics.fatal(found.location,
                      found.kind == TokenKind::end_of_file
                          ? fmt::format("expected {} before the end of the file", failure.which())
                          : fmt::format("expected {}, not '{}'", failure.which(), found.text));
  }
  return state.stack.back();
}

}  // namespace tessera::pascal
