#pragma once

#include "frontend/c/lower/memory.hpp"
#include "frontend/c/tree/program.hpp"

namespace tessera::c {

/// The storage of one function's locals, given out on first use, and of its temporary aggregates.
class Frame {
 public:
  Frame(const Program& program, ir::Builder& builder)
      : tree_(program.tree), types_(program.types), builder_(builder) {}

  void begin(const FunctionDefinition& function);

  Storage storage_of(LocalId id);
  /// For a parameter that arrives in memory of its own.
  void place_at(LocalId id, ir::Value address) { home(id).address = address; }
  /// The variable that holds the address of a variable-length array.
  ir::VariableId array_pointer(LocalId id);
  std::uint32_t alignment_of(LocalId id) const;

  /// Memory that lasts until `release_temporaries` is given a count from before this call.
  Storage temporary(Type type);
  std::size_t temporary_count() const { return temporaries_in_use_; }
  void release_temporaries(std::size_t count) { temporaries_in_use_ = count; }

 private:
  struct Home {
    ir::VariableId variable = ir::VariableId::none;
    ir::SlotId slot = ir::SlotId::none;
    ir::Value address = ir::Value::none;
  };

  struct Temporary {
    ir::SlotId id;
    ir::Slot slot;
  };

  Home& home(LocalId id) { return homes_[index(id) - first_local_]; }
  bool needs_memory(const Local& local) const;
  ir::Slot slot_for(Type type, std::uint32_t alignment) const;

  const Tree& tree_;
  const TypeTable& types_;
  ir::Builder& builder_;
  std::size_t first_local_ = 0;
  bool calls_returns_twice_ = false;
  std::vector<Home> homes_;
  std::vector<Temporary> temporaries_;  ///< Those in use come first.
  std::size_t temporaries_in_use_ = 0;
};

}  // namespace tessera::c
