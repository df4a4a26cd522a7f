#pragma once

#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include "ir/module.hpp"

namespace tessera::codegen {

/// A module's symbols, with the routines, constants and tables that the back end adds to it.
class Symbols {
 public:
  Symbols(ir::Module& module, bool for_shared_library);

  const ir::Module& module() const { return module_; }
  /// Whether the symbol is sure to end up in the same executable or shared library as this module.
  bool is_near(ir::SymbolId symbol) const {
    return index(symbol) >= is_near_.size() || is_near_[index(symbol)];
  }

  bool is_for_shared_library() const { return is_for_shared_library_; }

  /// A function of the C library or of libgcc.
  ir::SymbolId routine(const std::string& name);
  ir::SignatureId signature(const ir::Signature& signature) { return module_.signatures.intern(signature); }
  /// The aggregate whose only member is a scalar of the type.
  ir::AggregateId aggregate_of(ir::Type type);
  ir::SymbolId constant(ir::Type type, ir::Bits bits);
  ir::SymbolId new_label() { return module_.symbols.add({.name = {}, .kind = ir::SymbolKind::label}); }
  ir::SymbolId address_table(std::span<const ir::SymbolId> entries);

 private:
  ir::Data& new_constant_data(ir::Type element, std::size_t count);

  ir::Module& module_;
  bool is_for_shared_library_;
  std::vector<bool> is_near_;  ///< The symbols past its end are the back end's private ones.
  std::map<std::string, ir::SymbolId> routines_;
  std::map<ir::Type, ir::AggregateId> aggregates_;
  std::map<std::tuple<ir::Type, std::uint64_t, std::uint64_t>, ir::SymbolId> constants_;
};

}  // namespace tessera::codegen
