#pragma once

#include "frontend/lox/tree.hpp"
#include "ir/builder.hpp"
#include "runtime/lox/layout.h"

namespace tessera::lox {

struct Address {
  ir::SymbolId symbol;
  std::int64_t offset = 0;
};

/// The module's symbols and data, as `runtime/lox/layout.h` describes them.
class Image {
 public:
  Image(ir::Module& module, const Program& program);
  void finish();

  ir::Module& module() { return module_; }
  const Program& program() const { return program_; }

  ir::SymbolId code_of(const Function& function) const { return functions_[function.number]; }
  ir::SignatureId signature_of(const Function& function);
  /// `name` is without its prefix.
  ir::SymbolId runtime_function(const std::string& name);

  /// Places in the table of strings.
  std::uint32_t string_number(std::string_view text) { return index(strings_.intern(text)); }
  std::uint32_t name_number(Name name) { return string_number(program_.names.text(name)); }
  ir::SymbolId string(std::string_view text) { return string_symbol(string_number(text)); }

  /// Of a variable that `is_single`.
  Address home_of(const Variable& variable);
  /// Whether that home holds a plain double.
  static bool is_unboxed(const Variable& variable) { return variable.is_number && !variable.has_early_use; }
  ir::SymbolId permanent_closure(const Function& function);
  ir::SymbolId declaration_of(const Class& declared);

  std::uint32_t add_site(const LoxSite& site);
  Address in_site(std::uint32_t site, std::size_t offset) const;
  Address in_program(std::size_t offset) const { return {root_, static_cast<std::int64_t>(offset)}; }
  ir::SymbolId stack() const { return stack_; }
  void note_frame(std::size_t words) { largest_frame_ = std::max(largest_frame_, words); }
  void note_density(std::size_t nodes_per_word) {
    nodes_per_word_ = std::max(nodes_per_word_, nodes_per_word);
  }

 private:
  class Record;

  ir::SymbolId add_symbol(std::string name) { return module_.symbols.add({std::move(name)}); }
  ir::SymbolId string_symbol(std::uint32_t number);
  ir::SymbolId write_strings();
  std::size_t field_guess(const Class& declared) const;

  ir::Module& module_;
  const Program& program_;
  ir::SymbolId root_ = add_symbol("lox.program");
  ir::SymbolId stack_ = add_symbol("lox.stack");
  ir::SymbolId site_table_ = add_symbol("lox.sites");
  ir::SymbolId globals_ = add_symbol("lox.globals");
  std::vector<ir::SymbolId> functions_;
  std::unordered_map<std::string, ir::SymbolId> imports_;
  Interner strings_;
  std::vector<ir::SymbolId> string_symbols_;
  std::unordered_map<const Variable*, Address> homes_;
  std::int64_t global_count_ = 0;
  std::vector<LoxSite> sites_;
  std::size_t largest_frame_ = 1;
  std::size_t nodes_per_word_ = 8;
};

}  // namespace tessera::lox
