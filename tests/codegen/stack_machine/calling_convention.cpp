// Each argument has a word of the caller's frame. At most one result comes back, on the evaluation stack.
#include "stack_machine.hpp"
#include "support/errors.hpp"

namespace tessera::targets::stack_machine {
namespace {

using namespace codegen;
using ir::Type;

constexpr std::int64_t word_size = 4;

[[noreturn]] void refuse() {
  throw InputError("the stack machine passes only a fixed number of scalars, and returns at most one");
}

void check(const ir::Signature& signature) {
  const bool passes_aggregate =
      std::ranges::count(signature.parameters, ir::Passing::aggregate, &ir::Passed::passing) > 0;
  if (passes_aggregate || signature.returns_aggregate() || signature.results.size() > 1) refuse();
}

class StackConvention final : public CallingConvention {
 public:
  explicit StackConvention(Forest& forest) : forest_(forest) {}

  RegMask preserved_registers() const override { return 0; }

  void enter(const ir::Signature& signature, std::span<Tree> parameters) override {
    check(signature);
    for (std::int64_t position = 0; position < std::ssize(parameters); ++position) {
      const ir::SlotId slot = forest_.frame().slots.add({word_size, word_size, true, position * word_size});
      parameters[position] = forest_.load(signature.parameters[position].type, forest_.slot(slot));
    }
  }

  void leave(const ir::Signature&, std::span<const Tree> results) override {
    if (!results.empty()) forest_.perform(forest_.own(op::give, Type::none, results[0]));
    forest_.ret(0);
  }

  void call(const ir::Signature& signature, Tree callee, std::span<const Tree> arguments,
            std::span<Tree> results) override {
    check(signature);
    std::uint64_t offset = 0;
    for (const Tree argument : arguments) {
      forest_.store(forest_.offset(forest_.own(op::stack_pointer, Type::i32), offset), argument);
      offset += word_size;
    }
    forest_.frame().outgoing_size = std::max(forest_.frame().outgoing_size, offset);
    forest_.call(callee, 0);
    if (!results.empty()) results[0] = forest_.own(op::taken, signature.results[0].type);
  }

  void start_variadic(Tree) override { refuse(); }
  Tree next_variadic(Tree, Type) override { refuse(); }
  void next_variadic(Tree, ir::AggregateId, Tree) override { refuse(); }

 private:
  Forest& forest_;
};

}  // namespace

std::unique_ptr<codegen::CallingConvention> make_calling_convention(codegen::Forest& forest) {
  return std::make_unique<StackConvention>(forest);
}

}  // namespace tessera::targets::stack_machine
