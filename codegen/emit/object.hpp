#pragma once

#include <array>
#include <string>
#include <vector>

#include "codegen/emit/encoder.hpp"

namespace tessera::codegen {

/// A module's code and data, not yet in any file format.
struct Object {
  struct Contents {
    std::string bytes;  ///< Empty for `Section::zeros`.
    std::uint64_t size = 0;
    std::uint32_t alignment = 1;
    std::vector<Relocation> relocations;
  };

  struct Definition {
    bool exists = false;
    Section section = Section::text;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  std::array<Contents, section_count> sections;
  IdVector<ir::SymbolId, Definition> definitions;
};

/// A relocatable 64-bit little-endian ELF file.
std::string write_elf(const Object& object, const ir::Module& module, const ElfInfo& elf);

}  // namespace tessera::codegen
