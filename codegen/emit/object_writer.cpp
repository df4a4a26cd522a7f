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
        place(function.symbol, section, code, code.size(), target_.function_alignment);
    for (const Relocation& relocation : encoder_.relocations()) {
      object_.sections[index(section)].relocations.emplace_back(relocation).offset += start;
    }
    for (const MachineBlock& block : function.blocks) {
      const ir::SymbolId symbol = function.label_symbols[block.label];
      if (symbol == ir::SymbolId::none) continue;
      object_.definitions[symbol] = {true, section, start + encoder_.offset_of(block.label), 0};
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
    return write_elf(object_, module_, target_.elf);
  }

 private:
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
