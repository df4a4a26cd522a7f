// The selector covers trees within one block. So what costs nothing inside a tree is copied to the blocks
// that use it, and what costs an instruction each time is given a register for the length of a loop.
#include <algorithm>
#include <map>

#include "opt/loops/preheaders.hpp"
#include "opt/passes.hpp"

namespace tessera::opt {
namespace {

class Sinker {
 public:
  Sinker(Graph& graph, const Context& context)
      : graph_(graph),
        context_(context),
        prepared_(graph),
        loops_(prepared_.loops),
        homes_(prepared_.homes),
        profile_(graph, prepared_.flow, loops_) {}

  void run() {
    move_to_rarer_blocks();
    for (const BlockId block : prepared_.flow.order()) {
      copy_free_operands(block);
      delay_increments(block);
    }
    for (const Loop& loop : loops_.all()) {
      if (loop.is_innermost && context_.options.has_registers && context_.options.level != Level::small)
        hold_constants(loop);
    }
  }

 private:
  bool is_offset(Value value) const {
    return graph_.is(value, Op::add) && graph_.is(graph_.operand(value, 1), Op::constant);
  }

  /// Going backward, a value has met all its users, in the blocks where they end up.
  void move_to_rarer_blocks() {
    constexpr BlockId several = Graph::entry;
    IdVector<Value, BlockId> users(graph_.value_count(), BlockId::none);
    IdVector<BlockId, Values> arrivals(graph_.blocks.size());
    const auto note = [&](Value value, BlockId block) {
      users[value] = users[value] == BlockId::none || users[value] == block ? block : several;
    };
    for (const BlockId block : prepared_.flow.order()) {
      for (const Edge& edge : graph_[block].edges) {
        for (const Value argument : edge.arguments) note(argument, block);
      }
    }
    for (std::size_t rank = prepared_.flow.order().size(); rank-- > 0;) {
      const BlockId block = prepared_.flow.order()[rank];
      Values& code = graph_[block].code;
      const auto moves = [&](Value value) {
        const BlockId user = users[value];
        if (is_pure(graph_[value].op) && user != BlockId::none && user != several &&
            !graph_[user].is_dispatch && loops_.around(user) == loops_.around(block) &&
            profile_.frequencies[user] < 0.8F * profile_.frequencies[block]) {
          arrivals[homes_[value] = user].push_back(value);
        }
        graph_.source.for_each_operand(graph_[value], [&](Value operand) { note(operand, homes_[value]); });
        return homes_[value] != block;
      };
      code.erase(code.begin(), std::remove_if(code.rbegin(), code.rend(), moves).base());
    }
    for (const BlockId block : prepared_.flow.order())
      graph_[block].code.insert(graph_[block].code.begin(), arrivals[block].rbegin(), arrivals[block].rend());
  }

  bool is_free(const Node& node) const {
    return node.op == Op::trunc && context_.options.is_free({node.op, node.type, node.source});
  }

  Value copy_here(Value value) {
    const Value copy = graph_.clone(value);
    graph_.change_operands(
        copy, [&](Value operand) { return is_free(graph_[operand]) ? copy_here(operand) : operand; });
    return code_.emplace_back(copy);
  }

  void copy_free_operands(BlockId block) {
    code_.clear();
    for (const Value value : graph_[block].code) {
      const Op op = graph_[value].op;
      for (unsigned position = 0; position < info(op).operand_count; ++position) {
        const Value operand = graph_.operand(value, position);
        const bool is_tested = (op == Op::branch || op == Op::select) && is_comparison(graph_[operand].op);
        const bool is_address =
            (op == Op::load || op == Op::store) && is_offset(operand) && !is_carried(operand);
        const bool is_place = is_offset(operand) && is_floating(graph_[graph_.operand(operand, 0)].op);
        if (is_place || is_free(graph_[operand]) ||
            (position == 0 &&
             (is_address || (is_tested && index(operand) < homes_.size() && homes_[operand] != block)))) {
          const Value copy = copy_here(operand);
          graph_[value].in[position] = index(copy);
        }
      }
      code_.push_back(value);
    }
    graph_[block].code.assign(code_.begin(), code_.end());
  }

  /// Whether it is the next value of a parameter, which would otherwise live on beside it.
  bool is_carried(Value value) {
    if (is_argument_.empty()) {
      is_argument_.resize(homes_.size());
      for (const Block& block : graph_.blocks) {
        for (const Edge& edge : block.edges) {
          for (const Value argument : edge.arguments) is_argument_[argument] = 1;
        }
      }
    }
    return index(value) < is_argument_.size() && is_argument_[value] != 0;
  }

  /// Once the old value is not needed any more, the new one can take its register.
  void delay_increments(BlockId block) {
    constexpr std::size_t waiting_limit = 16;
    Values waiting;
    code_.clear();
    const auto release = [&](Value operand) {
      if (std::erase(waiting, operand) > 0) code_.push_back(operand);
    };
    for (const Value value : graph_[block].code) {
      graph_.source.for_each_operand(graph_[value], release);
      if (is_offset(value) && is_carried(value) && waiting.size() < waiting_limit) {
        waiting.push_back(value);
        continue;
      }
      if (value == graph_[block].code.back() || graph_[value].access.is_tail_call)
        std::ranges::copy(std::exchange(waiting, {}), std::back_inserter(code_));
      code_.push_back(value);
    }
    graph_[block].code.assign(code_.begin(), code_.end());
  }

  bool needs_instruction(Value operand, const Node& user) const {
    const Node& node = graph_[operand];
    if (node.op == Op::symbol) return user.op == Op::add && !graph_.is(user.operand(1), Op::constant);
    return node.op == Op::constant &&
           (is_float(node.type) ? bit_width(node.type) <= 64 : !fits_signed(node.integer(), 32));
  }

  /// A `copy` stands for the register, until `leave_ssa` makes it a variable.
  void hold_constants(const Loop& loop) {
    const BlockId preheader = prepared_.preheader(loop);
    const auto is_hot = [&](BlockId block) {
      return profile_.frequencies[block] > 1.5F * profile_.frequencies[preheader];
    };
    const auto calls = [&](BlockId block) {
      return is_hot(block) &&
             std::ranges::any_of(graph_[block].code, [&](Value value) { return graph_.is(value, Op::call); });
    };
    if (preheader == BlockId::none || std::ranges::any_of(loops_.blocks_of(loop), calls)) return;
    std::map<Value, Value> held;
    for (const BlockId block : loops_.blocks_of(loop)) {
      for (const Value value :
           is_hot(block) ? std::span<const Value>(graph_[block].code) : std::span<const Value>()) {
        graph_.change_operands(value, [&, user = graph_[value]](Value operand) {
          if (!needs_instruction(operand, user)) return operand;
          const auto [entry, is_new] = held.try_emplace(operand);
          if (is_new)
            graph_.insert_at_end(
                preheader, entry->second = graph_.add(
                               {.op = Op::copy, .type = graph_.type_of(operand), .in = {index(operand)}}));
          return entry->second;
        });
      }
    }
  }

  Graph& graph_;
  const Context& context_;
  PreparedLoops prepared_;
  const Loops& loops_;
  IdVector<Value, BlockId>& homes_;
  Profile profile_;
  IdVector<Value, std::uint8_t> is_argument_;
  Values code_;
};

}  // namespace

bool sink_values(Graph& graph, Context& context) {
  Sinker(graph, context).run();
  return false;
}

}  // namespace tessera::opt
