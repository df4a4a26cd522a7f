#include "codegen/select/coverage.hpp"

namespace tessera::codegen {

using ir::Op;
using ir::Type;

UncoveredOperator::UncoveredOperator(ir::TypedOperator op)
    : InputError("this target has no rule for " + op.spelling()), op(op) {}

bool reads_sign(Op op) {
  switch (op) {
    case Op::div:
    case Op::rem:
    case Op::sar:
    case Op::lt:
    case Op::le:
    case Op::gt:
    case Op::ge:
    case Op::add_overflows:
    case Op::sub_overflows:
    case Op::mul_overflows:
    case Op::itof: return true;
    default: return false;
  }
}

bool Coverage::is_free(ir::TypedOperator op) {
  Answer& answer = free_answers_[op.terminal()];
  if (answer != Answer::unknown) return answer == Answer::yes;
  answer = Answer::no;
  if (!target_.holds(op.source) || !probe(op)) return false;
  const std::uint16_t number = labelling_.production(last_root_, target_.class_of(op.type).nonterminal);
  if (target_.productions[number].is_silent) answer = Answer::yes;
  return answer == Answer::yes;
}

bool Coverage::covers_constant(Type type, std::int64_t bits) {
  return derives({.terminal = ir::terminal(Op::constant, type), .type = type, .value = bits});
}

bool Coverage::covers_constant_shifts(Op op, Type type) {
  Answer& answer = shift_answers_[ir::terminal(op, type)];
  for (unsigned count = 1; answer == Answer::unknown; ++count) {
    const std::uint32_t constant =
        add({.terminal = ir::terminal(Op::constant, type), .type = type, .value = count});
    if (!derives({ir::terminal(op, type), type, type, {any_value(type), constant}})) {
      answer = Answer::no;
    } else if (count == bit_width(type) - 1) {
      answer = Answer::yes;
    }
  }
  return answer == Answer::yes;
}

bool Coverage::probe(ir::TypedOperator op) {
  TreeNode root{.terminal = op.terminal(), .type = op.result()};
  for (unsigned position = 0; position < info(op.op).operand_count; ++position) {
    const Type type = op.operand(position, target_.info.layout.pointer);
    if (type != Type::none) {
      root.kids[position] = any_value(type);
      continue;
    }
    const Type compared = target_.info.layout.c_int;
    root.kids[position] = add(
        {ir::terminal(Op::ne, compared), Type::i32, compared, {any_value(compared), any_value(compared)}});
  }
  return derives(root);
}

std::uint32_t Coverage::add(const TreeNode& node) {
  nodes_.push_back(node);
  return nodes_.size() - 1;
}

std::uint32_t Coverage::any_value(Type type) {
  // Distinct values keep rules that need equal subtrees out of it.
  const std::int64_t distinct = nodes_.size();
  if (!target_.holds(type) || target_.class_of(type).storage != Storage::stack) {
    return add({.terminal = ir::terminal(Op::reg, type), .value = distinct});
  }
  const std::uint32_t slot =
      add({.terminal = ir::terminal(Op::slot, target_.info.layout.pointer), .value = distinct});
  return add({.terminal = ir::terminal(Op::load, type), .kids = {slot}});
}

bool Coverage::derives(const TreeNode& root) {
  const std::uint32_t at = last_root_ = add(root);
  labelling_.label(nodes_);
  nodes_.resize(1);
  if (root.type == Type::none) return labelling_.production(at, statement_nonterminal) != no_production;
  return target_.holds(root.type) &&
         labelling_.production(at, target_.class_of(root.type).nonterminal) != no_production;
}

}  // namespace tessera::codegen
