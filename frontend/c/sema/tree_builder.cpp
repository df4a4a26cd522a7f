#include "frontend/c/sema/tree_builder.hpp"

#include "frontend/c/sema/expansions/pairs.hpp"

namespace tessera::c {
namespace {

using ir::Op;

/// What gcc makes of a float that is out of an integer type's range: the nearest value.
ir::Bits saturated(const TypeInfo& result, ir::WidestFloat value) {
  const std::uint64_t greatest = zero_extend(-1, result.bit_width() - (result.is_signed ? 1 : 0));
  if (value > 0) return ir::integer_bits(result.scalar, greatest);
  return ir::integer_bits(result.scalar, value < 0 && result.is_signed ? ~greatest : 0);
}

/// The result of an operator on constants. gcc takes some undefined operations for constant too.
std::optional<ir::Bits> fold(Op op, ir::Type type, ir::Type source, ir::Bits a, ir::Bits b) {
  if (const auto bits = ir::evaluate(op, type, source, a, b)) return bits;
  if (b == ir::Bits{}) return std::nullopt;
  if (op == Op::div) return a;
  if (op == Op::sar) return ir::evaluate(op, type, source, a, {bit_width(type) - 1});
  return ir::Bits{};
}

}  // namespace

std::optional<std::int64_t> TreeBuilder::integer_of(ExprId id) const {
  const auto* constant = tree_[id].as<expr::Constant>();
  const TypeInfo& type = types_[type_of(id)];
  if (type.is_wide()) {
    const std::optional<WideBits> bits = wide_of(id);
    const auto low = static_cast<std::int64_t>(bits.value_or(0));
    const WideBits extended = type.is_signed ? static_cast<WideBits>(low) : static_cast<std::uint64_t>(low);
    return bits == extended ? std::optional(low) : std::nullopt;
  }
  if (!constant || !type.is_integer()) return std::nullopt;
  return type.is_signed ? constant->bits.low : zero_extend(constant->bits.low, type.bit_width());
}

std::optional<WideBits> TreeBuilder::wide_of(ExprId id) const {
  const auto* pair = tree_[id].as<expr::Pair>();
  if (!pair || !types_[type_of(id)].is_wide()) return std::nullopt;
  const auto* low = tree_[pair->low].as<expr::Constant>();
  const auto* high = tree_[pair->high].as<expr::Constant>();
  return low && high ? std::optional(WideBits{high->bits.low} << 64 | low->bits.low) : std::nullopt;
}

bool TreeBuilder::is_known(ExprId id) const {
  const auto* pair = tree_[id].as<expr::Pair>();
  return pair ? tree_[pair->low].is_constant() && tree_[pair->high].is_constant() : tree_[id].is_constant();
}

bool TreeBuilder::is_negative(ExprId constant) const {
  return types_[type_of(constant)].is_signed && integer_of(constant).value_or(0) < 0;
}

std::optional<bool> TreeBuilder::truth_of(ExprId id) const {
  if (const auto* constant = tree_[id].as<expr::Constant>()) {
    const ir::Type type = types_[type_of(id)].scalar;
    return is_float(type) ? ir::float_value(type, constant->bits) != 0 : constant->bits.low != 0;
  }
  const auto* address = tree_[id].as<expr::AddressConstant>();
  if (address && !program_.globals[address->global].is_weak) return true;
  return std::nullopt;
}

bool TreeBuilder::is_null_pointer(ExprId id) const {
  const auto* constant = tree_[id].as<expr::Constant>();
  if (!constant || constant->bits.low != 0) return false;
  const TypeInfo& type = types_[type_of(id)];
  return type.is_integer() || (type.is_pointer() && type.base == void_type);
}

std::optional<expr::AddressConstant> TreeBuilder::static_address(ExprId lvalue) const {
  std::uint64_t offset = 0;
  while (const auto* access = tree_[lvalue].as<expr::MemberAccess>()) {
    offset += types_[access->member].offset;
    lvalue = access->record;
  }
  const auto at = [offset](GlobalId global, std::uint64_t addend) {
    return expr::AddressConstant{global, static_cast<std::int64_t>(addend + offset)};
  };
  if (const auto* reference = tree_[lvalue].as<expr::GlobalRef>()) return at(reference->global, 0);
  const auto* target = tree_[lvalue].as<expr::Dereference>();
  if (!target) return std::nullopt;
  const Expr& pointer = tree_[target->pointer];
  if (const auto* address = pointer.as<expr::AddressConstant>()) return at(address->global, address->addend);
  if (const auto* number = pointer.as<expr::Constant>()) return at(GlobalId::none, number->bits.low);
  return std::nullopt;
}

const Global* TreeBuilder::string_of(ExprId id) const {
  const auto* reference = tree_[id].as<expr::GlobalRef>();
  const Global* global = reference ? &program_.globals[reference->global] : nullptr;
  return global && global->kind == GlobalKind::string ? global : nullptr;
}

ExprId TreeBuilder::integer(Type type, std::int64_t value, Location location) {
  if (types_[type].is_pair()) return convert(integer(long_long_type, value, location), type);
  return add(type, location, expr::Constant{ir::integer_bits(types_[type].scalar, value)});
}

ExprId TreeBuilder::floating(Type type, ir::WidestFloat value, Location location) {
  return add(type, location, expr::Constant{ir::float_bits(types_[type].scalar, value)});
}

ExprId TreeBuilder::zero(Type type, Location location) {
  return types_[type].is_pair() ? integer(type, 0, location) : add(type.plain(), location, expr::Constant{});
}

ExprId TreeBuilder::global(GlobalId id, Location location) {
  program_.globals[id].is_referenced = true;
  return add(program_.globals[id].type, location, expr::GlobalRef{id});
}

GlobalId TreeBuilder::literal(Type type, Image contents) {
  return program_.globals.add({.kind = GlobalKind::string,
                               .is_defined = true,
                               .is_initialized = true,
                               .type = type,
                               .image = std::move(contents)});
}

ExprId TreeBuilder::size_of(Type type, Location location) {
  const TypeInfo& info = types_[type];
  if (!info.is_variable_length) return integer(types_.size_type(), info.size, location);
  return detach(add(types_.size_type(), location, expr::LocalRef{info.size_variable}));
}

ExprId TreeBuilder::change_type(ExprId operand, Type type) {
  if (type_of(operand).is_error() || type.is_error()) return ExprId::invalid;
  if (type == bool_type) operand = compare_with_zero(Op::ne, operand);
  const TypeInfo& from = types_[type_of(operand)];
  const TypeInfo& to = types_[type];
  if (!to.is_scalar() && !to.is_pair()) return add(type, tree_[operand].location, expr::Cast{operand});
  if (from.is_complex() || to.is_complex())
    return ComplexNumbers(*this, tree_[operand].location).convert(operand, type);
  if (from.is_wide() || to.is_wide())
    return WideIntegers(*this, tree_[operand].location).convert(operand, type);
  const auto op = types_.conversion(type_of(operand), type);
  return op ? unary(*op, type, operand, tree_[operand].location) : retype(operand, type);
}

ExprId TreeBuilder::retype(ExprId operand, Type type) {
  const Expr source = tree_[operand];
  if (source.is_constant()) return add(type, source.location, source.node);
  return add(type, source.location, expr::Cast{operand});
}

ExprId TreeBuilder::unary(Op op, Type type, ExprId operand, Location location) {
  if (types_[type].is_complex()) return ComplexNumbers(*this, location).unary(op, operand);
  if (types_[type].is_wide()) return WideIntegers(*this, location).unary(op, operand);
  if (const auto* constant = tree_[operand].as<expr::Constant>()) {
    const ir::Type source = types_[type_of(operand)].scalar;
    auto bits = ir::evaluate(op, types_[type].scalar, source, constant->bits);
    if (!bits && is_float(source)) bits = saturated(types_[type], ir::float_value(source, constant->bits));
    if (bits) return add(type, location, expr::Constant{*bits});
  }
  return add(type, location, expr::Unary{op, operand});
}

ExprId TreeBuilder::binary(Op op, Type type, ExprId left, ExprId right, Location location) {
  const Type working = is_comparison(op) ? type_of(left).plain() : type;
  if (types_[working].is_complex()) return ComplexNumbers(*this, location).binary(op, working, left, right);
  if (types_[working].is_wide()) return WideIntegers(*this, location).binary(op, working, left, right);
  if (tree_[left].is_constant() && tree_[right].is_constant()) {
    const auto* a = tree_[left].as<expr::Constant>();
    const auto* b = tree_[right].as<expr::Constant>();
    if (!a || !b) {
      if (const auto folded = fold_addresses(op, type, tree_[left], tree_[right], location)) return *folded;
    } else if (const auto bits =
                   fold(op, types_[type].scalar, types_[type_of(left)].scalar, a->bits, b->bits)) {
      return add(type, location, expr::Constant{*bits});
    }
  }
  return add(type, location, expr::Binary{op, left, right});
}

std::optional<ExprId> TreeBuilder::fold_addresses(Op op, Type type, Expr left, Expr right,
                                                  Location location) {
  if (left.is<expr::Constant>() && has(op, ir::commutative)) std::swap(left, right);
  const auto* address = left.as<expr::AddressConstant>();
  if (!address) return std::nullopt;

  if (const auto* other = right.as<expr::AddressConstant>()) {
    if (other->global != address->global || (op != Op::sub && !is_comparison(op))) return std::nullopt;
    const ExprId a = integer(types_.size_type(), address->addend, location);
    return binary(op, type, a, integer(types_.size_type(), other->addend, location), location);
  }
  const std::uint64_t number = right.as<expr::Constant>()->bits.low;
  if (op == Op::add || op == Op::sub) {
    const std::int64_t addend = address->addend + (op == Op::add ? number : -number);
    return add(type, location, expr::AddressConstant{address->global, addend});
  }
  if ((op == Op::eq || op == Op::ne) && number == 0 && !program_.globals[address->global].is_weak) {
    return integer(type, op == Op::ne ? 1 : 0, location);
  }
  return std::nullopt;
}

ExprId TreeBuilder::compare_with_zero(Op op, ExprId operand) {
  const Location location = tree_[operand].location;
  return binary(op, int_type, operand, zero(type_of(operand), location), location);
}

ExprId TreeBuilder::logical(bool is_and, ExprId left, ExprId right, Location location) {
  const auto known = truth_of(left);
  if (!known) return add(int_type, location, expr::Logical{is_and, left, right});
  return *known == is_and ? compare_with_zero(Op::ne, right) : integer(int_type, *known ? 1 : 0, location);
}

ExprId TreeBuilder::conditional(ExprId condition, ExprId if_true, ExprId if_false, Location location) {
  if (const auto known = truth_of(condition)) return detach(*known ? if_true : if_false);
  return add(type_of(if_true).plain(), location, expr::Conditional{condition, if_true, if_false});
}

ExprId TreeBuilder::after(ExprId setup, ExprId result) {
  if (setup == ExprId::none || is_known(setup)) return result;
  if (result == ExprId::none) return setup;
  return add(type_of(result).plain(), tree_[result].location, expr::Comma{setup, result});
}

ExprId TreeBuilder::assign(ExprId target, ExprId value, Location location) {
  return add(type_of(target).plain(), location, expr::Assign{target, value});
}

TreeBuilder::Saved TreeBuilder::save(ExprId value) {
  if (is_known(value)) return {value, value};
  const Location location = tree_[value].location;
  const ExprId copy = local(temporary(type_of(value).plain()), location);
  return {assign(copy, value, location), copy};
}

ExprId TreeBuilder::address_of(ExprId object, Type pointer, Location location) {
  if (const auto address = static_address(object)) {
    if (address->global == GlobalId::none) return integer(pointer, address->addend, location);
    return add(pointer, location, *address);
  }
  if (const auto* target = tree_[object].as<expr::Dereference>()) return retype(target->pointer, pointer);
  if (const LocalId owner = tree_.local_of(object); owner != LocalId::none) {
    tree_.locals[owner].is_address_taken = true;
  }
  return add(pointer, location, expr::AddressOf{object});
}

ExprId TreeBuilder::decay(ExprId array) {
  return address_of(array, types_.pointer_to(types_.element(type_of(array))), tree_[array].location);
}

ExprId TreeBuilder::dereference(ExprId pointer, Location location) {
  return add(types_[type_of(pointer)].base, location, expr::Dereference{pointer});
}

ExprId TreeBuilder::member(ExprId record, MemberId member, Location location) {
  // As in gcc, a member of an atomic object is not atomic for that.
  const Type whole =
      type_of(record).unqualified().qualified(type_of(record).qualifiers() & ~atomic_qualifier);
  const Type type = types_.part_of(whole, types_[member].type, types_[member].offset);
  return add(type, location, expr::MemberAccess{record, member});
}

ExprId TreeBuilder::part(ExprId pair, unsigned position, Location location) {
  const auto* parts = tree_[pair].as<expr::Pair>();
  if (parts) return detach(position == 0 ? parts->low : parts->high);
  return member(pair, types_.record(type_of(pair)).member(position), location);
}

ExprId TreeBuilder::call_routine(const std::string& name, Type result, std::span<const ExprId> arguments,
                                 Location location) {
  List<ExprId> list;
  std::vector<Type> parameters;
  for (const ExprId argument : arguments) {
    tree_.arguments.append(list, argument);
    parameters.push_back(type_of(argument).plain());
  }
  GlobalId& routine = routines_[name];
  if (routine == GlobalId::none) {
    const Name symbol = program_.names.intern(name);
    routine = program_.globals.add({.kind = GlobalKind::function,
                                    .linkage = Linkage::external,
                                    .name = symbol,
                                    .symbol = symbol,
                                    .type = types_.function({result, parameters})});
  }
  const Type pointer = types_.pointer_to(program_.globals[routine].type);
  return add(result, location, expr::Call{add(pointer, location, expr::AddressConstant{routine, 0}), list});
}

}  // namespace tessera::c
