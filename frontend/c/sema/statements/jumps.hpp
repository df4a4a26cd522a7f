#pragma once

#include "frontend/c/sema/analyser.hpp"

namespace tessera::c {

/// Labels, the jumps to them, and the regions that a jump may leave but not enter: the scope of a variably
/// modified type or of a variable with a `cleanup`, and a statement expression.
class Jumps : public Analyser {
 public:
  explicit Jumps(SharedState& shared)
      : Analyser(shared), by_name_(shared.program.names.size()), regions_(1) {}

  /// A label at the current point that has no name.
  LabelId new_label() { return tree_.labels.add({.region = region_}); }
  void declare_local_label(const Token& name);
  LabelId define_label(const Token& name);
  LabelId use_label(const Token& name);
  ExprId label_address(const Token& name);
  /// Has the `stmt::Goto` checked, and told what to end, when the function ends.
  void record(StmtId jump) { gotos_.push_back({jump, region_}); }

  RegionId region() const { return region_; }
  /// Lasts to the end of the current scope. With no name, it is a statement expression.
  void enter_region(Name name, LocalId saved_stack, StmtId cleanup = StmtId::none);
  /// Ends the regions of the current scope, and gives what must run there, or none.
  StmtId leave_regions();
  /// What must run before a `return`, or none.
  StmtId leave_function() { return exit_between(region_, RegionId::none, false); }
  /// Reports a jump from one region to another, unless it only leaves regions.
  void check_entry(RegionId from, RegionId to, Location location) const;

  /// `first_label` is the function's first.
  void finish_function(std::size_t first_label);

 private:
  struct Region {
    RegionId parent = RegionId::none;
    std::size_t scope_depth = 0;
    Name name = no_name;
    LocalId saved_stack = LocalId::none;
    unsigned earlier_alloca_count = 0;
    StmtId cleanup = StmtId::none;
  };

  struct PendingGoto {
    StmtId jump;
    RegionId from;
  };

  LabelId find(Name name);
  StmtId exit_between(RegionId from, RegionId to, bool frees_stack = true);

  IdVector<Name, LabelId> by_name_;
  IdVector<RegionId, Region> regions_;  ///< A region comes after those around it.
  RegionId region_ = RegionId::none;
  std::vector<PendingGoto> gotos_;
};

}  // namespace tessera::c
