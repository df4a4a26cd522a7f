// The procedures for the heap, for packing, for counting, and for leaving loops and routines.
#include <algorithm>

#include "frontend/pascal/translate/translation.hpp"

namespace tessera::pascal {
namespace {

/// The tags after the pointer are only checked: there is always room for each variant.
const Type* pointee_of(Translation& t, const Type* pointer, const Call& call) {
  if (!pointer->is(Type::pointer) || pointer == t.types.nil)
    fail(call.arguments[0], "expected a pointer, not {}", pointer->description());
  const VariantPart* part = pointer->element->variant_part;
  for (const Node& tag : call.arguments.subspan(1)) {
    if (part == nullptr) fail(tag, "there is no variant part for this tag");
    const Range value = cases_of(t, tag, part->tag);
    const auto variant =
        std::ranges::find_if(part->variants, [&](const auto& each) { return each.cases.contains(value); });
    if (variant == part->variants.end()) fail(tag, "no variant has this tag");
    part = variant->inner;
  }
  return pointer->element;
}

Operand create(Translation& t, const Call& call) {
  const Place pointer = target_of(t, call.arguments[0]);
  const Value size = t.out.word(pointee_of(t, pointer.type, call)->size);
  assign(t, pointer, {pointer.type, t.out.call_runtime("new", {size, t.out.line()}, t.out.pointer_type())},
         call.name);
  return {};
}

Operand dispose(Translation& t, const Call& call) {
  const std::optional<Place> place = try_place(t, call.arguments[0]);
  const Operand pointer = place ? read(t, *place) : evaluate(t, call.arguments[0]);
  const Type* const type = pointee_of(t, pointer.type, call);
  t.out.fail_if(t.out.with(Op::eq, pointer.value, 0), "the pointer is nil");
  // A later use of this pointer then fails its check.
  if (place && t.out.checks()) assign(t, *place, {t.types.nil, t.out.word(0)}, call.name);
  if (type->has_files) t.out.call_runtime("close_files", {pointer.value, t.out.word(type->size)});
  t.out.call_runtime("dispose", {pointer.value, t.out.word(type->size)});
  return {};
}

/// Both kinds of array have the same layout.
template <bool packs>
Operand transfer(Translation& t, const Call& call) {
  Emitter& out = t.out;
  const auto array_at = [&](const Node& node, bool is_packed) {
    const Place place = place_of(t, node);
    if (!place.type->is(Type::array) || place.type->is_packed != is_packed || place.type->has_files)
      fail(node, "expected an array that is {}packed, and has no files", is_packed ? "" : "not ");
    return place;
  };
  const Place loose = array_at(call.arguments[packs ? 0 : 1], false);
  const Place packed = array_at(call.arguments[packs ? 2 : 0], true);
  if (loose.type->element != packed.type->element)
    fail(call.name, "the elements of the two arrays differ in type");
  const Value start = evaluate_as(t, loose.type->index->host, call.arguments[packs ? 1 : 2]).value;

  const auto [low, high] = bounds_of(t, loose.type);
  const auto [packed_low, packed_high] = bounds_of(t, packed.type);
  const Value room = out.binary(Op::sub, high, start);
  constexpr std::string_view cause = "the packed array does not fit from this index on";
  out.fail_if(out.binary(Op::ugt, room, out.binary(Op::sub, high, low)), cause);
  out.fail_if(out.binary(Op::lt, room, out.binary(Op::sub, packed_high, packed_low)), cause);
  const Value part = element_address(t, loose.type, loose.address, start);
  out.copy_memory(packs ? packed.address : part, packs ? part : packed.address, size_of(t, packed.type),
                  packed.type->alignment);
  return {};
}

template <Op op>
Operand count(Translation& t, const Call& call) {
  const Place place = target_of(t, call.arguments[0]);
  if (!place.type->is(Type::ordinal))
    fail(call.arguments[0], "expected an ordinal variable, not {}", place.type->description());
  const Operand step =
      call.arguments.size() == 1 ? whole_number(t, 1) : evaluate_as(t, t.types.integer, call.arguments[1]);
  Operand sum = arithmetic(t, op, read(t, place), step);
  sum.type = place.type;
  assign(t, place, sum, call.name);
  return {};
}

template <BlockId Translation::Loop::*target>
Operand leave_round(Translation& t, const Call& call) {
  if (t.loops.empty()) fail(call.name, "'{}' is not in a loop", call.name.text());
  t.out.jump(t.loops.back().*target);
  return {};
}

Operand exit(Translation& t, const Call& call) {
  if (!call.arguments.empty()) {
    if (t.routine->result == nullptr) fail(call.arguments[0], "only a function has a result");
    const Operand result = evaluate(t, call.arguments[0]);
    assign(t, place_of(t, *t.routine->result), result, call.arguments[0]);
    t.routine->has_result = true;
  }
  t.out.jump(t.exit);
  return {};
}

Operand halt(Translation& t, const Call& call) {
  const Operand status =
      call.arguments.empty() ? whole_number(t, 0) : evaluate_as(t, t.types.integer, call.arguments[0]);
  t.out.call_runtime("halt", {status.value});
  t.out.trap();
  return {};
}

constexpr auto procedures = std::to_array<StandardRoutine>({
    {"new", create, {1, INT32_MAX}},
    {"dispose", dispose, {1, INT32_MAX}},
    {"pack", transfer<true>, {3, 3}},
    {"unpack", transfer<false>, {3, 3}},
    {"inc", count<Op::add>, {1, 2}, true},
    {"dec", count<Op::sub>, {1, 2}, true},
    {"break", leave_round<&Translation::Loop::after>, {0, 0}, true},
    {"continue", leave_round<&Translation::Loop::next>, {0, 0}, true},
    {"exit", exit, {0, 1}, true},
    {"halt", halt, {0, 1}, true},
});

}  // namespace

std::span<const StandardRoutine> standard_procedures() {
  return procedures;
}

}  // namespace tessera::pascal
