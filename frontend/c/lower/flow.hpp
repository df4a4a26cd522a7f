#pragma once

#include "frontend/c/tree/program.hpp"
#include "ir/builder.hpp"

namespace tessera::c {

/// The blocks of one function. It knows which of them something leads to, so that dead code can be left out:
/// programs call undefined functions in it.
class Flow {
 public:
  explicit Flow(ir::Builder& builder) : builder_(builder) {}

  void begin(const FunctionDefinition& function) {
    first_label_ = function.begin.labels;
    labels_.assign(function.end.labels - first_label_, ir::BlockId::none);
    states_.clear();
  }

  bool is_reachable() const { return builder_.is_open(); }

  ir::BlockId new_block() {
    const ir::BlockId block = builder_.new_block();
    states_.resize(index(block) + 1, State::unused);
    return block;
  }

  ir::BlockId block_of(LabelId label) {
    ir::BlockId& block = labels_[index(label) - first_label_];
    if (block == ir::BlockId::none) block = new_block();
    return block;
  }

  /// For a block that later code may jump to.
  void start(ir::BlockId block) {
    builder_.start(block);
    states_[block] = State::started;
  }
  bool has_started(ir::BlockId block) const { return states_[block] == State::started; }

  /// For a block that only earlier code jumps to. If none does, it is not needed.
  void join(ir::BlockId block) {
    if (states_[block] == State::awaited) start(block);
  }

  void jump(ir::BlockId target) {
    if (is_reachable()) builder_.jump(await(target));
  }

  void branch(ir::Value condition, ir::BlockId if_true, ir::BlockId if_false) {
    if (const auto known = builder_.integer_of(condition)) return jump(*known != 0 ? if_true : if_false);
    if (is_reachable()) builder_.branch(condition, await(if_true), await(if_false));
  }

  void multiway(ir::Value value, std::span<const ir::Case> cases, ir::BlockId otherwise) {
    if (!is_reachable()) return;
    for (const ir::Case& item : cases) await(item.target);
    builder_.multiway(value, cases, await(otherwise));
  }

 private:
  enum class State : std::uint8_t { unused, awaited, started };

  ir::BlockId await(ir::BlockId block) {
    if (states_[block] == State::unused) states_[block] = State::awaited;
    return block;
  }

  ir::Builder& builder_;
  std::size_t first_label_ = 0;
  std::vector<ir::BlockId> labels_;
  IdVector<ir::BlockId, State> states_;
};

}  // namespace tessera::c
