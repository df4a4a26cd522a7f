#include <elf.h>
#include <fmt/format.h>

#include "codegen/emit/dwarf.hpp"
#include "codegen/emit/encoder.hpp"
#include "codegen/emit/printer.hpp"
#include "codegen/emit/sections.hpp"
#include "codegen/emit/writer.hpp"
#include "support/errors.hpp"

namespace tessera::codegen {
namespace {

std::string in_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char c : text) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
    quoted += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03o}", c);
  }
  return quoted + '"';
}

class AssemblyWriter final : public Writer {
 public:
  AssemblyWriter(const Target& target, const ir::Module& module)
      : target_(target), spelling_(target.spelling), module_(module), printer_(target, module, out_) {
    line(spelling_.file_start);
  }

  void add(const MachineFunction& function) override {
    if (target_.prints_by_distance) encoder_.encode(function);
    const unsigned alignment = module_.symbols[function.symbol].code_alignment;
    if (alignment > target_.function_alignment && spelling_.function.empty())
      throw InputError("this target cannot align functions");
    begin(function.symbol, sections_.of(function.symbol), std::max(alignment, target_.function_alignment));
    open_tables(function);
    for (const MachineBlock& block : function.blocks) {
      if (block.is_aligned) {
        note_frame(function, function.instructions[block.first].note.frame_state);
        directive(spelling_.loop_align, target_.block_alignment(), target_.loop_padding_limit);
      }
      if (&block != function.blocks.data())
        directive(spelling_.label, printer_.name_of(function, block.label));
      const ir::SymbolId symbol = function.label_symbols[block.label];
      if (symbol != ir::SymbolId::none) directive(spelling_.label, printer_.name_of(symbol));
      for (std::uint32_t at = block.first; at < block.end; ++at) {
        const Instruction& instruction = function.instructions[at];
        note_frame(function, instruction.note.frame_state);
        if (instruction.note.position != note_.position) note_position(function, instruction.note.position);
        printer_.print(function, instruction, encoder_.distance_for(instruction));
      }
    }
    close_tables(function);
    end(function.symbol);
  }

  void add(const ir::Data& data) override {
    begin(data.symbol, sections_.of(data), data.alignment);
    const unsigned pointer_size = byte_width(module_.layout.pointer);
    std::uint64_t written = 0;
    for (const ir::DataAddress& address : data.addresses) {
      write_contents(data, written, address.offset);
      directive(spelling_.address, printer_.address_of(address.symbol, address.addend), pointer_size);
      written = address.offset + pointer_size;
    }
    write_contents(data, written, data.size);
    end(data.symbol);
  }

  std::string finish() override {
    is_defined_.resize(module_.symbols.size());
    for (std::uint32_t number = 0; number < module_.symbols.size(); ++number) {
      const ir::Symbol& symbol = module_.symbols[ir::SymbolId{number}];
      if (symbol.alias_of != ir::SymbolId::none) {
        define_alias(ir::SymbolId{number});
      } else if (!is_defined_[number] && (symbol.linkage == ir::Linkage::weak || symbol.is_hidden)) {
        declare(ir::SymbolId{number});
      }
    }
    if (dwarf_.has_entries()) write_tables();
    line(spelling_.file_end);
    return std::move(out_);
  }

 private:
  void line(std::string_view text) {
    if (text.empty()) return;
    out_ += text;
    out_ += '\n';
  }

  template <class... Arguments>
  void directive(std::string_view format, const Arguments&... arguments) {
    line(fmt::format(fmt::runtime(format), arguments...));
  }

  void declare(ir::SymbolId id) {
    const ir::Symbol& symbol = module_.symbols[id];
    if (symbol.linkage == ir::Linkage::internal) return;
    directive(symbol.linkage == ir::Linkage::weak ? spelling_.weak : spelling_.global, printer_.name_of(id));
    if (symbol.is_hidden) directive(spelling_.hidden, printer_.name_of(id));
  }

  void define_alias(ir::SymbolId id) {
    const ir::Symbol& symbol = module_.symbols[id];
    if (spelling_.alias.empty())
      throw InputError(fmt::format("'{}' is an alias, and this target has none", symbol.name));
    declare(id);
    directive(spelling_.alias, printer_.name_of(id), printer_.name_of(symbol.alias_of));
  }

  void enter(Section section) {
    if (index(section) < section_count) return line(spelling_.sections[index(section)]);
    std::string letters;
    for (const auto& [flag, letter] :
         {std::pair{SHF_ALLOC, 'a'}, {SHF_WRITE, 'w'}, {SHF_EXECINSTR, 'x'}, {SHF_TLS, 'T'}}) {
      if ((sections_[section].flags & flag) != 0) letters += letter;
    }
    directive(spelling_.named_section, sections_[section].name, letters);
  }

  void begin(ir::SymbolId id, Section section, unsigned alignment) {
    is_defined_.resize(module_.symbols.size());
    is_defined_[index(id)] = true;
    if (std::exchange(section_, section) != section) enter(section);
    if (alignment > 1) directive(spelling_.align, alignment, std::countr_zero(alignment));
    declare(id);
    const std::string name = printer_.name_of(id);
    if (!module_.symbols[id].name.empty())
      directive(module_.symbols[id].kind == ir::SymbolKind::function ? spelling_.function : spelling_.object,
                name);
    directive(spelling_.label, name);
  }

  void end(ir::SymbolId id) {
    if (!module_.symbols[id].name.empty()) directive(spelling_.end, printer_.name_of(id));
  }

  /// Bytes are numbers, so that no user's text can be read as anything else.
  void write_contents(const ir::Data& data, std::uint64_t first, std::uint64_t end) {
    constexpr std::size_t row_size = 24;
    const std::string_view known = std::string_view(data.bytes).substr(0, end);
    while (first < end) {
      const std::uint64_t next_nonzero = std::min<std::uint64_t>(known.find_first_not_of('\0', first), end);
      if (next_nonzero == end || next_nonzero - first >= row_size) {
        directive(spelling_.zeros, next_nonzero - first);
        first = next_nonzero;
        continue;
      }
      const std::string_view row = known.substr(first, row_size);
      const auto* bytes = reinterpret_cast<const unsigned char*>(row.data());
      directive(spelling_.bytes, fmt::format("{}", fmt::join(bytes, bytes + row.size(), ",")));
      first += row.size();
    }
  }

  // DWARF

  std::string label_of(const Dwarf::Reference& reference) const {
    if (reference.kind == Dwarf::Reference::part_start)
      return fmt::format("{}D{}", spelling_.private_prefix, unsigned{reference.part});
    return fmt::format("{}{}{}", spelling_.private_prefix,
                       reference.kind == Dwarf::Reference::function_end ? 'E' : 'F',
                       index(reference.function));
  }

  void open_tables(const MachineFunction& function) {
    note_ = {.frame_state = entry_state};
    if (dwarf_.has_frames(function)) line("\t.cfi_startproc");
    if (!dwarf_.has_lines(function)) return;
    for (std::size_t file = 0; !dwarf_.has_entries() && file < module_.source_files.size(); ++file)
      directive("\t.file {} {}", file + 1, in_quotes(dwarf_.file_name(file)));
    dwarf_.add_entry(function);
    directive(spelling_.label, label_of({0, Dwarf::Reference::function_start, function.symbol}));
    note_position(function, 0);
  }

  void close_tables(const MachineFunction& function) {
    if (dwarf_.has_lines(function))
      directive(spelling_.label, label_of({0, Dwarf::Reference::function_end, function.symbol}));
    if (dwarf_.has_frames(function)) line("\t.cfi_endproc");
  }

  void note_frame(const MachineFunction& function, unsigned state) {
    if (state == note_.frame_state || !dwarf_.has_frames(function)) return;
    for (const FrameRule& rule : dwarf_.rules_between(function, note_.frame_state, state)) {
      switch (rule.kind) {
        case FrameRule::set_base: directive("\t.cfi_def_cfa {}, {}", rule.column, rule.offset); break;
        case FrameRule::set_offset: directive("\t.cfi_def_cfa_offset {}", rule.offset); break;
        case FrameRule::save: directive("\t.cfi_offset {}, -{}", rule.column, rule.offset); break;
        case FrameRule::restore: directive("\t.cfi_restore {}", rule.column); break;
      }
    }
    note_.frame_state = state;
  }

  void note_position(const MachineFunction& function, std::uint32_t number) {
    note_.position = number;
    if (!dwarf_.has_lines(function)) return;
    const ir::Position& position = function.positions[number];
    directive("\t.loc {} {} {}", position.file + 1, position.line, position.column);
  }

  /// The assembler fills the section of lines.
  void write_tables() {
    std::array<Dwarf::Table, Dwarf::part_count> tables = dwarf_.finish();
    for (const Dwarf::Part part : {Dwarf::lines, Dwarf::abbreviations, Dwarf::ranges, Dwarf::entries}) {
      directive(spelling_.named_section, Dwarf::section_names[part], "");
      directive(spelling_.label, label_of({0, Dwarf::Reference::part_start, ir::SymbolId::none, part}));
      const ir::Data data{.bytes = std::move(tables[part].bytes)};
      std::uint64_t written = 0;
      for (const Dwarf::Reference& reference : tables[part].references) {
        const unsigned size = reference.kind == Dwarf::Reference::part_start
                                  ? Dwarf::offset_size
                                  : byte_width(module_.layout.pointer);
        write_contents(data, written, reference.offset);
        directive(spelling_.address, label_of(reference), size);
        written = reference.offset + size;
      }
      write_contents(data, written, data.bytes.size());
    }
  }

  const Target& target_;
  const Spelling& spelling_;
  const ir::Module& module_;
  std::string out_;
  Printer printer_;
  Encoder encoder_{target_};
  Sections sections_{target_, module_};
  std::optional<Section> section_;
  std::vector<bool> is_defined_;
  Dwarf dwarf_{target_, module_};
  Note note_;
};

}  // namespace

std::unique_ptr<Writer> make_assembly_writer(const Target& target, const ir::Module& module) {
  return std::make_unique<AssemblyWriter>(target, module);
}

}  // namespace tessera::codegen
