#pragma once

#include "codegen/forest.hpp"
#include "ir/production.hpp"

namespace tessera::codegen {

/// Lets a tool watch the back end at work on each function.
class Observer {
 public:
  virtual ~Observer() = default;

  /// The function's trees, before any is covered.
  virtual void on_trees(const Forest&) {}
  /// For each production of each cover, those of spills and frames included. A register in a tree needs none.
  virtual void on_production(const ir::Production&) {}
  /// After the instructions of each root of the forest that `on_trees` gave.
  virtual void on_root(const Root&, const MachineFunction&) {}
  /// With its registers and its frame, before the peephole pass.
  virtual void on_finished(const MachineFunction&) {}
  /// For each use of a peephole rule.
  virtual void on_peephole(unsigned /*rule*/) {}
};

}  // namespace tessera::codegen
