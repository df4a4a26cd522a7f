#include "frontend/c/lower/expressions.hpp"

#include "frontend/c/lower/statements.hpp"

namespace tessera::c {

using ir::BlockId;
using ir::Op;
using ir::Value;

// Objects

Storage ExpressionLowering::storage(ExprId id) {
  const Expr& object = tree_[id];
  if (const auto* reference = object.as<expr::LocalRef>()) return frame_.storage_of(reference->local);
  if (const auto* target = object.as<expr::Dereference>()) return {object.type, value(target->pointer)};
  if (const auto* access = object.as<expr::MemberAccess>()) {
    const Member& member = types_[access->member];
    return {.type = object.type,
            .address = builder_.offset(storage(access->record).address, member.offset),
            .bit_field = member.is_bit_field ? access->member : MemberId::none};
  }
  if (const auto* reference = object.as<expr::GlobalRef>()) {
    return {object.type, builder_.address_of(symbols_.of(reference->global))};
  }
  if (const auto* literal = object.as<expr::Initialize>()) {
    initialize(*literal);
    return frame_.storage_of(literal->local);
  }
  return {object.type, value(id)};
}

void ExpressionLowering::initialize(const expr::Initialize& node) {
  for (const Element& element : tree_.elements[node.elements]) initialize_part(node.local, element);
}

void ExpressionLowering::initialize_part(LocalId local, const Element& element) {
  const auto target = [&] {
    Storage part = frame_.storage_of(local);
    if (part.address != Value::none) part.address = builder_.offset(part.address, element.part.offset);
    part.type = element.part.type;
    part.bit_field = element.part.bit_field;
    return part;
  };
  if (element.value == ExprId::none) return memory_.clear(target());

  const TypeInfo& type = types_[element.part.type];
  const auto* call = tree_[element.value].as<expr::Call>();
  if (call && type.is_composite() && !tree_[local].is_address_taken &&
      element.part.type.own_alignment() == 0) {
    calls_.call(*call, target().address);
    return;
  }
  const Value stored = value(element.value);
  if (type.is_scalar()) {
    memory_.store(target(), stored);
  } else {
    memory_.copy(target(), stored, type_of(element.value));
  }
}

Value ExpressionLowering::snapshot(ExprId id) {
  const Value address = value(id);
  const Storage copy = frame_.temporary(type_of(id));
  memory_.copy(copy, address, type_of(id));
  return copy.address;
}

Value ExpressionLowering::aligned_value(ExprId id) {
  const bool is_misplaced =
      info_of(id).is_composite() && types_.alignment(type_of(id)) < info_of(id).alignment;
  return is_misplaced ? snapshot(id) : value(id);
}

// Values

Value ExpressionLowering::value(ExprId id) {
  return std::visit([&](const auto& node) { return lower(node, id); }, tree_[id].node);
}

template <class Lvalue>
Value ExpressionLowering::lower(const Lvalue&, ExprId id) {
  return memory_.load(storage(id));
}

Value ExpressionLowering::lower(const expr::Constant& node, ExprId id) {
  return builder_.constant(info_of(id).scalar, node.bits);
}

Value ExpressionLowering::lower(const expr::AddressConstant& node, ExprId) {
  return builder_.offset(builder_.address_of(symbols_.of(node.global)), node.addend);
}

Value ExpressionLowering::lower(const expr::AddressOf& node, ExprId) {
  return storage(node.object).address;
}

Value ExpressionLowering::lower(const expr::Cast& node, ExprId id) {
  if (info_of(id).is_scalar()) return operator_chain(id);
  if (!info_of(id).is_void()) return aligned_value(node.operand);
  discard(node.operand);
  return Value::none;
}

Value ExpressionLowering::lower(const expr::Unary&, ExprId id) {
  return operator_chain(id);
}

Value ExpressionLowering::lower(const expr::Binary&, ExprId id) {
  return operator_chain(id);
}

/// None if the node is no arithmetic operator or conversion.
ExprId ExpressionLowering::first_operand(ExprId id) const {
  const Expr& node = tree_[id];
  if (const auto* binary = node.as<expr::Binary>()) return binary->left;
  if (const auto* unary = node.as<expr::Unary>()) return unary->operand;
  const auto* cast = node.as<expr::Cast>();
  return cast ? cast->operand : ExprId::none;
}

Value ExpressionLowering::operator_chain(ExprId id) {
  const std::size_t outer = pending_.size();
  for (ExprId inner = first_operand(id); inner != ExprId::none; inner = first_operand(id)) {
    pending_.push_back(std::exchange(id, inner));
  }
  Value result = value(id);
  while (pending_.size() > outer) result = apply_operator(tree_[take_pending()], result);
  return result;
}

Value ExpressionLowering::arithmetic(Op op, Type type, Value a, Value b) {
  const bool is_sum = marks_exact_sums_ && (op == Op::add || op == Op::sub);
  if (is_sum && types_[type].scalar == ir::Type::i32 && types_[type].is_signed) {
    const std::optional<std::int64_t> number = builder_.integer_of(b);
    if (number && *number != INT32_MIN) return builder_.exact_sum(a, op == Op::add ? *number : -*number);
  }
  return builder_.binary(op, a, b);
}

Value ExpressionLowering::apply_operator(const Expr& node, Value first) {
  const ir::Type type = types_[node.type].scalar;
  if (const auto* binary = node.as<expr::Binary>()) {
    const Value result = arithmetic(binary->op, node.type, first, value(binary->right));
    return is_comparison(binary->op) ? builder_.resize(type, result, false) : result;
  }
  const auto* unary = node.as<expr::Unary>();
  if (!unary) return first;
  return is_conversion(unary->op) ? builder_.convert(unary->op, type, first)
                                  : builder_.unary(unary->op, first);
}

template <class IfTrue, class IfFalse>
void ExpressionLowering::choose(ExprId condition, IfTrue lower_if_true, IfFalse lower_if_false) {
  const BlockId if_true = flow_.new_block();
  const BlockId if_false = flow_.new_block();
  const BlockId after = flow_.new_block();
  branch(condition, if_true, if_false);
  flow_.join(if_true);
  if (flow_.is_reachable()) lower_if_true();
  flow_.jump(after);
  flow_.join(if_false);
  if (flow_.is_reachable()) lower_if_false();
  flow_.join(after);
}

Value ExpressionLowering::lower(const expr::Logical&, ExprId id) {
  const ir::Type type = info_of(id).scalar;
  const ir::VariableId result = builder_.new_variable(type);
  const auto give = [&](int truth) {
    return [&, truth] { builder_.set(result, builder_.integer(type, truth)); };
  };
  choose(id, give(1), give(0));
  return builder_.get(result);
}

Value ExpressionLowering::lower(const expr::Conditional& node, ExprId id) {
  const TypeInfo& type = info_of(id);
  if (type.is_void()) {
    discard(id);
    return Value::none;
  }
  const ir::VariableId result =
      builder_.new_variable(type.is_scalar() ? type.scalar : builder_.pointer_type());
  const auto give = [&](ExprId arm) { return [&, arm] { builder_.set(result, aligned_value(arm)); }; };
  choose(node.condition, give(node.if_true), give(node.if_false));
  return builder_.get(result);
}

ExprId ExpressionLowering::discard_all_but_last(ExprId comma) {
  const std::size_t outer = pending_.size();
  ExprId id = comma;
  while (const auto* node = tree_[id].as<expr::Comma>()) {
    pending_.push_back(node->right);
    id = node->left;
  }
  for (; pending_.size() > outer; id = take_pending()) discard(id);
  return id;
}

Value ExpressionLowering::lower(const expr::Comma&, ExprId id) {
  return aligned_value(discard_all_but_last(id));
}

Value ExpressionLowering::lower(const expr::Assign& node, ExprId id) {
  const Value source = aligned_value(node.value);
  const Storage target = storage(node.target);
  if (info_of(id).is_scalar()) return memory_.store(target, source);
  memory_.copy(target, source, type_of(id).qualified(type_of(node.value).qualifiers()));
  return types_.alignment(target.type) < info_of(id).alignment ? source : target.address;
}

Value ExpressionLowering::is_nonzero(Value value) {
  return builder_.binary(Op::ne, value, builder_.constant(builder_.type_of(value), {}));
}

Value ExpressionLowering::convert(Value value, Type from, Type to) {
  if (to.is(bool_type)) return builder_.resize(types_[to].scalar, is_nonzero(value), false);
  const auto op = types_.conversion(from, to);
  return op ? builder_.convert(*op, types_[to].scalar, value) : value;
}

/// The operand comes first: a call in it may change the target, but not between its load and its store.
Value ExpressionLowering::lower(const expr::Update& node, ExprId) {
  const Value operand = value(node.operand);
  const Storage target = storage(node.target);
  const Value old = memory_.load(target);
  const Type working = type_of(node.operand);
  const Value result = arithmetic(node.op, working, convert(old, target.type, working), operand);
  const Value stored = memory_.store(target, convert(result, working, target.type));
  return node.yields_old_value ? old : stored;
}

Value ExpressionLowering::lower(const expr::Call& node, ExprId) {
  return calls_.call(node);
}

Value ExpressionLowering::lower(const expr::Statements& node, ExprId id) {
  statements_.lower(node.body);
  Value result = Value::none;
  if (node.result != ExprId::none) {
    result = info_of(id).is_composite() ? snapshot(node.result) : value(node.result);
  }
  statements_.lower(node.cleanup);
  return result;
}

Value ExpressionLowering::lower(const expr::Intrinsic& node, ExprId id) {
  return calls_.intrinsic(node, type_of(id));
}

Value ExpressionLowering::lower(const expr::Pair& node, ExprId id) {
  const Storage whole = frame_.temporary(type_of(id));
  memory_.store(memory_.part(whole, 0), value(node.low));
  memory_.store(memory_.part(whole, 1), value(node.high));
  return whole.address;
}

Value ExpressionLowering::lower(const expr::Fence& node, ExprId) {
  builder_.fence(node.op);
  return Value::none;
}

Value ExpressionLowering::lower(const expr::CompareSwap& node, ExprId) {
  const Value address = value(node.address);
  const Value expected = value(node.expected);
  return builder_.compare_swap(address, expected, value(node.desired));
}

// Effects

void ExpressionLowering::discard(ExprId id) {
  const Expr& node = tree_[id];
  if (id == ExprId::none || node.is_constant() || !flow_.is_reachable()) return;
  if (node.is<expr::Comma>()) return discard(discard_all_but_last(id));
  if (const auto* cast = node.as<expr::Cast>()) return discard(cast->operand);
  if (const auto* literal = node.as<expr::Initialize>()) return initialize(*literal);
  if (const auto* choice = node.as<expr::Conditional>()) {
    const auto run = [&](ExprId arm) { return [&, arm] { discard(arm); }; };
    return choose(choice->condition, run(choice->if_true), run(choice->if_false));
  }
  if (node.is<expr::Logical>()) {
    const BlockId after = flow_.new_block();
    branch(id, after, after);
    return flow_.join(after);
  }
  if (!tree_.is_lvalue(id) || node.type.is_volatile()) {
    value(id);
  } else if (!node.is<expr::LocalRef, expr::GlobalRef>()) {
    storage(id);
  }
}

// Branches

/// Looks through the operators that keep or invert whether a value is zero.
ExprId ExpressionLowering::tested_operand(ExprId id, bool& is_negated) const {
  for (;; id = first_operand(id)) {
    const Expr& node = tree_[id];
    if (const auto* binary = node.as<expr::Binary>()) {
      const auto* right = tree_[binary->right].as<expr::Constant>();
      const bool is_zero = right && right->bits.low == 0 && !info_of(binary->right).is_floating();
      if (!is_zero || (binary->op != Op::eq && binary->op != Op::ne)) return id;
      is_negated ^= binary->op == Op::eq;
    } else if (const auto* unary = node.as<expr::Unary>()) {
      if (unary->op != Op::sext && unary->op != Op::zext && !node.type.is(bool_type)) return id;
    } else if (!node.is<expr::Cast>()) {
      return id;
    }
  }
}

void ExpressionLowering::branch(ExprId id, BlockId if_true, BlockId if_false) {
  if (!flow_.is_reachable()) return;
  bool is_negated = false;
  id = tested_operand(id, is_negated);
  if (is_negated) std::swap(if_true, if_false);

  const Expr& node = tree_[id];
  if (const auto* logical = node.as<expr::Logical>()) {
    return branch_on_chain(id, logical->is_and, if_true, if_false);
  }
  using enum expr::Intrinsic::Kind;
  if (const auto* hint = node.as<expr::Intrinsic>();
      hint && (hint->kind == likely || hint->kind == unlikely)) {
    const bool is_likely = hint->kind == likely;
    const BlockId seldom = flow_.new_block();
    branch(hint->operand, is_likely ? if_true : seldom, is_likely ? seldom : if_false);
    flow_.join(seldom);
    if (flow_.is_reachable()) builder_.mark_cold();
    return flow_.jump(is_likely ? if_false : if_true);
  }
  if (node.is<expr::Comma>()) return branch(discard_all_but_last(id), if_true, if_false);
  if (const auto* choice = node.as<expr::Conditional>()) {
    const auto test = [&](ExprId arm) { return [&, arm] { branch(arm, if_true, if_false); }; };
    return choose(choice->condition, test(choice->if_true), test(choice->if_false));
  }
  const Value tested = value(id);
  if (if_true == if_false) return flow_.jump(if_true);
  flow_.branch(info_of(id).is_floating() ? is_nonzero(tested) : tested, if_true, if_false);
}

void ExpressionLowering::branch_on_chain(ExprId id, bool is_and, BlockId if_true, BlockId if_false) {
  const std::size_t outer = pending_.size();
  for (const auto* node = tree_[id].as<expr::Logical>(); node && node->is_and == is_and;
       node = tree_[id].as<expr::Logical>()) {
    pending_.push_back(node->right);
    id = node->left;
  }
  for (; pending_.size() > outer; id = take_pending()) {
    const BlockId next = flow_.new_block();
    branch(id, is_and ? next : if_true, is_and ? if_false : next);
    flow_.join(next);
  }
  branch(id, if_true, if_false);
}

ExprId ExpressionLowering::take_pending() {
  const ExprId id = pending_.back();
  pending_.pop_back();
  return id;
}

}  // namespace tessera::c
