#include "codegen/emit/sections.hpp"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>

#include "support/errors.hpp"

namespace tessera::codegen {
namespace {

/// With a table of relocations for each, their numbers stay below those that ELF reserves.
constexpr std::size_t section_limit = 32'000;

bool is_all_zeros(const ir::Data& data) {
  return data.addresses.empty() && data.bytes.find_first_not_of('\0') == std::string::npos;
}

/// Linkers and assemblers know these names, alone or before a dot.
std::uint32_t type_of(std::string_view name) {
  constexpr auto types = std::to_array<std::pair<std::string_view, std::uint32_t>>({
      {".bss", SHT_NOBITS},
      {".tbss", SHT_NOBITS},
      {".init_array", SHT_INIT_ARRAY},
      {".fini_array", SHT_FINI_ARRAY},
      {".preinit_array", SHT_PREINIT_ARRAY},
      {".note", SHT_NOTE},
  });
  for (const auto& [stem, type] : types) {
    if (name.substr(0, name.find('.', 1)) == stem) return type;
  }
  return SHT_PROGBITS;
}

}  // namespace

Sections::Sections(const Target& target, const ir::Module& module)
    : kinds_{{".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR},
             {".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE},
             {".rodata", SHT_PROGBITS, SHF_ALLOC},
             {".data.rel.ro", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE},
             {".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE}} {
  std::map<std::string, Section> by_name;
  for (const Kind& kind : kinds_) by_name.emplace(kind.name, static_cast<Section>(by_name.size()));

  const auto choose = [&](ir::SymbolId id, const std::string& name, std::uint64_t flags, bool is_zero) {
    const auto require = [&](bool holds, std::string_view cause) {
      if (holds) return;
      throw InputError(
          fmt::format("'{}' cannot go to section '{}': {}", module.symbols[id].name, name, cause));
    };
    require(!target.spelling.named_section.empty(), "this target has no named sections");
    const auto [entry, is_new] = by_name.try_emplace(name, kinds_.next_id());
    if (is_new) kinds_.add({name, type_of(name), SHF_ALLOC | flags});
    Kind& kind = kinds_[entry->second];
    require(kinds_.size() <= section_limit, fmt::format("a module has at most {}", section_limit));
    require(is_zero || kind.type != SHT_NOBITS, "that holds only zeros");
    require(((kind.flags ^ flags) & SHF_TLS) == 0, "thread-local data shares none with anything else");
    if (index(entry->second) >= section_count) kind.flags |= flags;
    chosen_.emplace(id, entry->second);
  };

  for (const ir::Function& function : module.functions) {
    const std::string& name = module.symbols[function.symbol].section;
    if (!name.empty()) choose(function.symbol, name, SHF_EXECINSTR, false);
  }
  for (const ir::Data& data : module.data) {
    const ir::Symbol& symbol = module.symbols[data.symbol];
    if (symbol.section.empty() && !symbol.is_thread_local) continue;
    const bool is_zero = is_all_zeros(data);
    const bool is_written = !data.is_constant || !data.addresses.empty();
    if (symbol.is_thread_local) {
      const char* usual = is_zero ? ".tbss" : ".tdata";
      choose(data.symbol, symbol.section.empty() ? usual : symbol.section, SHF_WRITE | SHF_TLS, is_zero);
    } else {
      choose(data.symbol, symbol.section, is_written ? SHF_WRITE : 0, is_zero);
    }
  }
}

bool Sections::is_zeros(Section section) const {
  return kinds_[section].type == SHT_NOBITS;
}

Section Sections::of(const ir::Data& data) const {
  if (!data.is_constant) return chosen(data.symbol, is_all_zeros(data) ? Section::zeros : Section::data);
  return chosen(data.symbol, data.addresses.empty() ? Section::constants : Section::relocated_constants);
}

Section Sections::chosen(ir::SymbolId symbol, Section otherwise) const {
  const auto entry = chosen_.find(symbol);
  return entry == chosen_.end() ? otherwise : entry->second;
}

}  // namespace tessera::codegen
