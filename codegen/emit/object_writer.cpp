#include <elf.h>

#include "codegen/emit/dwarf.hpp"
#include "codegen/emit/object.hpp"
#include "codegen/emit/writer.hpp"
#include "support/errors.hpp"

namespace tessera::codegen {
namespace {

/// Code reaches its data by 32-bit offsets.
constexpr std::uint64_t section_size_limit = std::uint64_t{1} << 31;

class ObjectWriter final : public Writer {
 public:
  ObjectWriter(const Target& target, const ir::Module& module)
      : target_(target), module_(module), encoder_(target), object_{Sections(target, module)} {}

  void add(const MachineFunction& function) override {
    encoder_.encode(function);
    const std::string_view code = encoder_.code();
    const Section section = object_.kinds.of(function.symbol);
    const std::uint64_t start =
        place(function.symbol, section, code, code.size(),
              std::max(module_.symbols[function.symbol].code_alignment, target_.function_alignment));
    for (const Relocation& relocation : encoder_.relocations()) {
      object_.sections[index(section)].relocations.emplace_back(relocation).offset += start;
    }
    for (const MachineBlock& block : function.blocks) {
      const ir::SymbolId symbol = function.label_symbols[block.label];
      if (symbol == ir::SymbolId::none) continue;
      object_.definitions[symbol] = {true, section, start + encoder_.offset_of(block.label), 0};
    }
    if (dwarf_.has_frames(function)) dwarf_.add_frames(function, encoder_);
    if (dwarf_.has_lines(function)) {
      dwarf_.add_lines(function, encoder_);
      dwarf_.add_entry(function);
    }
  }

  void add(const ir::Data& data) override {
    const Section section = object_.kinds.of(data);
    const std::uint64_t start = place(data.symbol, section, data.bytes, data.size, data.alignment);
    for (const ir::DataAddress& address : data.addresses) {
      object_.sections[index(section)].relocations.push_back(
          {start + address.offset, target_.elf.address_relocation, address.symbol, address.addend});
    }
  }

  std::string finish() override {
    object_.definitions.resize(module_.symbols.size());
    for (std::uint32_t number = 0; number < module_.symbols.size(); ++number) {
      const ir::SymbolId target = module_.symbols[ir::SymbolId{number}].alias_of;
      if (target != ir::SymbolId::none)
        object_.definitions[ir::SymbolId{number}] = object_.definitions[target];
    }
    add_dwarf();
    return write_elf(object_, module_, target_.elf);
  }

 private:
  /// A table refers only to those before it.
  void add_dwarf() {
    std::array<Dwarf::Table, Dwarf::part_count> tables = dwarf_.finish();
    std::array<Section, Dwarf::part_count> sections{};
    for (unsigned part = 0; part < Dwarf::part_count; ++part) {
      if (tables[part].bytes.empty()) continue;
      if (target_.elf.offset_relocation == 0 || target_.elf.distance_relocation == 0)
        throw InputError("'dwarf_numbers' needs 'elf_offset_relocation' and 'elf_distance_relocation'");
      const bool is_loaded = part == Dwarf::frames;
      sections[part] = object_.kinds.add(
          {std::string(Dwarf::section_names[part]), SHT_PROGBITS, is_loaded ? SHF_ALLOC : 0U});
      Object::Contents& contents = object_.sections.emplace_back();
      contents.bytes = std::move(tables[part].bytes);
      contents.size = contents.bytes.size();
      contents.alignment = is_loaded ? byte_width(module_.layout.pointer) : 1;
      for (const Dwarf::Reference& reference : tables[part].references)
        contents.section_relocations.push_back(relocation_for(reference, sections));
    }
  }

  Object::SectionRelocation relocation_for(const Dwarf::Reference& reference,
                                           std::span<const Section> tables) const {
    const ElfInfo& elf = target_.elf;
    if (reference.kind == Dwarf::Reference::part_start)
      return {reference.offset, elf.offset_relocation, tables[reference.part], 0};
    const Object::Definition& function = object_.definitions[reference.function];
    const bool is_relative = reference.kind == Dwarf::Reference::distance_to_function;
    return {reference.offset, is_relative ? elf.distance_relocation : elf.address_relocation,
            function.section,
            function.offset + (reference.kind == Dwarf::Reference::function_end ? function.size : 0)};
  }

  std::uint64_t place(ir::SymbolId symbol, Section section, std::string_view bytes, std::uint64_t size,
                      std::uint32_t alignment) {
    Object::Contents& contents = object_.sections[index(section)];
    const std::uint64_t start = align_up(contents.size, alignment);
    contents.size = start + std::min(size, section_size_limit);
    contents.alignment = std::max(contents.alignment, alignment);
    if (contents.size >= section_size_limit)
      throw InputError("the module's code or data would be 2 GB or larger");
    if (!object_.kinds.is_zeros(section)) {
      const bool is_code = module_.symbols[symbol].kind == ir::SymbolKind::function;
      contents.bytes.resize(start, static_cast<char>(is_code ? target_.elf.padding_byte : 0));
      contents.bytes += bytes;
      contents.bytes.resize(contents.size);
    }
    object_.definitions.resize(module_.symbols.size());
    object_.definitions[symbol] = {true, section, start, size};
    return start;
  }

  const Target& target_;
  const ir::Module& module_;
  Encoder encoder_;
  Object object_;
  Dwarf dwarf_{target_, module_};
};

}  // namespace

std::unique_ptr<Writer> make_object_writer(const Target& target, const ir::Module& module) {
  const ir::DataLayout& layout = target.info.layout;
  if (!target.encode || layout.pointer != ir::Type::i64 || layout.big_endian) {
    throw InputError(
        "this target writes only assembly: objects need encodings and a 64-bit little-endian machine");
  }
  return std::make_unique<ObjectWriter>(target, module);
}

}  // namespace tessera::codegen
