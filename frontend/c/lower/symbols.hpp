#pragma once

#include "frontend/c/tree/program.hpp"
#include "ir/module.hpp"
#include "support/diagnostics.hpp"

namespace tessera::c {

/// Gives globals their IR symbols, on demand: what nothing asks for stays out of the module.
class Symbols {
 public:
  Symbols(const Program& program, ir::Module& module, Diagnostics& diagnostics)
      : program_(program), module_(module), diagnostics_(diagnostics) {}

  ir::SymbolId of(GlobalId id) {
    const bool is_known = index(id) < by_global_.size() && by_global_[id] != ir::SymbolId::none;
    return is_known ? by_global_[id] : create(id);
  }
  /// Like `of`, for the one place that defines the symbol.
  ir::SymbolId define(GlobalId id);

  /// The globals that have symbols, in the order of their first use. It grows with each new one.
  const std::vector<GlobalId>& used() const { return used_; }
  /// Settles each symbol's linkage, which any declaration up to the end of the unit may change.
  void finish();

 private:
  ir::SymbolId create(GlobalId id);

  const Program& program_;
  ir::Module& module_;
  Diagnostics& diagnostics_;
  IdVector<GlobalId, ir::SymbolId> by_global_;
  /// Assembler names and built-in functions let several globals share a symbol.
  IdVector<Name, ir::SymbolId> by_name_;
  IdVector<ir::SymbolId, GlobalId> definers_;
  std::vector<GlobalId> used_;
};

}  // namespace tessera::c
