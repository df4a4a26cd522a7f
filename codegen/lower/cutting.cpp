#include "codegen/lower/cutting.hpp"

#include <algorithm>

namespace tessera::codegen {
namespace {

using ir::Op;
using ir::Value;

constexpr std::uint32_t never = UINT32_MAX;
/// Enough for base + (index << scale) + offset.
constexpr std::uint8_t address_depth_limit = 3;
constexpr std::uint8_t not_an_address = UINT8_MAX;

}  // namespace

void Cutting::analyse(const ir::Function& function, std::span<const ir::BlockId> blocks) {
  function_ = &function;
  entry_end_ = function.blocks[blocks[0]].end;
  uses_.assign(function.nodes.size(), {});
  next_write_ = never;
  next_set_.assign(function.variables.size(), never);
  next_access_.assign(function.variables.size(), never);

  // Users stand after their operands, so going backward each node has met all its users.
  for (auto id = blocks.rbegin(); id != blocks.rend(); ++id) {
    const ir::Block& block = function.blocks[*id];
    for (std::uint32_t at = block.end; at-- > block.first;) visit(at, block.end);
  }
}

void Cutting::visit(std::uint32_t at, std::uint32_t block_end) {
  const ir::Node& node = function_->nodes[Value{at}];
  Uses& uses = uses_[Value{at}];
  uses.placement = place(node, uses, block_end);
  if (uses.placement == Placement::unused) return;

  if (has(node.op, ir::writes)) next_write_ = at;
  if (node.op == Op::set) next_set_[node.variable()] = at;
  if (node.op == Op::set || node.op == Op::get) next_access_[node.variable()] = at;
  if (node.op == Op::parameter || node.op == Op::call) find_home(at, uses);

  const bool is_joined = uses.placement == Placement::joined;
  const std::uint32_t root = is_joined ? uses.last_root : at;
  const std::uint8_t count = is_joined ? uses.count : 1;
  const bool accesses_memory = node.op == Op::load || node.op == Op::store;
  const bool tests = node.op == Op::branch || node.op == Op::select;
  const std::uint8_t depth =
      is_joined && is_address_part(node, uses) ? uses.address_depth + 1 : not_an_address;
  bool is_first = true;
  function_->for_each_operand(node, [&](Value value) {
    Uses& operand = uses_[value];
    operand.count = std::min(operand.count + count, 2);
    operand.last_root = std::max(operand.last_root, root);
    operand.address_depth =
        std::max<std::uint8_t>(operand.address_depth, is_first && accesses_memory ? 1 : depth);
    operand.is_more_than_condition |= !(is_first && tests);
    is_first = false;
  });
}

Placement Cutting::place(const ir::Node& node, const Uses& uses, std::uint32_t block_end) const {
  if (has(node.op, ir::effect) || node.access.is_volatile) return Placement::held;
  if (uses.count == 0) return Placement::unused;

  const auto joined_if = [&](bool allowed) {
    return allowed && uses.last_root < block_end ? Placement::joined : Placement::held;
  };
  switch (node.op) {
    case Op::constant:
    case Op::symbol:
    case Op::slot: return Placement::joined;
    case Op::parameter:
    case Op::result: return Placement::held;
    case Op::get: return joined_if(uses.last_root <= next_set_[node.variable()]);
    case Op::load: return joined_if(uses.count == 1 && uses.last_root <= next_write_);
    default:
      return joined_if(uses.count == 1 || is_address_part(node, uses) ||
                       (is_comparison(node.op) && !uses.is_more_than_condition));
  }
}

bool Cutting::is_address_part(const ir::Node& node, const Uses& uses) const {
  if (uses.address_depth > address_depth_limit) return false;
  if (node.op == Op::add) return true;
  return node.op == Op::shl && uses.address_depth > 1 && function_->nodes[node.operand(1)].op == Op::constant;
}

void Cutting::find_home(std::uint32_t at, Uses& uses) const {
  if (uses.count != 1) return;
  const ir::Node& user = function_->nodes[Value{uses.last_root}];
  if (user.op != Op::set || user.operand(0) != Value{at}) return;

  const bool is_safe = function_->nodes[Value{at}].op == Op::call
                           ? uses.last_root == at + 1
                           : uses.last_root < entry_end_ && next_access_[user.variable()] == uses.last_root;
  if (is_safe) uses.home = user.variable();
}

}  // namespace tessera::codegen
