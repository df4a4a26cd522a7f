#include <elf.h>

#include "codegen/emit/object.hpp"
#include "support/errors.hpp"

namespace tessera::codegen {
namespace {

/// A section of the object has this number both as an ELF section and as the symbol that stands for it.
constexpr std::uint16_t number_of(Section section) {
  return index(section) + 1;
}

template <class Record>
std::string_view bytes_of(const std::vector<Record>& records) {
  return {reinterpret_cast<const char*>(records.data()), records.size() * sizeof(Record)};
}

class ElfWriter {
 public:
  ElfWriter(const Object& object, const ir::Module& module) : object_(object), module_(module) {}

  std::string write(const ElfInfo& elf) {
    const std::uint32_t first_global = add_symbols();
    reserve_file();
    for (unsigned section = 0; section < section_count_; ++section) {
      const Object::Contents& contents = object_.sections[section];
      Elf64_Shdr& header = add_section(object_.kinds[static_cast<Section>(section)], contents.bytes);
      header.sh_size = contents.size;
      header.sh_addralign = contents.alignment;
    }
    add_table({".symtab", SHT_SYMTAB, 0}, symbols_, first_global);
    for (unsigned section = 0; section < section_count_; ++section)
      add_relocations(static_cast<Section>(section));
    // Without this section, the linker would make the stack executable.
    add_section({".note.GNU-stack", SHT_PROGBITS, 0}, {});

    // One table holds the names of symbols and of sections, its own among them.
    const std::uint16_t names_number = headers_.size();
    Elf64_Shdr& names = add_section({".strtab", SHT_STRTAB, 0}, {});
    names.sh_size = names_.size();
    file_ += names_;
    headers_[symbol_table_number_].sh_link = names_number;

    write_file_header(elf, append(bytes_of(headers_)), names_number);
    return std::move(file_);
  }

 private:
  void reserve_file() {
    std::size_t size = 4096 + names_.size() + bytes_of(symbols_).size();
    for (const Object::Contents& contents : object_.sections) {
      size += contents.bytes.size() +
              (contents.relocations.size() + contents.section_relocations.size()) * sizeof(Elf64_Rela);
    }
    file_.reserve(size);
  }

  std::uint32_t add_name(std::string_view name) {
    if (name.find('\0') != name.npos)
      throw InputError("a symbol's name cannot hold a zero byte in an object file");
    const std::uint32_t offset = names_.size();
    names_ += name;
    names_ += '\0';
    return offset;
  }

  /// Returns the number of the first that is not local.
  std::uint32_t add_symbols() {
    for (unsigned section = 0; section < section_count_; ++section) {
      symbols_.push_back(
          {0, ELF64_ST_INFO(STB_LOCAL, STT_SECTION), 0, number_of(static_cast<Section>(section)), 0, 0});
    }
    std::vector<bool> is_used(module_.symbols.size());
    for (const Object::Contents& contents : object_.sections) {
      for (const Relocation& relocation : contents.relocations) {
        if (relocation.symbol != ir::SymbolId::none) is_used[index(relocation.symbol)] = true;
      }
    }
    add_own_labels();

    symbol_numbers_.resize(module_.symbols.size());
    const auto add_those = [&](bool internal) {
      for (std::uint32_t number = 0; number < module_.symbols.size(); ++number) {
        const ir::SymbolId id{number};
        const ir::Symbol& symbol = module_.symbols[id];
        // The table entry of thread-local data belongs to a symbol, and not to an offset in a section.
        const bool has_entry = !symbol.name.empty() || symbol.is_thread_local;
        const bool is_needed = has_entry && (object_.definitions[id].exists || is_used[number]);
        if (is_needed && internal == (symbol.linkage == ir::Linkage::internal)) add_symbol(id);
      }
    };
    add_those(true);
    const std::uint32_t first_global = symbols_.size();
    add_those(false);
    return first_global;
  }

  /// They follow the symbols of the sections, in the order of their relocations.
  void add_own_labels() {
    const std::uint32_t name = add_name(".L");
    for (unsigned section = 0; section < section_count_; ++section) {
      for (const Relocation& relocation : object_.sections[section].relocations) {
        if (relocation.symbol != ir::SymbolId::none) continue;
        symbols_.push_back({name, ELF64_ST_INFO(STB_LOCAL, STT_NOTYPE), 0,
                            number_of(static_cast<Section>(section)), relocation.offset + relocation.addend,
                            0});
      }
    }
  }

  void add_symbol(ir::SymbolId id) {
    const ir::Symbol& symbol = module_.symbols[id];
    const Object::Definition& definition = object_.definitions[id];
    const unsigned binding = symbol.linkage == ir::Linkage::internal ? STB_LOCAL
                             : symbol.linkage == ir::Linkage::weak   ? STB_WEAK
                                                                     : STB_GLOBAL;
    const unsigned type = symbol.is_thread_local                                       ? STT_TLS
                          : !definition.exists || symbol.kind == ir::SymbolKind::label ? STT_NOTYPE
                          : symbol.kind == ir::SymbolKind::function                    ? STT_FUNC
                                                                                       : STT_OBJECT;
    symbol_numbers_[id] = symbols_.size();
    symbols_.push_back(
        {.st_name = add_name(symbol.name),
         .st_info = static_cast<unsigned char>(ELF64_ST_INFO(binding, type)),
         .st_other = static_cast<unsigned char>(symbol.is_hidden ? STV_HIDDEN : STV_DEFAULT),
         .st_shndx = definition.exists ? number_of(definition.section) : std::uint16_t{SHN_UNDEF},
         .st_value = definition.offset,
         .st_size = definition.size});
  }

  void add_relocations(Section section) {
    const std::vector<Relocation>& relocations = object_.sections[index(section)].relocations;
    std::vector<Elf64_Rela> entries;
    entries.reserve(relocations.size());
    for (const auto& [offset, kind, goal, addend] : object_.sections[index(section)].section_relocations)
      entries.push_back({offset, ELF64_R_INFO(number_of(goal), kind), static_cast<std::int64_t>(addend)});
    for (const Relocation& relocation : relocations) {
      if (relocation.symbol == ir::SymbolId::none) {
        entries.push_back({relocation.offset, ELF64_R_INFO(++last_own_label_, relocation.kind), 0});
        continue;
      }
      std::uint64_t symbol = symbol_numbers_[relocation.symbol];
      std::int64_t addend = relocation.addend;
      if (symbol == 0) {
        const Object::Definition& definition = object_.definitions[relocation.symbol];
        symbol = number_of(definition.section);
        addend += definition.offset;
      }
      entries.push_back({relocation.offset, ELF64_R_INFO(symbol, relocation.kind), addend});
    }
    if (entries.empty()) return;
    const std::string name = ".rela" + object_.kinds[section].name;
    add_table({name, SHT_RELA, SHF_INFO_LINK}, entries, number_of(section)).sh_link = symbol_table_number_;
  }

  template <class Entry>
  Elf64_Shdr& add_table(const Sections::Kind& kind, const std::vector<Entry>& entries, std::uint32_t info) {
    Elf64_Shdr& header = add_section(kind, bytes_of(entries));
    header.sh_info = info;
    header.sh_addralign = alignof(Entry);
    header.sh_entsize = sizeof(Entry);
    return header;
  }

  Elf64_Shdr& add_section(const Sections::Kind& kind, std::string_view bytes) {
    Elf64_Shdr& header = headers_.emplace_back();
    header.sh_name = add_name(kind.name);
    header.sh_type = kind.type;
    header.sh_flags = kind.flags;
    header.sh_offset = append(bytes);
    header.sh_size = bytes.size();
    header.sh_addralign = 1;
    return header;
  }

  std::uint64_t append(std::string_view bytes) {
    const std::uint64_t offset = align_up(file_.size(), 16);
    file_.resize(offset);
    file_ += bytes;
    return offset;
  }

  void write_file_header(const ElfInfo& elf, std::uint64_t headers_offset, std::uint16_t names_number) {
    const Elf64_Ehdr header{
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_REL,
        .e_machine = elf.machine,
        .e_version = EV_CURRENT,
        .e_entry = 0,
        .e_phoff = 0,
        .e_shoff = headers_offset,
        .e_flags = elf.flags,
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_phentsize = 0,
        .e_phnum = 0,
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = static_cast<std::uint16_t>(headers_.size()),
        .e_shstrndx = names_number};
    std::memcpy(file_.data(), &header, sizeof header);
  }

  const Object& object_;
  const ir::Module& module_;
  unsigned section_count_ = object_.sections.size();
  std::uint32_t symbol_table_number_ = section_count_ + 1;
  std::uint64_t last_own_label_ = section_count_;
  std::string file_ = std::string(sizeof(Elf64_Ehdr), '\0');
  std::string names_ = std::string(1, '\0');
  std::vector<Elf64_Shdr> headers_ = std::vector<Elf64_Shdr>(1);
  std::vector<Elf64_Sym> symbols_ = std::vector<Elf64_Sym>(1);
  /// 0 for a symbol without a name, which relocations reach through its section.
  IdVector<ir::SymbolId, std::uint32_t> symbol_numbers_;
};

}  // namespace

std::string write_elf(const Object& object, const ir::Module& module, const ElfInfo& elf) {
  return ElfWriter(object, module).write(elf);
}

}  // namespace tessera::codegen
