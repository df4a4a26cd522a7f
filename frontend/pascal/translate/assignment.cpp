// Reading and writing places.
#include "frontend/pascal/translate/translation.hpp"

namespace tessera::pascal {
namespace {

[[noreturn]] void refuse(const Type* wanted, const Type* given, const Node& node) {
  const std::string expected = wanted->description();
  const std::string found = given->description();
  if (expected == found)
    fail(node, "this is {} of another type; name the type once, and use that name for both", found);
  fail(node, "expected {}, not {}", expected, found);
}

}  // namespace

Operand read(Translation& t, const Place& place) {
  const Type* const type = place.type;
  if (type->is(Type::set)) return read_set(t, type, place.address);
  if (!type->is_scalar()) return {type, place.address};
  const bool is_in_memory = place.address != Value::none;
  return {type, is_in_memory ? t.out.load_scalar(type, place.address) : t.out.get(place.whole->id),
          type->range};
}

Value as_real(Translation& t, const Operand& number) {
  return number.type == t.types.real ? number.value : t.out.convert(Op::itof, ir::Type::f64, number.value);
}

Value assignable(Translation& t, const Type* type, const Operand& operand, const Node& node) {
  if (type == t.types.real && t.types.is_number(operand.type)) return as_real(t, operand);
  if (!t.types.are_compatible(type, operand.type)) refuse(type, operand.type, node);
  if (type->is(Type::ordinal) && !type->range.contains(operand.range))
    t.out.check_range(operand.value, type->range, "the value is out of range");
  return operand.value;
}

void assign(Translation& t, const Place& place, const Operand& operand, const Node& node) {
  const Type* const type = place.type;
  if (type->is_scalar()) {
    const Value value = assignable(t, type, operand, node);
    return place.address == Value::none ? t.out.set(place.whole->id, value)
                                        : t.out.store_scalar(type, place.address, value);
  }
  if (type->is(Type::string) && t.types.is_text(operand.type))
    return assign_string(t, place, text_of(t, operand));
  if (!t.types.are_compatible(type, operand.type)) refuse(type, operand.type, node);
  if (type->has_files) fail(node, "a file cannot be copied");
  if (type->is(Type::set)) return assign_set(t, place, operand);
  t.out.copy_memory(place.address, operand.value, size_of(t, type), type->alignment);
}

}  // namespace tessera::pascal
