// Variables, and the selectors that lead to their parts.
#include <algorithm>

#include "frontend/pascal/translate/translation.hpp"
#include "support/suggestion.hpp"

namespace tessera::pascal {
namespace {

constexpr std::string_view bad_index = "the index is out of range";

Place field_at(Translation& t, const Place& record, const Field& field) {
  return {field.type, t.out.offset(record.address, field.offset), nullptr,
          record.is_in_packed || record.type->is_packed, field.is_tag};
}

Place select_field(Translation& t, const Place& record, const Node& name) {
  if (!record.type->is(Type::record)) fail(name, "{} has no fields", record.type->description());
  const auto found = record.type->fields.find(name.token->name);
  if (found != record.type->fields.end()) return field_at(t, record, found->second);
  std::vector<std::string_view> known;
  for (const auto& [each, field] : record.type->fields) known.push_back(t.names.text(each));
  std::ranges::sort(known);
  fail(name, "{} has no field '{}'{}", record.type->description(), name.text(),
       suggestion(t.names.text(name.token->name), known));
}

/// The index is checked whatever its type says, since a variable that was never set may hold anything.
Place select_element(Translation& t, const Place& array, const Node& node) {
  const Type* const type = array.type;
  if (type->index == nullptr) fail(node, "{} has no elements", type->description());
  const Value index = evaluate_as(t, type->index->host, node).value;
  if (type->is_conformant()) {
    const auto [low, high] = bounds_of(t, type);
    t.out.fail_if(t.out.binary(Op::lt, index, low), bad_index);
    t.out.fail_if(t.out.binary(Op::gt, index, high), bad_index);
  } else {
    t.out.check_range(index, type->index->range, bad_index);
  }
  return {type->element, element_address(t, type, array.address, index), nullptr,
          array.is_in_packed || type->is_packed};
}

Place dereference(Translation& t, const Place& place, const Node& node) {
  if (place.type->is(Type::file)) return buffer_of(t, place);
  if (!place.type->is(Type::pointer))
    fail(node, "'^' needs a pointer or a file, not {}", place.type->description());
  const Value address = read(t, place).value;
  t.out.fail_if(t.out.with(Op::eq, address, 0), "the pointer is nil");
  return {place.type->element, address};
}

bool is_open(const Translation& t, const Routine* routine) {
  const Routine* outer = t.routine;
  while (outer != nullptr && outer != routine) outer = outer->parent;
  return outer != nullptr;
}

/// A function's name stands for its result where that is assigned, or where it cannot be a call.
std::optional<Place> find_place(Translation& t, const Node& node, bool is_target) {
  if (!node.is(Kind::name) && !node.is(Kind::designator)) return std::nullopt;
  const Node& name = node.is(Kind::name) ? node : node[0];
  const Nodes selectors = node.is(Kind::name) ? Nodes() : node.all_but_first();
  if (const std::optional<Place> field = field_of_opened_record(t, name)) return select(t, *field, selectors);

  const Entity entity = t.scopes.find(name);
  if (const auto* variable = std::get_if<Variable*>(&entity))
    return select(t, place_of(t, **variable), selectors);
  Routine* const* const function = std::get_if<Routine*>(&entity);
  if (function == nullptr || (*function)->result == nullptr || !is_open(t, *function)) return std::nullopt;
  const bool is_call =
      selectors.empty() ? (*function)->heading->sections.empty() : selectors[0].is(Kind::arguments);
  const bool is_assigned = is_target && selectors.empty();
  if (!is_assigned && (t.is_strict || is_call)) return std::nullopt;
  (*function)->has_result |= is_target;
  return select(t, place_of(t, *(*function)->result), selectors);
}

}  // namespace

std::optional<Place> field_of_opened_record(Translation& t, const Node& name) {
  for (auto record = t.opened_records.rbegin(); record != t.opened_records.rend(); ++record) {
    const auto found = record->type->fields.find(name.token->name);
    if (found != record->type->fields.end()) return field_at(t, *record, found->second);
  }
  return std::nullopt;
}

std::optional<Place> try_place(Translation& t, const Node& node) {
  return find_place(t, node, false);
}

Place place_of(Translation& t, const Node& node) {
  const std::optional<Place> place = try_place(t, node);
  if (!place) fail(node, "expected a variable");
  return *place;
}

Place target_of(Translation& t, const Node& node) {
  const std::optional<Place> place = find_place(t, node, true);
  if (!place) fail(node, "'{}' is not a variable", node.text());
  threaten(t, *place, node);
  return *place;
}

void threaten(Translation& t, const Place& place, const Node& node) {
  if (place.whole == nullptr) return;
  if (place.whole->is_bound) fail(node, "the bound '{}' cannot be changed", node.text());
  if (place.whole->controls_loop)
    fail(node, "'{}' cannot be changed in the loop that it controls", node.text());
  if (place.whole->owner != t.routine) place.whole->threat = node.token;
}

Place select(Translation& t, Place place, Nodes selectors) {
  for (const Node& selector : selectors) {
    if (selector.is(Kind::arguments)) fail(selector, "only a procedure or a function takes arguments");
    if (selector.is(Kind::field)) place = select_field(t, place, selector[0]);
    if (selector.is(Kind::dereference)) place = dereference(t, place, selector);
    for (const Node& index : selector.is(Kind::subscripts) ? selector.children() : Nodes())
      place = select_element(t, place, index);
  }
  return place;
}

std::pair<Value, Value> bounds_of(Translation& t, const Type* array) {
  if (!array->is_conformant())
    return {t.out.number(array->index->range.low), t.out.number(array->index->range.high)};
  return {read_home(t, *array->bounds[0]), read_home(t, *array->bounds[1])};
}

Value size_of(Translation& t, const Type* type) {
  if (!type->is_conformant()) return t.out.word(type->size);
  const auto [low, high] = bounds_of(t, type);
  const Value count = t.out.with(Op::add, t.out.as_word(t.out.binary(Op::sub, high, low)), 1);
  return t.out.binary(Op::mul, count, size_of(t, type->element));
}

Value element_address(Translation& t, const Type* array, Value address, Value index) {
  Emitter& out = t.out;
  const auto scaled = [&](Value count) {
    const std::uint64_t size = array->element->size;
    if (std::has_single_bit(size)) return out.with(Op::shl, count, std::countr_zero(size));
    return out.binary(Op::mul, count, size_of(t, array->element));
  };
  const Value skipped = scaled(out.as_word(bounds_of(t, array).first));
  const Value place = out.binary(Op::add, address, scaled(out.as_word(index)));
  return out.binary(Op::add, place, out.unary(Op::neg, skipped));
}

}  // namespace tessera::pascal
