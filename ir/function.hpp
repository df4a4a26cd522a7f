// A function is one array of nodes, which run in the order in which they stand. Each block is a run of that
// array: its parameters, other nodes, and one terminator. A value stands before its users and dominates them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ir/evaluate.hpp"
#include "ir/operators.hpp"
#include "support/id_vector.hpp"

namespace tessera::ir {

enum class Value : std::uint32_t { none = UINT32_MAX };
enum class BlockId : std::uint32_t { none = UINT32_MAX };
enum class VariableId : std::uint32_t { none = UINT32_MAX };
enum class SlotId : std::uint32_t { none = UINT32_MAX };
enum class SymbolId : std::uint32_t { none = UINT32_MAX };
enum class AggregateId : std::uint32_t { none = UINT32_MAX };
enum class SignatureId : std::uint32_t { none = UINT32_MAX };

/// How a node touches memory.
struct Access {
  bool is_volatile : 1 = false;
  bool is_unaligned : 1 = false;  ///< A load or a store below its type's alignment.
  bool is_tail_call : 1 = false;  ///< A call that only `ret` follows, and that needs nothing of the frame.
  std::uint8_t log_alignment : 5 = 0;  ///< Of `copy_memory`, `zero_memory` and `allocate`.

  std::uint64_t alignment() const { return std::uint64_t{1} << log_alignment; }
  bool operator==(const Access&) const = default;
};

/// `in` starts with the operands. The accessors read what the rest of it holds; what is unused is 0.
struct Node {
  Op op;
  Type type = Type::none;    ///< Of the result.
  Type source = Type::none;  ///< Of the operand of a conversion, a comparison, a `store` or a `set`.
  Access access{};
  std::array<std::uint32_t, 3> in{};

  Value operand(unsigned position) const { return static_cast<Value>(in[position]); }

  /// Of a `const` of up to 64 bits. A wider one has the index of its `Function::wide_constants` here.
  std::int64_t integer() const { return static_cast<std::int64_t>(std::uint64_t{in[2]} << 32 | in[1]); }
  SymbolId symbol() const { return static_cast<SymbolId>(in[1]); }
  SlotId slot() const { return static_cast<SlotId>(in[1]); }
  VariableId variable() const { return static_cast<VariableId>(in[1]); }
  AggregateId aggregate() const { return static_cast<AggregateId>(in[2]); }
  /// Of an `add`: a hint that the signed sum fits. If it does not, a `sext` of it may give the true sum.
  bool is_exact() const { return op == Op::add && in[2] != 0; }
  BlockId jump_target() const { return static_cast<BlockId>(in[0]); }
  BlockId if_true() const { return static_cast<BlockId>(in[1]); }
  BlockId if_false() const { return static_cast<BlockId>(in[2]); }
  /// Where the list of a `call`, `jump` or `ret` is in `Function::lists`, or a `switch`'s in `cases`.
  std::uint32_t list_start() const { return in[1]; }
  std::uint32_t list_size() const { return in[2]; }

  /// The T of the operator table.
  Type operator_type() const {
    if (is_typed_by_operand(op)) return source;
    return op == Op::call ? Type::none : type;
  }

  bool operator==(const Node&) const = default;
};
static_assert(sizeof(Node) == 16);

constexpr Node constant_node(Type type, std::uint64_t bits) {
  return {.op = Op::constant,
          .type = type,
          .in = {0, static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32)}};
}

struct Block {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  /// Set if the block's address is taken; every `jump_indirect` of the function may then lead here.
  SymbolId symbol = SymbolId::none;
  /// The optimiser's guess of how often it runs in one call; 0 if there is none.
  float frequency = 0;
};

/// Memory that lasts as long as one call of the function.
struct Slot {
  std::uint64_t size;
  std::uint32_t alignment;
};

inline constexpr Slot landing_room{256, 8};

/// The values from `low` to `high`, sign-extended like constants.
struct Case {
  std::int64_t low;
  std::int64_t high;
  BlockId target;
};

struct Position {
  std::uint32_t file = 0;  ///< In `Module::source_files`.
  std::uint32_t line = 0;  ///< 0 if unknown.
  std::uint32_t column = 0;

  bool operator==(const Position&) const = default;
};

/// The nodes from `first` up to the next mark come from one place in the source.
struct PositionMark {
  Value first;
  Position position;
};

struct Function {
  SymbolId symbol = SymbolId::none;
  SignatureId signature = SignatureId::none;

  IdVector<Value, Node> nodes;
  IdVector<BlockId, Block> blocks;
  /// The blocks in the order of their nodes. The first is the entry: its parameters are the function's, and
  /// nothing jumps to it. A block that is not listed has no nodes and is no target. Only a `jump` can lead to
  /// a block with parameters.
  std::vector<BlockId> order;

  IdVector<VariableId, Type> variables;
  IdVector<SlotId, Slot> slots;
  /// A call's list holds its arguments and then, if the result is an aggregate, the address to put it at.
  /// The call's signature stands just before the list.
  std::vector<Value> lists;
  /// A switch's cases are sorted and disjoint. Its default stands just before them.
  std::vector<Case> cases;
  std::vector<Bits> wide_constants;
  std::vector<PositionMark> positions;

  std::span<const Value> list(const Node& node) const {
    return {lists.data() + node.list_start(), node.list_size()};
  }
  SignatureId signature_of(const Node& call) const {
    return static_cast<SignatureId>(lists[call.list_start() - 1]);
  }
  std::span<const Case> cases_of(const Node& multiway) const {
    return {cases.data() + multiway.list_start(), multiway.list_size()};
  }
  BlockId default_of(const Node& multiway) const { return cases[multiway.list_start() - 1].target; }

  Bits bits_of(const Node& constant) const {
    if (bit_width(constant.type) > 64) return wide_constants[constant.integer()];
    return {static_cast<std::uint64_t>(constant.integer())};
  }

  const Node& terminator(BlockId block) const { return nodes[static_cast<Value>(blocks[block].end - 1)]; }

  template <class Visit>
  void for_each_operand(const Node& node, Visit visit) const {
    for (unsigned position = 0; position < info(node.op).operand_count; ++position) {
      visit(node.operand(position));
    }
    if (has(node.op, has_list)) {
      for (const Value value : list(node)) visit(value);
    }
  }

  /// The blocks that a terminator names, with repeats. A `jump_indirect` names none.
  template <class Visit>
  void for_each_target(const Node& node, Visit visit) const {
    if (node.op == Op::jump) {
      visit(node.jump_target());
    } else if (node.op == Op::branch) {
      visit(node.if_true());
      visit(node.if_false());
    } else if (node.op == Op::multiway) {
      visit(default_of(node));
      for (const Case& item : cases_of(node)) visit(item.target);
    }
  }
};

}  // namespace tessera::ir
