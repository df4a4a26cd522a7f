#include "frontend/c/sema/expressions/operators.hpp"

#include "frontend/c/sema/expansions/atomic_object.hpp"

namespace tessera::c {
namespace {

using ir::Op;

/// The operator that a token, or its compound assignment, applies to operands of a type.
Op operator_of(TokenKind kind, const TypeInfo& type) {
  const bool is_signed = type.is_signed;
  switch (kind) {
    case TokenKind::plus:
    case TokenKind::plus_plus:
    case TokenKind::plus_equal: return Op::add;
    case TokenKind::minus:
    case TokenKind::minus_minus:
    case TokenKind::minus_equal: return Op::sub;
    case TokenKind::star:
    case TokenKind::star_equal: return Op::mul;
    case TokenKind::slash:
    case TokenKind::slash_equal: return is_signed ? Op::div : Op::udiv;
    case TokenKind::percent:
    case TokenKind::percent_equal: return is_signed ? Op::rem : Op::urem;
    case TokenKind::amp:
    case TokenKind::amp_equal: return Op::bit_and;
    case TokenKind::pipe:
    case TokenKind::pipe_equal: return Op::bit_or;
    case TokenKind::caret:
    case TokenKind::caret_equal: return Op::bit_xor;
    case TokenKind::less_less:
    case TokenKind::less_less_equal: return Op::shl;
    case TokenKind::greater_greater:
    case TokenKind::greater_greater_equal: return is_signed ? Op::sar : Op::shr;
    case TokenKind::less: return is_signed ? Op::lt : Op::ult;
    case TokenKind::less_equal: return is_signed ? Op::le : Op::ule;
    case TokenKind::greater: return is_signed ? Op::gt : Op::ugt;
    case TokenKind::greater_equal: return is_signed ? Op::ge : Op::uge;
    case TokenKind::equal_equal: return Op::eq;
    default: return Op::ne;
  }
}

bool is_additive(Op op) {
  return op == Op::add || op == Op::sub;
}

bool is_shift(Op op) {
  return op == Op::shl || op == Op::shr || op == Op::sar;
}

/// Whether the low bits of the result depend only on the low bits of the operands.
bool ignores_high_bits(Op op) {
  return is_additive(op) || op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor;
}

}  // namespace

ExprId Operators::prefix(const Token& op, ExprId operand) {
  switch (op.kind) {
    case TokenKind::amp: return address_of(operand, op.location);
    case TokenKind::star: return dereference(operand, op.location);
    case TokenKind::plus_plus:
    case TokenKind::minus_minus: return step(operand, op, false);
    case TokenKind::kw_extension: return operand;
    case TokenKind::exclaim:
      operand = conversions_.condition(operand);
      return operand == ExprId::invalid ? operand : build_.compare_with_zero(Op::eq, operand);
    default: return arithmetic_prefix(op, conversions_.value(operand));
  }
}

ExprId Operators::arithmetic_prefix(const Token& op, ExprId operand) {
  if (operand == ExprId::invalid) return operand;
  if (!info_of(operand).is_arithmetic() || (op.kind == TokenKind::tilde && info_of(operand).is_floating())) {
    return error(op.location, "invalid operand to unary '{}' (have '{}')", {op.kind, type_of(operand)});
  }
  if (info_of(operand).is_complex() && (op.kind == TokenKind::kw_real || op.kind == TokenKind::kw_imag)) {
    return build_.part(operand, op.kind == TokenKind::kw_real ? 0 : 1, op.location);
  }
  if (op.kind == TokenKind::kw_real) return operand;
  if (op.kind == TokenKind::kw_imag) return build_.after(operand, build_.zero(type_of(operand), op.location));
  operand = conversions_.promote(operand);
  if (op.kind == TokenKind::plus) return build_.detach(operand);
  const Op applied = op.kind == TokenKind::minus ? Op::neg : Op::bit_not;
  return build_.unary(applied, type_of(operand).plain(), operand, op.location);
}

ExprId Operators::address_of(ExprId operand, Location location) {
  if (type_of(operand).is_error()) return ExprId::invalid;
  if (!tree_.is_lvalue(operand)) return error(location, "the operand of unary '&' must be an lvalue");
  if (const Member* field = conversions_.bit_field_of(operand)) {
    return error(location, "cannot take the address of bit-field '{}'", {field->name});
  }
  if (const Local& owner = tree_[tree_.local_of(operand)]; owner.is_register) {
    return error(location, "cannot take the address of register variable '{}'", {owner.name});
  }
  return build_.address_of(operand, types_.pointer_to(type_of(operand)), location);
}

ExprId Operators::dereference(ExprId operand, Location location) {
  operand = conversions_.value(operand);
  if (info_of(operand).is_pointer()) return build_.dereference(operand, location);
  if (operand == ExprId::invalid) return operand;
  return error(location, "invalid operand to unary '*' (have '{}')", {type_of(operand)});
}

ExprId Operators::subscript(ExprId left, const Token& bracket, ExprId right) {
  // gcc lets a subscript, and nothing else, use an array that is declared `register`.
  left = info_of(left).is_array() ? build_.decay(left) : conversions_.value(left);
  right = conversions_.value(right);
  if (left == ExprId::invalid || right == ExprId::invalid) return ExprId::invalid;
  if (!info_of(left).is_pointer()) std::swap(left, right);
  if (!info_of(left).is_pointer() || types_[info_of(left).base].is_function()) {
    return error(bracket.location, "the subscripted value is neither an array nor a pointer to an object");
  }
  if (!info_of(right).is_integer()) return error(bracket.location, "the array subscript is not an integer");
  const Type pointer = type_of(left).plain();
  const ExprId offset = scale(right, pointer, bracket.location);
  if (offset == ExprId::invalid) return offset;
  return build_.dereference(build_.binary(Op::add, pointer, left, offset, bracket.location),
                            bracket.location);
}

ExprId Operators::binary(ExprId left, const Token& op, ExprId right) {
  // The steps that compare two pairs stay outermost, so that a chain of such comparisons has no depth.
  const auto* const comma = tree_[left].as<expr::Comma>();
  if (comma && type_of(left) == int_type && !build_.is_known(comma->right)) {
    Steps steps(build_, op.location);
    const ExprId result = binary(steps.last_step_of(left), op, right);
    return result == ExprId::invalid ? result : steps.finish(result);
  }
  const bool is_logical = op.kind == TokenKind::amp_amp || op.kind == TokenKind::pipe_pipe;
  left = is_logical ? conversions_.condition(left) : conversions_.value(left);
  right = is_logical ? conversions_.condition(right) : conversions_.value(right);
  if (left == ExprId::invalid || right == ExprId::invalid) return ExprId::invalid;
  if (is_logical) return build_.logical(op.kind == TokenKind::amp_amp, left, right, op.location);
  return is_comparison(operator_of(op.kind, info_of(left))) ? compare(left, op, right)
                                                            : arithmetic(left, op, right);
}

ExprId Operators::refuse_operands(ExprId left, const Token& op, ExprId right) const {
  return error(op.location, "invalid operands to '{}' (have '{}' and '{}')",
               {op.kind, type_of(left).plain(), type_of(right).plain()});
}

ExprId Operators::arithmetic(ExprId left, const Token& op, ExprId right) {
  if (info_of(right).is_pointer()) {
    const Op applied = operator_of(op.kind, info_of(left));
    if (applied == Op::sub && info_of(left).is_pointer()) return pointer_difference(left, op, right);
    if (applied != Op::add || !info_of(left).is_integer()) return refuse_operands(left, op, right);
    const ExprId offset = scale(left, type_of(right), op.location);
    if (offset == ExprId::invalid) return offset;
    return build_.binary(Op::add, type_of(right).plain(), offset, right, op.location);
  }
  const Operation operation = plan(left, op, right);
  if (operation.right == ExprId::invalid) return ExprId::invalid;
  return build_.binary(operation.op, operation.type, operand_for(operation.type, left), operation.right,
                       op.location);
}

/// A real operand of complex arithmetic stays real.
ExprId Operators::operand_for(Type type, ExprId id) {
  return build_.convert(id, info_of(id).is_complex() ? type : types_.real_of(type));
}

Operators::Operation Operators::plan(ExprId left, const Token& op, ExprId right) {
  const TypeInfo& a = info_of(left);
  const TypeInfo& b = info_of(right);
  const Op signed_op = operator_of(op.kind, types_[int_type]);
  if (a.is_pointer() && b.is_integer() && is_additive(signed_op)) {
    return {signed_op, scale(right, type_of(left), op.location), type_of(left).plain()};
  }
  const bool takes_floats = info(signed_op).types == ir::Types::any;
  if (takes_floats ? !a.is_arithmetic() || !b.is_arithmetic() : !a.is_integer() || !b.is_integer()) {
    return {.right = refuse_operands(left, op, right)};
  }
  Type type = conversions_.promoted_type(left);
  if (!is_shift(signed_op)) type = types_.common(type, conversions_.promoted_type(right));
  if (type.is_error()) return {.right = refuse_operands(left, op, right)};
  return {operator_of(op.kind, types_[type]), operand_for(type, right), type};
}

/// As in gcc, `void` and functions have a size of 1.
ExprId Operators::element_size(Type pointer, Location location) {
  const Type element = types_[pointer].base;
  if (!types_[element].is_complete && !types_[element].is_void() && !types_[element].is_function()) {
    return error(location, "arithmetic on a pointer to incomplete type '{}'", {element});
  }
  return build_.size_of(element, location);
}

ExprId Operators::scale(ExprId count, Type pointer, Location location) {
  const ExprId size = element_size(pointer, location);
  if (size == ExprId::invalid) return size;
  count = build_.convert(count, types_.difference_type());
  if (build_.integer_of(size) == 1) return count;
  return build_.binary(Op::mul, types_.difference_type(), count, size, location);
}

ExprId Operators::pointer_difference(ExprId left, const Token& op, ExprId right) {
  if (!compatible(types_, info_of(left).base.plain(), info_of(right).base.plain())) {
    return refuse_operands(left, op, right);
  }
  const ExprId size = element_size(type_of(left), op.location);
  if (size == ExprId::invalid) return size;
  const Type type = types_.difference_type();
  const ExprId bytes = build_.binary(Op::sub, type, left, right, op.location);
  const auto known = build_.integer_of(size);
  if (known == 0) return error(op.location, "subtraction of pointers to an empty type");
  const std::uint64_t divisor = known.value_or(0);
  if (!std::has_single_bit(divisor)) return build_.binary(Op::div, type, bytes, size, op.location);
  const ExprId shift = build_.integer(type, std::countr_zero(divisor), op.location);
  return build_.binary(Op::sar, type, bytes, shift, op.location);
}

ExprId Operators::compare(ExprId left, const Token& op, ExprId right) {
  const Type type = comparison_type(left, op, right);
  const bool asks_order = op.kind != TokenKind::equal_equal && op.kind != TokenKind::exclaim_equal;
  if (type.is_error() || (types_[type].is_complex() && asks_order)) return refuse_operands(left, op, right);
  const auto operand = [&](ExprId id) { return info_of(id).is_pointer() ? id : build_.convert(id, type); };
  left = operand(left);
  return build_.binary(operator_of(op.kind, types_[type]), int_type, left, operand(right), op.location);
}

Type Operators::comparison_type(ExprId left, const Token& op, ExprId right) {
  if (info_of(left).is_arithmetic() && info_of(right).is_arithmetic()) {
    return types_.common(conversions_.promoted_type(left), conversions_.promoted_type(right));
  }
  if (!info_of(left).is_pointer()) std::swap(left, right);
  const TypeInfo& pointer = info_of(left);
  const TypeInfo& other = info_of(right);
  if (!pointer.is_pointer() || (!other.is_pointer() && !other.is_integer())) return error_type;
  if (other.is_integer()) {
    if (!build_.is_null_pointer(right)) warning(op.location, "comparison between a pointer and an integer");
  } else if (!pointer.base.is(void_type) && !other.base.is(void_type) &&
             !compatible(types_, pointer.base.plain(), other.base.plain())) {
    warning(op.location, "comparison of distinct pointer types '{}' and '{}'",
            {type_of(left), type_of(right)}, "compare-distinct-pointer-types");
  }
  return type_of(left);
}

ExprId Operators::conditional(ExprId condition, const Token& question, ExprId if_true, ExprId if_false) {
  if (if_true == ExprId::none) {
    const TreeBuilder::Saved saved = build_.save(conversions_.promote(condition));
    condition = saved.first;
    if_true = saved.again;
  }
  condition = conversions_.condition(condition);
  if_true = conversions_.value(if_true);
  if_false = conversions_.value(if_false);
  if (condition == ExprId::invalid || if_true == ExprId::invalid || if_false == ExprId::invalid) {
    return ExprId::invalid;
  }
  const Type type = choice_type(if_true, if_false, question.location);
  if (type.is_error()) {
    return error(question.location, "type mismatch in a conditional expression: '{}' and '{}'",
                 {type_of(if_true).plain(), type_of(if_false).plain()});
  }
  if_true = build_.convert(if_true, type);
  return build_.conditional(condition, if_true, build_.convert(if_false, type), question.location);
}

Type Operators::choice_type(ExprId a, ExprId b, Location location) {
  if (info_of(a).is_arithmetic() && info_of(b).is_arithmetic()) {
    return types_.common(conversions_.promoted_type(a), conversions_.promoted_type(b));
  }
  if (type_of(a).is(type_of(b))) return type_of(a).plain();
  if (info_of(a).is_void() || info_of(b).is_void()) return void_type;
  if (!info_of(a).is_pointer() || (build_.is_null_pointer(a) && info_of(b).is_pointer())) std::swap(a, b);
  if (!info_of(a).is_pointer()) return error_type;
  if (build_.is_null_pointer(b)) return type_of(a).plain();
  if (info_of(b).is_pointer()) return pointer_choice_type(a, b, location);
  if (!info_of(b).is_integer()) return error_type;
  warning(location, "a conditional expression mixes a pointer and an integer");
  return type_of(a).plain();
}

Type Operators::pointer_choice_type(ExprId a, ExprId b, Location location) {
  const Type left = info_of(a).base;
  const Type right = info_of(b).base;
  Type target = void_type;
  if (compatible(types_, left.plain(), right.plain())) {
    target = composite(types_, left.unqualified(), right.unqualified());
  } else if (!left.is(void_type) && !right.is(void_type)) {
    warning(location, "a conditional expression mixes pointer types '{}' and '{}'", {type_of(a), type_of(b)});
  }
  return types_.pointer_to(target.qualified(left.qualifiers() | right.qualifiers()));
}

bool Operators::require_modifiable(ExprId target, const Token& op) {
  const Type type = type_of(target);
  if (type.is_error()) return false;
  if (!tree_.is_lvalue(target) || types_[type].is_function()) {
    error(op.location, "the target of '{}' must be an lvalue", {op.kind});
  } else if (types_[type].is_array()) {
    error(op.location, "the target of '{}' is an array", {op.kind});
  } else if (type.is_const() || types_.record(type).has_const_member) {
    error(op.location, "the target of '{}' is read-only: it has type '{}'", {op.kind, type});
  } else {
    return require_complete(type, op.location, "the target") &&
           conversions_.require_supported(type, op.location);
  }
  return false;
}

ExprId Operators::assign(ExprId target, const Token& op, ExprId value) {
  if (op.kind != TokenKind::equal) return update(target, op, conversions_.value(value), false);
  if (!require_modifiable(target, op)) return ExprId::invalid;
  value = conversions_.convert_implicitly(value, type_of(target), "assignment");
  if (!type_of(target).is_atomic() || value == ExprId::invalid)
    return build_.assign(target, value, op.location);
  Steps steps(build_, op.location);
  value = steps.saved(value);
  return steps.finish(AtomicObject(steps, steps.address_of(target)).store(value, MemoryOrder::sequential));
}

ExprId Operators::step(ExprId target, const Token& op, bool is_postfix) {
  return update(target, op, build_.integer(int_type, 1, op.location), is_postfix);
}

ExprId Operators::update(ExprId target, const Token& op, ExprId operand, bool yields_old_value) {
  if (!require_modifiable(target, op) || operand == ExprId::invalid) return ExprId::invalid;
  if (info_of(operand).is_pointer() || info_of(operand).is_pair() || info_of(target).is_pair() ||
      type_of(target).is_atomic()) {
    return update_in_steps(target, op, operand, yields_old_value);
  }
  Operation operation = plan(target, op, operand);
  if (operation.right == ExprId::invalid) return ExprId::invalid;
  const Type type = type_of(target).plain();
  const bool wraps = types_[type].is_integer() && type != bool_type && info_of(operation.right).is_integer();
  if (wraps && ignores_high_bits(operation.op)) operation.right = build_.convert(operand, type);
  return build_.add(type, op.location, expr::Update{operation.op, yields_old_value, target, operation.right});
}

/// Also for `integer += pointer` and `pointer -= pointer`, whose results have the wrong type: gcc only warns.
ExprId Operators::update_in_steps(ExprId target, const Token& op, ExprId operand, bool yields_old_value) {
  Steps steps(build_, op.location);
  operand = steps.saved(conversions_.promote(operand));
  const auto compute = [&](ExprId old) {
    return conversions_.convert_implicitly(arithmetic(old, op, operand), type_of(target), "assignment");
  };
  if (type_of(target).is_atomic()) {
    return steps.finish(AtomicObject(steps, steps.address_of(target)).update(compute, yields_old_value));
  }
  const ExprId place = steps.located(target);
  if (!yields_old_value) return steps.finish(steps.assign(place, compute(place)));
  const ExprId old = steps.saved(place);
  steps.evaluate(steps.assign(place, compute(old)));
  return steps.finish(old);
}

ExprId Operators::comma(ExprId left, const Token& op, ExprId right) {
  left = conversions_.value(left);
  right = conversions_.value(right);
  return build_.add(type_of(right).plain(), op.location, expr::Comma{left, right});
}

}  // namespace tessera::c
