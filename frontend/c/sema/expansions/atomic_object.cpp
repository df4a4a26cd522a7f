#include "frontend/c/sema/expansions/atomic_object.hpp"

namespace tessera::c {

using ir::Op;

AtomicObject::AtomicObject(Steps& steps, ExprId address)
    : build_(steps.build()),
      location_(steps.location()),
      address_(steps.saved(address)),
      type_(steps.info_of(address).base.plain()) {
  const TypeTable& types = steps.types();
  if (types[type_].size <= byte_width(types.layout().pointer))
    bits_type_ = types.integer_of_size(types[type_].size, false);
}

/// Whether a conversion gives its bits.
bool AtomicObject::is_word() const {
  const TypeInfo& info = build_.program().types[type_];
  return info.is_integer() || info.is_pointer();
}

ExprId AtomicObject::object() const {
  return new_steps().object_at(bits_type_.qualified(volatile_qualifier), address_);
}

ExprId AtomicObject::bits_of(ExprId lvalue) const {
  const Steps steps = new_steps();
  if (is_word()) return steps.as(bits_type_, lvalue);
  return steps.object_at(bits_type_.aligned(steps.types().alignment(type_)), steps.address_of(lvalue));
}

ExprId AtomicObject::set_bits(ExprId lvalue, ExprId bits) const {
  const Steps steps = new_steps();
  return is_word() ? steps.assign(lvalue, steps.as(type_, bits)) : steps.assign(bits_of(lvalue), bits);
}

/// The routines take the size, the addresses, and an order for each of `lvalues`. One with two tells its
/// success.
ExprId AtomicObject::call(const std::string& name, std::initializer_list<ExprId> lvalues) const {
  const Steps steps = new_steps();
  const Type pointer = steps.types().pointer_to(void_type);
  std::vector arguments{build_.size_of(type_, location_), steps.as(pointer, address_)};
  for (const ExprId lvalue : lvalues) arguments.push_back(steps.as(pointer, steps.address_of(lvalue)));
  arguments.insert(arguments.end(), lvalues.size(), steps.number(int_type, index(MemoryOrder::sequential)));
  return build_.call_routine(name, lvalues.size() == 2 ? bool_type : void_type, arguments, location_);
}

ExprId AtomicObject::load(MemoryOrder order) const {
  Steps steps = new_steps();
  const ExprId result = new_temporary();
  if (bits_type_.is_error()) return build_.after(call("__atomic_load", {result}), result);
  // Other compilers' sequential stores count on this one.
  if (order == MemoryOrder::sequential) steps.evaluate(build_.fence(Op::light_fence, location_));
  steps.evaluate(set_bits(result, object()));
  if (order != MemoryOrder::relaxed) steps.evaluate(build_.fence(Op::light_fence, location_));
  return steps.finish(result);
}

ExprId AtomicObject::store(ExprId value, MemoryOrder order) const {
  Steps steps = new_steps();
  value = steps.variable(value);
  if (bits_type_.is_error()) return steps.finish(build_.after(call("__atomic_store", {value}), value));
  if (order != MemoryOrder::relaxed) steps.evaluate(build_.fence(Op::light_fence, location_));
  steps.evaluate(steps.assign(object(), bits_of(value)));
  if (order == MemoryOrder::sequential) steps.evaluate(build_.fence(Op::fence, location_));
  return steps.finish(value);
}

ExprId AtomicObject::compare_exchange(ExprId expected, ExprId desired) const {
  Steps steps = new_steps();
  desired = steps.variable(desired);
  if (bits_type_.is_error()) return steps.finish(call("__atomic_compare_exchange", {expected, desired}));
  const ExprId wanted = steps.saved(bits_of(expected));
  const ExprId found =
      steps.saved(build_.add(bits_type_, location_, expr::CompareSwap{address_, wanted, bits_of(desired)}));
  const ExprId failure = build_.after(set_bits(expected, found), steps.number(bool_type, 0));
  return steps.finish(steps.choose(steps.apply(Op::eq, found, wanted), steps.number(bool_type, 1), failure));
}

ExprId AtomicObject::update(const std::function<ExprId(ExprId)>& compute, bool yields_old_value) const {
  Steps steps = new_steps();
  const ExprId old = steps.variable(load(MemoryOrder::relaxed));
  const ExprId computed = compute(old);
  if (steps.type_of(computed).is_error()) return ExprId::invalid;
  const ExprId fresh = new_temporary();
  const ExprId succeeds = compare_exchange(old, steps.assign(fresh, computed));
  Tree& tree = steps.tree();
  const stmt::Loop loop{.condition = build_.compare_with_zero(Op::eq, succeeds),
                        .break_label = tree.labels.add({}),
                        .continue_label = tree.labels.add({}),
                        .tests_first = false};
  const expr::Statements rounds{tree.statements.add({loop}), yields_old_value ? old : fresh, StmtId::none};
  return steps.finish(build_.add(type_, location_, rounds));
}

}  // namespace tessera::c
