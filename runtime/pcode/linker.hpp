#pragma once

#include "ir/host/host.hpp"
#include "runtime/pcode/program.hpp"

namespace tessera::pcode {

/// Adds a listing (`.s`), an object, a program, a shared library (`.so`), or those members of an archive that
/// define what the program lacks so far. Throws `InputError`.
void add_file(Program& program, const std::string& path);
/// As `-lNAME` does.
void add_library(Program& program, const std::string& name);

/// What a unit's symbol stands for: a symbol that a unit defines, or else an address in the host.
struct Binding {
  std::uint32_t unit = 0;
  SymbolId symbol = SymbolId::none;
  ir::Address address = 0;
};

/// By unit and symbol. Throws `InputError` for a symbol with no definition or with two, `main` included.
struct Bindings {
  Bindings(const Program& program, const ir::Host& host);

  std::vector<IdVector<SymbolId, Binding>> of_units;
  Binding main;
};

}  // namespace tessera::pcode
