// Unwind tables and debug information, in DWARF 4. An object gets all of them from here. An assembler makes
// the two that need the offsets of instructions itself, from directives.
#pragma once

#include <array>
#include <string>

#include "codegen/emit/encoder.hpp"

namespace tessera::codegen {

/// A step from one `FrameState` to another.
struct FrameRule {
  enum Kind : std::uint8_t { set_base, set_offset, save, restore };

  Kind kind;
  unsigned column;  ///< DWARF's number for the register.
  std::uint64_t offset;
};

class Dwarf {
 public:
  enum Part : std::uint8_t { frames, lines, abbreviations, ranges, entries, part_count };
  static constexpr std::array<std::string_view, part_count> section_names{
      ".eh_frame", ".debug_line", ".debug_abbrev", ".debug_ranges", ".debug_info"};
  static constexpr unsigned offset_size = 4;

  /// Zeros in a table that the linker fills in.
  struct Reference {
    enum Kind : std::uint8_t { function_start, function_end, distance_to_function, part_start };

    std::uint64_t offset;
    Kind kind;
    ir::SymbolId function = ir::SymbolId::none;
    Part part = part_count;
  };

  struct Table {
    std::string bytes;
    std::vector<Reference> references;
  };

  Dwarf(const Target& target, const ir::Module& module) : target_(target), module_(module) {}

  bool has_frames(const MachineFunction& function) const {
    return !target_.dwarf.numbers.empty() && function.frame_states.size() > entry_state;
  }
  bool has_lines(const MachineFunction& function) const {
    return !target_.dwarf.numbers.empty() && !function.positions.empty();
  }
  /// The result lasts until the next call.
  std::span<const FrameRule> rules_between(const MachineFunction& function, unsigned from, unsigned to);
  std::string file_name(std::size_t file) const;

  // `code` has just encoded the function.
  void add_frames(const MachineFunction& function, const Encoder& code);
  void add_lines(const MachineFunction& function, const Encoder& code);

  /// For each function that has lines.
  void add_entry(const MachineFunction& function);
  bool has_entries() const { return !subprograms_.empty(); }
  /// Those that the module does not need are empty.
  std::array<Table, part_count> finish();

 private:
  class Cursor;

  struct Subprogram {
    ir::SymbolId symbol;
    ir::Position position;
  };

  Cursor end_of(Part part);
  unsigned column_of(Reg reg) const;
  void start_frames(const FrameState& entry);
  void start_lines();
  void write_abbreviations();
  void write_entries();

  const Target& target_;
  const ir::Module& module_;
  std::array<Table, part_count> tables_;
  std::vector<Subprogram> subprograms_;
  std::vector<FrameRule> rules_;
};

}  // namespace tessera::codegen
