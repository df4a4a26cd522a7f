#pragma once

#include "codegen/frame.hpp"
#include "codegen/select/selector.hpp"

namespace tessera::codegen {

/// Lays out a function's frame and adds its prologue and epilogues. In an optimised function, the ways that
/// need no frame get none.
class FrameBuilder {
 public:
  FrameBuilder(const Frame& frame, MachineFunction& function, Forest& forest, Selector& selector)
      : frame_(frame), function_(function), forest_(forest), selector_(selector) {}

  void run();

 private:
  /// Of a block.
  enum class State : std::uint8_t { frameless, opens_frame, framed };

  void add_block(const MachineBlock& block, State state);
  /// False if the frame must be there from the start.
  bool find_late_openings();
  bool needs_frame(const MachineBlock& block, RegMask own) const;
  void spread(std::vector<std::uint32_t> open);

  const Frame& frame_;
  MachineFunction& function_;
  Forest& forest_;
  Selector& selector_;
  std::vector<Instruction> body_;
  std::vector<Instruction> prologue_;
  std::vector<Instruction> epilogue_;
  std::vector<State> states_;
};

}  // namespace tessera::codegen
