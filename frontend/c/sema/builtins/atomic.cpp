// gcc's `__atomic` and `__sync` functions. Whatever both reads and writes is sequentially consistent.
#include "frontend/c/sema/builtins/expansion.hpp"
#include "frontend/c/sema/expansions/atomic_object.hpp"

namespace tessera::c {
namespace {

using ir::Op;

/// Stands for `~(a & b)` among the operators.
constexpr Op nand = Op::bit_not;

/// One that is not constant counts as the strongest.
MemoryOrder order_at(Expansion& use, std::size_t position) {
  const ExprId order = use.converted(position, int_type);
  use.evaluate(order);
  const std::uint64_t number = use.build().integer_of(order).value_or(-1);
  return number < index(MemoryOrder::sequential) ? static_cast<MemoryOrder>(number) : MemoryOrder::sequential;
}

/// What an argument points to, or the error type after a message.
Type pointed_type(Expansion& use, ExprId address) {
  if (address == ExprId::invalid) return error_type;
  const Type type = use.info_of(address).base;
  const TypeInfo& info = use.types()[type];
  if (use.info_of(address).is_pointer() && (info.is_scalar() || info.is_composite()) && info.is_complete)
    return type;
  use.refuse("needs a pointer to a number, a pointer, a struct or a union");
  return error_type;
}

/// Expands a function whose first argument points to the object. Only a load may have a `const` one.
template <ExprId (*expand)(Expansion&, const AtomicObject&), bool writes = true>
ExprId on_object(Expansion& use) {
  const ExprId address = use.value(0);
  const Type type = pointed_type(use, address);
  if (type.is_error()) return ExprId::invalid;
  if (writes && type.is_const()) return use.refuse("needs a pointer to a modifiable object");
  return expand(use, AtomicObject(use, address));
}

/// The same for one that works on a byte, whatever the pointer's type.
AtomicObject flag_of(Expansion& use) {
  const ExprId address = use.converted(0, use.types().pointer_to(void_type.qualified(volatile_qualifier)));
  const Type pointer = use.types().pointer_to(unsigned_char_type);
  return {use, address == ExprId::invalid ? use.number(pointer, 0) : use.as(pointer, address)};
}

/// The lvalue that an argument points to, with the object's type.
ExprId place_at(Expansion& use, std::size_t position, const AtomicObject& object) {
  const ExprId address = use.value(position);
  if (!use.info_of(address).is_pointer())
    return address == ExprId::invalid ? address : use.refuse("needs a pointer here");
  const Type type = use.info_of(address).base;
  if (!type.is(void_type) && use.types()[type].size != use.types()[object.type()].size) {
    return use.refuse("needs pointers to objects of one size");
  }
  return use.object_at(object.type(), use.saved(address));
}

/// Like gcc, it takes an integer for a pointer and the reverse.
ExprId value_at(Expansion& use, std::size_t position, const AtomicObject& object) {
  const ExprId value = use.value(position);
  const bool is_word = use.info_of(value).is_integer() || use.info_of(value).is_pointer();
  const TypeInfo& wanted = use.types()[object.type()];
  return use.saved(is_word && (wanted.is_integer() || wanted.is_pointer())
                       ? use.as(object.type(), value)
                       : use.conversions().convert_argument(value, object.type()));
}

/// Some functions take their values through pointers.
using Operand = ExprId (*)(Expansion&, std::size_t, const AtomicObject&);

ExprId load(Expansion& use, const AtomicObject& object) {
  return object.load(order_at(use, 1));
}

ExprId load_into(Expansion& use, const AtomicObject& object) {
  const ExprId result = place_at(use, 1, object);
  return use.as(void_type, use.assign(result, object.load(order_at(use, 2))));
}

template <Operand operand>
ExprId store(Expansion& use, const AtomicObject& object) {
  const ExprId value = operand(use, 1, object);
  return use.as(void_type, object.store(value, order_at(use, 2)));
}

ExprId swap(const AtomicObject& object, ExprId value) {
  return object.update([value](ExprId) { return value; }, true);
}

ExprId exchange(Expansion& use, const AtomicObject& object) {
  const ExprId value = value_at(use, 1, object);
  use.evaluate_arguments_from(2);
  return swap(object, value);
}

ExprId exchange_into(Expansion& use, const AtomicObject& object) {
  const ExprId value = use.saved(place_at(use, 1, object));
  const ExprId result = place_at(use, 2, object);
  use.evaluate_arguments_from(3);
  return use.as(void_type, use.assign(result, swap(object, value)));
}

template <Operand operand>
ExprId compare_exchange(Expansion& use, const AtomicObject& object) {
  const ExprId expected = place_at(use, 1, object);
  const ExprId desired = operand(use, 2, object);
  use.evaluate_arguments_from(3);
  return object.compare_exchange(expected, desired);
}

template <bool yields_old_value>
ExprId compare_and_swap(Expansion& use, const AtomicObject& object) {
  const ExprId expected = use.variable(value_at(use, 1, object));
  const ExprId succeeds = object.compare_exchange(expected, value_at(use, 2, object));
  return yields_old_value ? use.build().after(succeeds, expected) : succeeds;
}

/// gcc's functions add bytes to a pointer, and C's add elements.
template <Op op, bool yields_old_value, bool counts_elements>
ExprId apply_to(Expansion& use, const AtomicObject& object) {
  const TypeInfo type = use.types()[object.type()];
  if ((!type.is_integer() && !type.is_pointer()) || object.type().is(bool_type)) {
    return use.refuse("needs a pointer to an integer or a pointer");
  }
  const Type working = use.types().integer_of_size(type.size, false);
  ExprId operand = use.as(working, value_at(use, 1, object));
  if (counts_elements && type.is_pointer())
    operand = use.apply(Op::mul, operand, use.build().size_of(type.base, use.location()));
  use.evaluate_arguments_from(2);
  const auto compute = [&](ExprId old) {
    const ExprId result = use.apply(op == nand ? Op::bit_and : op, use.as(working, old), operand);
    return use.as(object.type(), op == nand ? use.apply(Op::bit_not, result) : result);
  };
  return object.update(compute, yields_old_value);
}

template <Op op, bool yields_old_value, bool counts_elements = false>
constexpr auto modify = on_object<apply_to<op, yields_old_value, counts_elements>>;

ExprId release(Expansion& use, const AtomicObject& object) {
  const ExprId zero = use.conversions().convert_argument(use.number(int_type, 0), object.type());
  return use.as(void_type, object.store(zero, MemoryOrder::release));
}

ExprId test_and_set(Expansion& use) {
  const AtomicObject flag = flag_of(use);
  use.evaluate_arguments_from(1);
  return use.as(bool_type, swap(flag, use.number(flag.type(), 1)));
}

ExprId clear(Expansion& use) {
  const AtomicObject flag = flag_of(use);
  return use.as(void_type, flag.store(use.number(flag.type(), 0), order_at(use, 1)));
}

ExprId thread_fence(Expansion& use) {
  const MemoryOrder order = order_at(use, 0);
  if (order == MemoryOrder::relaxed) return use.nothing();
  return use.build().fence(order == MemoryOrder::sequential ? Op::fence : Op::light_fence, use.location());
}

template <Op op>
ExprId fence(Expansion& use) {
  use.evaluate_arguments_from(0);
  return use.build().fence(op, use.location());
}

/// The answer depends only on the size.
ExprId is_lock_free(Expansion& use) {
  const ExprId size = use.saved(use.converted(0, use.types().size_type()));
  const ExprId less = use.with(Op::sub, size, 1);
  const ExprId is_power_of_two = use.with(Op::eq, use.apply(Op::bit_and, size, less), 0);
  const ExprId is_small = use.with(Op::ult, less, byte_width(use.types().layout().pointer));
  return use.as(bool_type, use.apply(Op::bit_and, is_power_of_two, is_small));
}

/// These may name more variables, which a full barrier protects anyway.
constexpr BuiltinFunction sync(std::string_view name, std::uint8_t argument_count,
                               ExprId (*expand)(Expansion&)) {
  return {.name = name, .argument_count = argument_count, .expand = expand, .takes_more = true};
}

constexpr auto table = std::to_array<BuiltinFunction>({
    {"__atomic_load_n", 2, on_object<load, false>},
    {"__atomic_load", 3, on_object<load_into, false>},
    {"__atomic_store_n", 3, on_object<store<value_at>>},
    {"__atomic_store", 3, on_object<store<place_at>>},
    {"__atomic_exchange_n", 3, on_object<exchange>},
    {"__atomic_exchange", 4, on_object<exchange_into>},
    {"__atomic_compare_exchange_n", 6, on_object<compare_exchange<value_at>>},
    {"__atomic_compare_exchange", 6, on_object<compare_exchange<place_at>>},
    {"__atomic_test_and_set", 2, test_and_set},
    {"__atomic_clear", 2, clear},
    {"__atomic_thread_fence", 1, thread_fence},
    {"__atomic_signal_fence", 1, fence<Op::barrier>},
    {"__atomic_always_lock_free", 2, is_lock_free},
    {"__atomic_is_lock_free", 2, is_lock_free},
    {"__c11_atomic_fetch_add", 3, modify<Op::add, true, true>},
    {"__c11_atomic_fetch_sub", 3, modify<Op::sub, true, true>},
    {"__atomic_fetch_add", 3, modify<Op::add, true>},
    {"__atomic_add_fetch", 3, modify<Op::add, false>},
    {"__atomic_fetch_sub", 3, modify<Op::sub, true>},
    {"__atomic_sub_fetch", 3, modify<Op::sub, false>},
    {"__atomic_fetch_and", 3, modify<Op::bit_and, true>},
    {"__atomic_and_fetch", 3, modify<Op::bit_and, false>},
    {"__atomic_fetch_or", 3, modify<Op::bit_or, true>},
    {"__atomic_or_fetch", 3, modify<Op::bit_or, false>},
    {"__atomic_fetch_xor", 3, modify<Op::bit_xor, true>},
    {"__atomic_xor_fetch", 3, modify<Op::bit_xor, false>},
    {"__atomic_fetch_nand", 3, modify<nand, true>},
    {"__atomic_nand_fetch", 3, modify<nand, false>},
    sync("__sync_fetch_and_add", 2, modify<Op::add, true>),
    sync("__sync_add_and_fetch", 2, modify<Op::add, false>),
    sync("__sync_fetch_and_sub", 2, modify<Op::sub, true>),
    sync("__sync_sub_and_fetch", 2, modify<Op::sub, false>),
    sync("__sync_fetch_and_and", 2, modify<Op::bit_and, true>),
    sync("__sync_and_and_fetch", 2, modify<Op::bit_and, false>),
    sync("__sync_fetch_and_or", 2, modify<Op::bit_or, true>),
    sync("__sync_or_and_fetch", 2, modify<Op::bit_or, false>),
    sync("__sync_fetch_and_xor", 2, modify<Op::bit_xor, true>),
    sync("__sync_xor_and_fetch", 2, modify<Op::bit_xor, false>),
    sync("__sync_fetch_and_nand", 2, modify<nand, true>),
    sync("__sync_nand_and_fetch", 2, modify<nand, false>),
    sync("__sync_bool_compare_and_swap", 3, on_object<compare_and_swap<false>>),
    sync("__sync_val_compare_and_swap", 3, on_object<compare_and_swap<true>>),
    sync("__sync_lock_test_and_set", 2, on_object<exchange>),
    sync("__sync_lock_release", 1, on_object<release>),
    sync("__sync_synchronize", 0, fence<Op::fence>),
});

}  // namespace

std::span<const BuiltinFunction> atomic_builtins() {
  return table;
}

}  // namespace tessera::c
