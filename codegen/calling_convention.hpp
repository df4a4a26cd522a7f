#pragma once

#include <span>

#include "codegen/forest.hpp"
#include "ir/module.hpp"

namespace tessera::codegen {

/// A target's way of passing values, written as trees in the forest that it was made for. One object serves
/// the functions of a module in turn.
///
/// The trees that it is given are not yet evaluated. Evaluating one may need any register, so it must `hold`
/// them before it fills the machine's registers. The trees that it returns are evaluated at once, in order.
///
/// It sees only types that a class holds. A scalar that is split comes as its words in the order of memory,
/// and the first has, as its `Passed::aggregate`, one whose only member is the whole scalar.
class CallingConvention {
 public:
  virtual ~CallingConvention() = default;

  /// The registers that a call leaves unchanged.
  virtual RegMask preserved_registers() const = 0;

  /// Begins a function, and gives the value of each parameter.
  virtual void enter(const ir::Signature& signature, std::span<Tree> parameters) = 0;
  virtual void leave(const ir::Signature& signature, std::span<const Tree> results) = 0;
  /// For an aggregate result, its destination follows the arguments and `results` is empty.
  virtual void call(const ir::Signature& signature, Tree callee, std::span<const Tree> arguments,
                    std::span<Tree> results) = 0;

  /// Leaves the function by a jump to `callee`, if the convention allows that for this signature.
  virtual bool tail_call(const ir::Signature&, Tree /*callee*/, std::span<const Tree> /*arguments*/) {
    return false;
  }

  /// `list` is the address of a `va_list`, already held.
  virtual void start_variadic(Tree list) = 0;
  virtual Tree next_variadic(Tree list, ir::Type type) = 0;
  virtual void next_variadic(Tree list, ir::AggregateId aggregate, Tree destination) = 0;
};

}  // namespace tessera::codegen
