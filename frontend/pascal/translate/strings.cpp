// A `string` is a byte for its length, and then its characters.
#include "frontend/pascal/translate/translation.hpp"

namespace tessera::pascal {
namespace {

constexpr std::uint64_t inline_comparison_limit = 32;

Place new_string(Translation& t) {
  return {t.types.string, t.out.temporary(t.types.string->size, 1)};
}

Value capacity_of(Translation& t, const Place& string) {
  return t.out.number(string.type->range.high);
}

Place string_target(Translation& t, const Node& node) {
  const Place place = target_of(t, node);
  if (!place.type->is(Type::string))
    fail(node, "expected a string variable, not {}", place.type->description());
  return place;
}

Value integer_at(Translation& t, const Node& node) {
  return evaluate_as(t, t.types.integer, node).value;
}

Operand evaluate_text(Translation& t, const Node& node) {
  Operand operand = evaluate(t, node);
  if (!t.types.is_text(operand.type)) fail(node, "expected a string, not {}", operand.type->description());
  return operand;
}

Operand length(Translation& t, const Call& call) {
  return {t.types.integer, text_of(t, call.arguments[0]).length, {0, integer_range.high}};
}

Operand concat(Translation& t, const Call& call) {
  Operand whole = evaluate_text(t, call.arguments[0]);
  for (const Node& part : call.arguments.subspan(1)) whole = concatenate(t, whole, evaluate_text(t, part));
  return whole;
}

Operand copy(Translation& t, const Call& call) {
  const Text text = text_of(t, call.arguments[0]);
  const Value result = new_string(t).address;
  t.out.call_runtime("copy", {result, text.address, text.length, integer_at(t, call.arguments[1]),
                              integer_at(t, call.arguments[2]), t.out.line()});
  return {t.types.string, result};
}

Operand pos(Translation& t, const Call& call) {
  const Text part = text_of(t, call.arguments[0]);
  const Text whole = text_of(t, call.arguments[1]);
  return {t.types.integer,
          t.out.call_runtime("pos", {part.address, part.length, whole.address, whole.length}, ir::Type::i32),
          {0, integer_range.high}};
}

template <bool is_upper>
Operand change_case(Translation& t, const Call& call) {
  const Operand text = evaluate_text(t, call.arguments[0]);
  if (text.type->is(Type::ordinal)) {
    const Value changes =
        t.out.with(Op::ule, t.out.with(Op::sub, text.value, is_upper ? 'a' : 'A'), 'z' - 'a');
    return {t.types.character,
            t.out.select(changes, t.out.with(Op::bit_xor, text.value, 'a' ^ 'A'), text.value), byte_range};
  }
  const Place result = new_string(t);
  assign_string(t, result, text_of(t, text));
  t.out.call_runtime("change_case", {result.address, t.out.number(is_upper ? 1 : 0)});
  return read(t, result);
}

Operand delete_part(Translation& t, const Call& call) {
  t.out.call_runtime("delete", {string_target(t, call.arguments[0]).address, integer_at(t, call.arguments[1]),
                                integer_at(t, call.arguments[2])});
  return {};
}

Operand insert(Translation& t, const Call& call) {
  const Text part = text_of(t, call.arguments[0]);
  const Place whole = string_target(t, call.arguments[1]);
  t.out.call_runtime("insert", {whole.address, capacity_of(t, whole), part.address, part.length,
                                integer_at(t, call.arguments[2]), t.out.line()});
  return {};
}

Operand set_length(Translation& t, const Call& call) {
  const Place string = string_target(t, call.arguments[0]);
  const Value length = assignable(t, string.type->index, evaluate(t, call.arguments[1]), call.arguments[1]);
  t.out.store_scalar(t.types.character, string.address, length);
  return {};
}

Operand str(Translation& t, const Call& call) {
  const Node& node = call.arguments[0];
  const bool has_width = node.is(Kind::formatted);
  const bool has_digits = has_width && node.size == 3;
  const Operand number = evaluate_number(t, has_width ? node[0] : node);
  const Value width =
      has_width ? integer_at(t, node[1]) : t.out.number(number.type == t.types.real ? real_width : 0);
  if (has_digits && number.type != t.types.real) fail(node[2], "only a real has digits after its point");
  const Value digits = has_digits ? integer_at(t, node[2]) : t.out.number(-1);
  const Place string = string_target(t, call.arguments[1]);
  if (number.type == t.types.real) {
    t.out.call_runtime("str_real",
                       {string.address, capacity_of(t, string), number.value, width, digits, t.out.line()});
  } else {
    t.out.call_runtime("str_integer",
                       {string.address, capacity_of(t, string), number.value, width, t.out.line()});
  }
  return {};
}

Operand val(Translation& t, const Call& call) {
  const Text text = text_of(t, call.arguments[0]);
  const Place target = target_of(t, call.arguments[1]);
  const bool is_real = target.type == t.types.real;
  const Type* const type = is_real ? t.types.real : t.types.integer;
  const Place number{type, t.out.temporary(type->size, type->alignment)};
  const Value code = t.out.call_runtime(is_real ? "val_real" : "val_integer",
                                        {text.address, text.length, number.address}, ir::Type::i32);
  t.out.if_then(t.out.with(Op::eq, code, 0), [&] { assign(t, target, read(t, number), call.arguments[1]); });
  assign(t, target_of(t, call.arguments[2]), {t.types.integer, code, integer_range}, call.arguments[2]);
  return {};
}

constexpr auto routines = std::to_array<StandardRoutine>({
    {"length", length, {1, 1}, true},
    {"concat", concat, {1, INT32_MAX}, true},
    {"copy", copy, {3, 3}, true},
    {"pos", pos, {2, 2}, true},
    {"upcase", change_case<true>, {1, 1}, true},
    {"lowercase", change_case<false>, {1, 1}, true},
    {"delete", delete_part, {3, 3}, true},
    {"insert", insert, {3, 3}, true},
    {"setlength", set_length, {2, 2}, true},
    {"str", str, {2, 2}, true},
    {"val", val, {3, 3}, true},
});

}  // namespace

Text text_of(Translation& t, const Operand& operand) {
  if (operand.type->is(Type::array))
    return {operand.value, t.out.resize(ir::Type::i32, size_of(t, operand.type), false)};
  if (operand.type->is(Type::string))
    return {t.out.offset(operand.value, 1), t.out.load_scalar(t.types.character, operand.value)};
  if (const std::optional<std::int64_t> known = t.out.integer_of(operand.value))
    return {t.out.address_of_bytes({static_cast<char>(*known)}), t.out.number(1)};
  const Value address = t.out.temporary(1, 1);
  t.out.store_scalar(t.types.character, address, operand.value);
  return {address, t.out.number(1)};
}

Text text_of(Translation& t, const Node& node) {
  return text_of(t, evaluate_text(t, node));
}

void assign_string(Translation& t, const Place& place, const Text& text) {
  t.out.call_runtime("assign",
                     {place.address, capacity_of(t, place), text.address, text.length, t.out.line()});
}

Operand concatenate(Translation& t, const Operand& a, const Operand& b) {
  const Text left = text_of(t, a);
  const Text right = text_of(t, b);
  const Value result = a.is_scratch ? a.value : new_string(t).address;
  t.out.call_runtime("join", {result, left.address, left.length, right.address, right.length, t.out.line()});
  return {.type = t.types.string, .value = result, .is_scratch = true};
}

Value compare_texts(Translation& t, const Operand& a, const Operand& b, bool needs_order) {
  Emitter& out = t.out;
  const std::uint64_t size = a.type->size;
  if (!a.type->is(Type::array) || !t.types.are_compatible(a.type, b.type)) {
    const Text left = text_of(t, a);
    const Text right = text_of(t, b);
    return out.call_runtime("compare", {left.address, left.length, right.address, right.length},
                            ir::Type::i32);
  }
  if (needs_order || size > inline_comparison_limit)
    return out.resize(ir::Type::i32,
                      out.call_c("memcmp", {a.value, b.value, out.word(size)}, out.module().layout.c_int),
                      true);

  Value difference = out.word(0);
  for (std::uint64_t offset = 0; offset < size;) {
    const ir::Type piece = ir::integer_type(
        std::bit_floor(std::min<std::uint64_t>(size - offset, byte_width(out.pointer_type()))));
    const Value left = out.load(piece, out.offset(a.value, offset), {.is_unaligned = true});
    const Value right = out.load(piece, out.offset(b.value, offset), {.is_unaligned = true});
    difference = out.binary(Op::bit_or, difference,
                            out.resize(out.pointer_type(), out.binary(Op::bit_xor, left, right), false));
    offset += byte_width(piece);
  }
  return out.with(Op::ne, difference, 0);
}

std::span<const StandardRoutine> string_routines() {
  return routines;
}

}  // namespace tessera::pascal
