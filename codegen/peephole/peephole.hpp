#pragma once

#include "codegen/emit/encoder.hpp"
#include "codegen/emit/printer.hpp"
#include "codegen/observer.hpp"
#include "codegen/peephole/jumps.hpp"

namespace tessera::codegen {

/// Improves a function's finished instructions. It runs last, since it lets flags and upper bits live from
/// one instruction to the next.
class Peephole {
 public:
  Peephole(const Target& target, const ir::Module& module, MachineFunction& function, Observer* observer)
      : target_(target), function_(function), observer_(observer), printer_(target, module, text_) {}

  /// `has_volatile` rules out whatever would change a load or a store.
  void run(bool has_volatile, bool aligns_loops);

 private:
  /// An instruction that control must have passed on its way to the one at hand.
  struct Passed {
    Instruction instruction;
    ir::RuleTraits::Kind kind;
    ir::PeepholeMask rules;  ///< Those in which it can be the earlier step.
    RegMask named;
    RegMask written;
  };

  void add(const Instruction& instruction, std::size_t block);
  bool improve(const Passed& later, std::size_t block);
  bool apply(unsigned rule, const Passed& earlier, Passed later);
  bool repeats_copy(const Instruction& earlier, const Instruction& later) const;
  ir::PeepholeMask rules_with(const Instruction& instruction, unsigned step) const;
  /// Nothing if the guard of the instruction's rule fails; else whether it has any code.
  std::optional<bool> try_out(const Instruction& instruction);
  void append(const Passed& passed);

  const Target& target_;
  MachineFunction& function_;
  Observer* observer_;
  Jumps jumps_{target_, function_};
  Encoder encoder_{target_};
  std::string text_;
  Printer printer_;

  ir::PeepholeMask allowed_ = 0;
  std::array<ir::PeepholeMask, 2> with_inner_step_{};
  std::vector<Instruction> input_;
  std::vector<Passed> passed_;
};

}  // namespace tessera::codegen
