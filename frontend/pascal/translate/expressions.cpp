#include <algorithm>

#include "frontend/pascal/translate/translation.hpp"

namespace tessera::pascal {
namespace {

Operand operand_of(Translation& t, const Constant& constant) {
  if (constant.type == t.types.real) return {constant.type, t.out.floating(ir::Type::f64, constant.real)};
  if (constant.type->is(Type::array)) return {constant.type, t.out.address_of_bytes(constant.characters)};
  return {constant.type, t.out.number(constant.ordinal), {constant.ordinal, constant.ordinal}};
}

/// Selects from what is no variable.
Operand select_from(Translation& t, const Operand& operand, Nodes selectors) {
  if (selectors.empty()) return operand;
  t.require_extensions(selectors[0], "selectors after constants and calls");
  Place place{operand.type, operand.value};
  if (operand.type->is_scalar()) {
    place.address = t.out.temporary(operand.type->size, operand.type->alignment);
    assign(t, place, operand, selectors[0]);
  }
  return read(t, select(t, place, selectors));
}

Operand evaluate_designator(Translation& t, const Node& node) {
  if (const std::optional<Place> place = try_place(t, node)) return read(t, *place);
  const Node& name = node.is(Kind::name) ? node : node[0];
  const Nodes selectors = node.is(Kind::name) ? Nodes() : node.all_but_first();
  const Entity entity = t.scopes.find(name);
  if (const auto* constant = std::get_if<const Constant*>(&entity))
    return select_from(t, operand_of(t, **constant), selectors);
  if (std::holds_alternative<const Type*>(entity)) fail(name, "'{}' is a type, not a value", name.text());

  const bool has_arguments = !selectors.empty() && selectors[0].is(Kind::arguments);
  if (has_arguments && selectors[0].size == 0) t.require_extensions(selectors[0], "empty lists of arguments");
  const Operand result = call(t, entity, {name, has_arguments ? selectors[0].children() : Nodes()});
  if (result.type == nullptr) fail(name, "'{}' is a procedure, and has no value", name.text());
  return select_from(t, result, selectors.subspan(has_arguments ? 1 : 0));
}

Operand with_sign(Translation& t, const Node& node) {
  if (node.is(Kind::signed_factor)) t.require_extensions(node, "signs after operators");
  Operand number = evaluate_number(t, node[0]);
  if (node.starts_with(TokenKind::plus)) return number;
  if (number.type == t.types.real) return {number.type, t.out.unary(Op::neg, number.value)};
  return arithmetic(t, Op::sub, whole_number(t, 0), number);
}

bool is_chain_of(TokenKind op, const Node& node) {
  return node.is(Kind::chain) && std::ranges::all_of(node.all_but_first(), [&](const Node& operation) {
           return operation.starts_with(op);
         });
}

Operand evaluate_by_branches(Translation& t, const Node& node) {
  const ir::VariableId result = t.out.new_variable(ir::Type::i32);
  const BlockId if_true = t.out.new_block();
  const BlockId after = t.out.new_block();
  t.out.set(result, t.out.number(0));
  branch_on(t, node, if_true, after);
  t.out.start(if_true);
  t.out.set(result, t.out.number(1));
  t.out.start(after);
  return truth(t, t.out.get(result));
}

Operand evaluate_chain(Translation& t, const Node& node) {
  if (is_chain_of(TokenKind::kw_and, node) || is_chain_of(TokenKind::kw_or, node))
    return evaluate_by_branches(t, node);
  Operand left = evaluate(t, node[0]);
  for (const Node& operation : node.all_but_first()) {
    if (operation.starts_with(TokenKind::kw_in)) return membership(t, left, operation[0]);
    const Operand right = evaluate(t, operation[0]);
    t.out.move_to(operation);
    left = apply(t, operation, left, right);
  }
  return left;
}

}  // namespace

Operand evaluate(Translation& t, const Node& node) {
  t.out.move_to(node);
  switch (node.kind) {
    case Kind::name:
    case Kind::designator: return evaluate_designator(t, node);
    case Kind::nil: return {t.types.nil, t.out.word(0)};
    case Kind::parenthesised: return evaluate(t, node[0]);
    case Kind::set: return construct_set(t, node);
    case Kind::negation:
      return truth(t, t.out.with(Op::eq, evaluate_as(t, t.types.boolean, node[0]).value, 0));
    case Kind::signed_term:
    case Kind::signed_factor: return with_sign(t, node);
    case Kind::chain: return evaluate_chain(t, node);
    case Kind::formatted: fail(node[1], "only 'write', 'writeln' and 'str' take a width");
    default: return operand_of(t, constant_of(t, node));
  }
}

Operand evaluate_as(Translation& t, const Type* type, const Node& node) {
  Operand operand = evaluate(t, node);
  if (operand.type->host != type)
    fail(node, "expected {}, not {}", type->description(), operand.type->description());
  return operand;
}

Operand evaluate_ordinal(Translation& t, const Node& node) {
  Operand operand = evaluate(t, node);
  if (!operand.type->is(Type::ordinal))
    fail(node, "expected an ordinal value, not {}", operand.type->description());
  return operand;
}

Operand evaluate_number(Translation& t, const Node& node) {
  Operand operand = evaluate(t, node);
  if (!t.types.is_number(operand.type)) fail(node, "expected a number, not {}", operand.type->description());
  return operand;
}

void branch_on(Translation& t, const Node& condition, BlockId if_true, BlockId if_false) {
  if (condition.is(Kind::parenthesised)) return branch_on(t, condition[0], if_true, if_false);
  // NOLINTNEXTLINE(readability-suspicious-call-argument)
  if (condition.is(Kind::negation)) return branch_on(t, condition[0], if_false, if_true);
  const bool needs_all = is_chain_of(TokenKind::kw_and, condition);
  if (!needs_all && !is_chain_of(TokenKind::kw_or, condition))
    return t.out.branch(evaluate_as(t, t.types.boolean, condition).value, if_true, if_false);

  for (const Node& part : condition.all_but_last()) {
    const BlockId next = t.out.new_block();
    branch_on(t, part.is(Kind::operation) ? part[0] : part, needs_all ? next : if_true,
              needs_all ? if_false : next);
    t.out.start(next);
  }
  branch_on(t, condition.last()[0], if_true, if_false);
}

}  // namespace tessera::pascal
