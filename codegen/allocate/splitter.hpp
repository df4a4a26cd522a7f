#pragma once

#include "codegen/allocate/live_range.hpp"

namespace tessera::codegen {

/// Plans to keep a value in a register where that is free, and in the frame in between.
///
/// The value is held at the start of some blocks. Each predecessor of those loads it before it leaves, if it
/// must, so no edge needs a block of its own. The frame is kept up to date in one of two ways.
class Splitter {
 public:
  enum class Storing {
    eagerly,  ///< After each definition. The value is then held only where it is likely to be used.
    lazily,   ///< When it loses the register. It is then held wherever it can be.
  };

  Splitter(MachineFunction& function, Lifetimes& lifetimes, Pressure& pressure, LiveRange& range)
      : function_(function), lifetimes_(lifetimes), pressure_(pressure), range_(range) {}

  /// For the value that `range` was last found for. Returns how often its loads and stores would run.
  float plan(Reg value, Reg reg, Storing storing);
  /// Carries out the last plan.
  void commit();

 private:
  using Part = LiveRange::Part;

  struct Border {
    bool is_held_in = false;
    bool is_wanted_out = false;  ///< By some successor, in the register.
    bool is_stored_out = false;  ///< Some successor expects it in the frame.
    float odds_of_use = 0;
    float wanted_odds = 0;
  };

  struct Stretch {
    std::uint32_t block;
    Point first;
    Point end;
  };

  /// Within one block.
  struct Walk {
    const Part& part;
    Point cursor;  ///< The first point that no stretch covers yet.
    bool is_held;
    bool is_dirty;
    Transfer last_chance;  ///< The store that keeps a dirty value.
  };

  void choose_borders();
  void estimate_use();
  void equalise_empty_blocks();
  void walk(const Part& part, const Border& border);
  std::uint32_t visit_instruction(Walk& walk, std::uint32_t first, const Border& border);
  bool extend(Walk& walk, Point end);
  void release(Walk& walk);
  void add_transfer(const Part& part, std::uint32_t instruction, Transfer::When when);
  bool is_free(const Part& part, Point first, Point end) const;
  bool is_empty(std::uint32_t block) const {
    return function_.blocks[block].first == function_.blocks[block].end;
  }
  std::uint32_t first_exit(std::uint32_t block) const;

  MachineFunction& function_;
  Lifetimes& lifetimes_;
  Pressure& pressure_;
  LiveRange& range_;

  Reg value_ = Reg::none;
  Reg reg_ = Reg::none;
  Storing storing_ = Storing::eagerly;
  float cost_ = 0;
  std::vector<Border> borders_;
  std::vector<std::uint32_t> by_block_;
  std::vector<Stretch> stretches_;
  std::vector<std::uint32_t> whole_blocks_;
  std::vector<std::uint32_t> held_occurrences_;
  std::vector<Transfer> transfers_;
};

}  // namespace tessera::codegen
