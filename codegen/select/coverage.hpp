#pragma once

#include "codegen/target.hpp"
#include "support/errors.hpp"

namespace tessera::codegen {

/// Neither a rule nor a fallback computes the operator.
struct UncoveredOperator : InputError {
  explicit UncoveredOperator(ir::TypedOperator op);

  ir::TypedOperator op;
};

/// Whether narrow operands of `op` must be sign-extended, and not zero-extended, to give the same result.
bool reads_sign(ir::Op op);

constexpr bool is_shift(ir::Op op) {
  return op == ir::Op::shl || op == ir::Op::shr || op == ir::Op::sar;
}

/// Asks a target's matcher what its description can do without help.
class Coverage {
 public:
  explicit Coverage(const Target& target) : target_(target), labelling_(target.matcher) {}

  /// Whether the operator can be computed from any operands.
  bool covers(ir::TypedOperator op) {
    Answer& answer = answers_[op.terminal()];
    if (answer == Answer::unknown) answer = probe(op) ? Answer::yes : Answer::no;
    return answer == Answer::yes;
  }

  bool covers_thread_local_data() {
    return covers({ir::Op::thread_symbol, target_.info.layout.pointer, ir::Type::none});
  }

  /// Whether a conversion needs no instruction.
  bool is_free(ir::TypedOperator op);
  bool covers_constant(ir::Type type, std::int64_t bits);
  /// Whether any value can be shifted by each constant from 1 to below its width.
  bool covers_constant_shifts(ir::Op op, ir::Type type);

 private:
  enum class Answer : std::uint8_t { unknown, yes, no };

  bool probe(ir::TypedOperator op);
  std::uint32_t add(const TreeNode& node);
  std::uint32_t any_value(ir::Type type);
  bool derives(const TreeNode& root);

  const Target& target_;
  Labelling labelling_;
  std::vector<TreeNode> nodes_{1};
  std::uint32_t last_root_ = 0;
  std::array<Answer, ir::terminal_count> answers_{};
  std::array<Answer, ir::terminal_count> shift_answers_{};
  std::array<Answer, ir::terminal_count> free_answers_{};
};

}  // namespace tessera::codegen
