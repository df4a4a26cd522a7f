#pragma once

#include <string>
#include <vector>

#include "codegen/emit/encoder.hpp"
#include "codegen/emit/sections.hpp"

namespace tessera::codegen {

/// A module's code and data, not yet in any file format.
struct Object {
  /// A relocation to a place that no other object's symbol can replace.
  struct SectionRelocation {
    std::uint64_t offset;
    std::uint32_t kind;
    Section section;
    std::uint64_t addend;
  };

  struct Contents {
    std::string bytes;  ///< Empty for a section of zeros.
    std::uint64_t size = 0;
    std::uint32_t alignment = 1;
    std::vector<Relocation> relocations;
    std::vector<SectionRelocation> section_relocations;
  };

  struct Definition {
    bool exists = false;
    Section section = Section::text;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  Sections kinds;
  std::vector<Contents> sections = std::vector<Contents>(kinds.size());
  IdVector<ir::SymbolId, Definition> definitions{};
};

/// A relocatable 64-bit little-endian ELF file.
std::string write_elf(const Object& object, const ir::Module& module, const ElfInfo& elf);

}  // namespace tessera::codegen
