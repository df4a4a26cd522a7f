#include "frontend/qbe/function.hpp"
#include "frontend/qbe/qbe.hpp"
#include "support/token_parser.hpp"

namespace tessera::qbe {
namespace {

using enum TokenKind;
using namespace parsing;

struct State {
  ir::Module& module;
  Words words;
  Definitions definitions{module, words};
  BodyReader body{definitions, words};
  FunctionBuilder functions{module, definitions, words};

  template <class Class>
  Class& get() {
    return std::get<Class&>(std::tie(definitions, body));
  }
};

void add_one_member(State& state, const Token& type) {
  state.definitions.add_member(type, 1);
}

void add_members(State& state, const Token& type, const Token& count) {
  state.definitions.add_member(type, count.bits);
}

void add_address(State& state, const Token& name) {
  state.definitions.add_address(name, 0);
}

void add_offset_address(State& state, const Token& name, const Token& offset) {
  state.definitions.add_address(name, offset.bits);
}

template <bool is_thread_local>
void add_global(State& state, const Token& name) {
  state.body.add_global(name, is_thread_local);
}

void end_function(State& state, const Token& brace) {
  state.functions.build(state.body.end_function(brace));
}

using Is = OfKind<Token>;

/// A token of one of the kinds, which is the attribute. A failed expectation asks for it by `name`.
template <TokenKind... kinds>
constexpr auto any(const char* name) {
  return OfClass<Token, is_one_of<kinds...>>(name);
}

/// Items with commas between them, and maybe after the last, up to and with the closing token.
constexpr auto list_until(TokenKind close, const auto& item) {
  return *(item > (Is(comma) | &Is(close))) > Is(close);
}

constexpr auto number = any<integer>("an integer");
constexpr auto quoted = any<string>("a string");
constexpr auto global_name = any<global>("a name such as $x");
constexpr auto label_name = any<label>("a label");
constexpr auto abi_type = any<kw_w, kw_l, kw_s, kw_d, kw_sb, kw_ub, kw_sh, kw_uh, aggregate>("a type");
constexpr auto member_type = any<kw_b, kw_h, kw_w, kw_l, kw_s, kw_d, aggregate>("a type");
constexpr auto line_end = x3::omit[any<newline>("the end of the line")];
constexpr auto alignment = -(Is(kw_align) > number[run<&Definitions::set_alignment>]);

// Types

constexpr auto members =
    list_until(r_brace, (member_type >> number)[run<add_members>] | member_type[run<add_one_member>]);

constexpr auto type_definition = Is(kw_type) >
                                 any<aggregate>("a name such as :x")[run<&Definitions::begin_type>] >
                                 Is(equal) > alignment > Is(l_brace) >
                                 ((number[run<&Definitions::make_opaque>] > Is(r_brace)) |
                                  (+(Is(l_brace)[run<&Definitions::begin_variant>] > members) > Is(r_brace)) |
                                  members) > x3::eps[run<&Definitions::end_type>];

// Data

constexpr auto data_item = any<integer, floating>("a number")[run<&Definitions::add_number>] |
                           quoted[run<&Definitions::add_string>] |
                           (global_name >> Is(plus) >> x3::expect[number])[run<add_offset_address>] |
                           global_name[run<add_address>];

constexpr auto field =
    (Is(kw_z) > +number[run<&Definitions::add_zeros>]) |
    (any<kw_b, kw_h, kw_w, kw_l, kw_s, kw_d>("a type")[run<&Definitions::begin_field>] > +data_item);

constexpr auto data_definition = Is(kw_data) > global_name[run<&Definitions::begin_data>] >
                                 Is(equal) > alignment > Is(l_brace) >
                                 list_until(r_brace, field) > x3::eps[run<&Definitions::end_data>];

// Functions

constexpr x3::rule<struct ValueRule> value = "a value";
constexpr x3::rule<struct InstructionRule> instruction = "an instruction";

constexpr auto operand = run<&BodyReader::add_operand>;
constexpr auto word = run<&BodyReader::set_word>;
constexpr auto prefix = run<&BodyReader::set_prefix>;

constexpr auto value_def = any<temporary, integer, floating>("")[operand] |
                           global_name[run<add_global<false>>] |
                           (Is(kw_thread) > global_name[run<add_global<true>>]);

/// Parameters or arguments.
constexpr auto passed(const auto& item) {
  return Is(l_paren) > list_until(r_paren, ((abi_type[prefix] | Is(kw_env).kept()[prefix]) > item) |
                                               Is(ellipsis).kept()[run<&BodyReader::mark_variadic>]);
}

constexpr auto instruction_def =
    ((Is(operation).kept()[word] > -separated(value | label_name[operand], Is(comma))) |
     (Is(kw_call).kept()[word] > value > passed(value)) |
     (Is(kw_phi).kept()[word] > separated(label_name[prefix] > value, Is(comma)))) >
    line_end[run<&BodyReader::end_instruction>];

BOOST_SPIRIT_DEFINE(value, instruction)

constexpr auto line = (Is(temporary).kept()[run<&BodyReader::set_result>] > Is(equal) >
                       abi_type[run<&BodyReader::set_type>] > instruction) |
                      (label_name[run<&BodyReader::begin_block>] > line_end) | instruction;

constexpr auto function_definition = Is(kw_function)[run<&BodyReader::begin_function>] >
                                     -abi_type[run<&BodyReader::set_type>] >
                                     global_name[run<&BodyReader::set_name>] >
                                     passed(any<temporary>("a name such as %x")[operand]) >
                                     Is(l_brace)[run<&BodyReader::end_heading>] > *line
                                     > any<r_brace>("a label, an instruction or '}'")[run<end_function>];

// Files

constexpr auto linkage =
    any<kw_export, kw_thread, kw_common>("")[run<&Definitions::add_linkage>] |
    (Is(kw_section) > quoted[run<&Definitions::set_section>] > -quoted[run<&Definitions::set_section_flags>]);

constexpr x3::rule<struct LinkedRule> linked = "'function' or 'data'";
constexpr auto linked_def = function_definition | data_definition;
BOOST_SPIRIT_DEFINE(linked)

constexpr auto definitions = *(linked | (+linkage > linked) | type_definition |
                               (Is(kw_dbgfile) > quoted[run<&Definitions::set_source_file>])) >
                             &any<end>("a definition");

void parse(const std::vector<Token>& tokens, State& state) {
  const Token* next = tokens.data();
  try {
    definitions.parse(next, next + tokens.size(), Context<State>(state), x3::unused, x3::unused);
  } catch (const x3::expectation_failure<const Token*>& failure) {
    const Token& found = *failure.where();
    state.words.fail(found.location, "expected {}, not {}", failure.which(), state.words.quoted(found));
  }
}

}  // namespace

ir::Module translate(std::span<const SourceFile* const> sources, const ir::DataLayout& layout,
                     Diagnostics& diagnostics) {
  if (layout.pointer != ir::Type::i64) throw InputError("QBE's IL needs a target with 64-bit addresses");
  ir::Module module{layout};
  State state{module, Words(diagnostics)};
  for (const SourceFile* source : sources) {
    for (Lexer lexer(*source, state.words); !lexer.is_finished();) parse(lexer.next_definition(), state);
  }
  return module;
}

}  // namespace tessera::qbe
