#pragma once

#include <string>

#include "codegen/target.hpp"

namespace tessera::codegen {

/// The sections of a module's output: those that `Section` names, and after them those of thread-local data
/// and of symbols that ask for one.
class Sections {
 public:
  struct Kind {
    std::string name;
    std::uint32_t type;   ///< As ELF has it.
    std::uint64_t flags;  ///< The same. They allow what any symbol in the section needs.
  };

  /// Throws `InputError` if the target cannot have one of them.
  Sections(const Target& target, const ir::Module& module);

  std::size_t size() const { return kinds_.size(); }
  const Kind& operator[](Section section) const { return kinds_[section]; }
  /// Whether it holds only zeros, which take no room in a file.
  bool is_zeros(Section section) const;

  Section add(Kind kind) { return kinds_.add(std::move(kind)); }

  Section of(ir::SymbolId function) const { return chosen(function, Section::text); }
  Section of(const ir::Data& data) const;

 private:
  Section chosen(ir::SymbolId symbol, Section otherwise) const;

  IdVector<Section, Kind> kinds_;
  std::map<ir::SymbolId, Section> chosen_;
};

}  // namespace tessera::codegen
