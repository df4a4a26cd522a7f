// The required routines on files.
#include "frontend/pascal/translate/translation.hpp"

namespace tessera::pascal {
namespace {

constexpr int integer_width = 11;
constexpr int boolean_width = 5;

Place default_file(Translation& t, bool is_read, const Node& name) {
  Variable* const file = is_read ? t.input : t.output;
  if (file == nullptr)
    fail(name, "'{}' needs '{}' in the program's heading", name.text(), is_read ? "input" : "output");
  return place_of(t, *file);
}

Place file_at(Translation& t, const Node& node) {
  const Place file = place_of(t, node);
  if (!file.type->is(Type::file)) fail(node, "expected a file, not {}", file.type->description());
  return file;
}

void require_text(const Translation& t, const Place& file, const Node& name) {
  if (file.type != t.types.text) fail(name, "'{}' needs a file of type 'text'", name.text());
}

Value perform(Translation& t, std::string_view routine, const Place& file, ir::Type result = ir::Type::none) {
  return t.out.call_runtime(routine, {file.address, t.out.line()}, result);
}

/// -1 stands for text.
Value element_size_of(Translation& t, const Place& file) {
  return t.out.number(file.type == t.types.text ? -1 : static_cast<std::int64_t>(file.type->element->size));
}

Operand open(Translation& t, const Call& call) {
  const Place file = file_at(t, call.arguments[0]);
  t.out.call_runtime(t.names.text(call.name.token->name),
                     {file.address, element_size_of(t, file), t.out.line()});
  return {};
}

Operand advance(Translation& t, const Call& call) {
  perform(t, t.names.text(call.name.token->name), file_at(t, call.arguments[0]));
  return {};
}

template <bool is_of_line>
Operand is_at_end(Translation& t, const Call& call) {
  const Place file =
      call.arguments.empty() ? default_file(t, true, call.name) : file_at(t, call.arguments[0]);
  if (is_of_line) require_text(t, file, call.name);
  return truth(t, perform(t, is_of_line ? "eoln" : "eof", file, ir::Type::i32));
}

Operand page(Translation& t, const Call& call) {
  const Place file =
      call.arguments.empty() ? default_file(t, false, call.name) : file_at(t, call.arguments[0]);
  require_text(t, file, call.name);
  perform(t, "page", file);
  return {};
}

void read_one(Translation& t, const Place& file, const Place& target, const Node& node) {
  const auto read_as = [&](const Type* type, std::string_view routine) {
    assign(t, target, {type, perform(t, routine, file, t.out.value_type(type)), type->range}, node);
  };
  if (file.type != t.types.text) {
    t.out.fail_if(perform(t, "eof", file, ir::Type::i32), "reading past the end of a file");
    assign(t, target, read(t, buffer_of(t, file)), node);
    perform(t, "get", file);
  } else if (target.type->host == t.types.integer) {
    read_as(t.types.integer, "read_integer");
  } else if (target.type->host == t.types.character) {
    read_as(t.types.character, "read_char");
  } else if (target.type == t.types.real) {
    read_as(t.types.real, "read_real");
  } else if (target.type->is(Type::string)) {
    t.out.call_runtime("read_string",
                       {file.address, target.address, t.out.number(target.type->range.high), t.out.line()});
  } else {
    fail(node, "{} cannot be read from a text file", target.type->description());
  }
}

Value width_at(Translation& t, const Node& node) {
  const Value width = evaluate_as(t, t.types.integer, node).value;
  t.out.fail_if(t.out.with(Op::lt, width, t.is_strict ? 1 : 0), "the width of the field is too small");
  return width;
}

void write_text(Translation& t, const Place& file, const Operand& operand, const Node& node) {
  Emitter& out = t.out;
  const bool has_width = node.is(Kind::formatted);
  const auto width_or = [&](Value otherwise) { return has_width ? width_at(t, node[1]) : otherwise; };
  const auto write_as = [&](std::string_view routine, int width) {
    out.call_runtime(routine, {file.address, operand.value, width_or(out.number(width)), out.line()});
  };
  const Type* const type = operand.type;
  if (has_width && node.size == 3) {
    if (type != t.types.real) fail(node[2], "only a real has digits after its point");
    out.call_runtime("write_fixed",
                     {file.address, operand.value, width_at(t, node[1]), width_at(t, node[2]), out.line()});
  } else if (type->host == t.types.integer) {
    write_as("write_integer", integer_width);
  } else if (type->host == t.types.character) {
    write_as("write_char", 1);
  } else if (type->host == t.types.boolean) {
    write_as("write_boolean", boolean_width);
  } else if (type == t.types.real) {
    write_as("write_real", real_width);
  } else if (t.types.is_text(type) || (!t.is_strict && type->is_packed && type->is_conformant() &&
                                       type->element == t.types.character)) {
    const Text text = text_of(t, operand);
    Value width = width_or(text.length);
    // A narrow field cuts only ISO's strings short.
    if (type->is(Type::string))
      width = out.select(out.binary(Op::lt, width, text.length), text.length, width);
    out.call_runtime("write_text", {file.address, text.address, text.length, width, out.line()});
  } else {
    fail(node, "{} cannot be written to a text file", type->description());
  }
}

void write_one(Translation& t, const Place& file, const Operand& operand, const Node& node) {
  if (file.type == t.types.text) return write_text(t, file, operand, node);
  if (node.is(Kind::formatted)) fail(node[1], "only a text file has fields with a width");
  assign(t, buffer_of(t, file), operand, node);
  perform(t, "put", file);
}

/// Whether the first argument is a file shows only once it is translated.
template <bool reads, bool ends_line>
Operand transfer(Translation& t, const Call& call) {
  std::optional<Place> file;
  bool has_items = false;
  for (const Node& node : call.arguments) {
    const Place target = reads ? target_of(t, node) : Place{};
    const Operand operand =
        reads ? Operand{target.type, target.address} : evaluate(t, node.is(Kind::formatted) ? node[0] : node);
    if (!file && operand.type->is(Type::file) && (node.is(Kind::name) || node.is(Kind::designator))) {
      file = Place{operand.type, operand.value};
      continue;
    }
    if (!file) file = default_file(t, reads, call.name);
    has_items = true;
    reads ? read_one(t, *file, target, node) : write_one(t, *file, operand, node);
  }
  if (!ends_line && !has_items) fail(call.name, "'{}' needs more than a file", call.name.text());
  if (!ends_line) return {};
  if (!file) file = default_file(t, reads, call.name);
  require_text(t, *file, call.name);
  perform(t, reads ? "readln" : "writeln", *file);
  return {};
}

constexpr auto routines = std::to_array<StandardRoutine>({
    {"reset", open, {1, 1}},
    {"rewrite", open, {1, 1}},
    {"get", advance, {1, 1}},
    {"put", advance, {1, 1}},
    {"eof", is_at_end<false>, {0, 1}},
    {"eoln", is_at_end<true>, {0, 1}},
    {"page", page, {0, 1}},
    {"read", transfer<true, false>, {1, INT32_MAX}},
    {"readln", transfer<true, true>, {0, INT32_MAX}},
    {"write", transfer<false, false>, {1, INT32_MAX}},
    {"writeln", transfer<false, true>, {0, INT32_MAX}},
});

}  // namespace

Place buffer_of(Translation& t, const Place& file) {
  const Value address = t.out.call_runtime("buffer", {file.address, element_size_of(t, file), t.out.line()},
                                           t.out.pointer_type());
  return {file.type == t.types.text ? t.types.character : file.type->element, address};
}

std::span<const StandardRoutine> file_routines() {
  return routines;
}

}  // namespace tessera::pascal
