#include "codegen/emit/dwarf.hpp"

#include <algorithm>
#include <filesystem>

namespace tessera::codegen {
namespace {

constexpr unsigned version = 4;

enum FrameCode : std::uint8_t {
  advance_by_byte = 0x02,
  advance_by_word = 0x04,
  save_any = 0x05,
  restore_any = 0x06,
  define_top = 0x0C,
  define_top_offset = 0x0E,
  // These have an operand below `short_operand_limit` in their low bits.
  advance_short = 0x40,
  save_short = 0x80,
  restore_short = 0xC0,
};
constexpr unsigned short_operand_limit = 64;
/// The unit of a saved register's depth.
constexpr int save_unit = 4;
constexpr std::uint8_t relative_signed_word = 0x1B;

enum LineCode : std::uint8_t { extended, add_row, advance_address, advance_line, set_file, set_column };
enum ExtendedCode : std::uint8_t { end_sequence = 1, set_address };
/// Of the standard codes, from 1 on. The codes after them add to both the line and the address, and add a
/// row.
constexpr std::array<std::uint8_t, 12> operand_counts{0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
constexpr int first_special_code = operand_counts.size() + 1;
constexpr int least_line_step = -3;
constexpr int line_step_count = 10;
constexpr std::uint32_t address_step_count = (256 - first_special_code) / line_step_count;

enum Abbreviation : std::uint8_t { end_of_list, unit_entry, function_entry };
enum Tag : std::uint8_t { compile_unit = 0x11, subprogram = 0x2E };
enum Attribute : std::uint8_t {
  at_name = 0x03,
  at_lines = 0x10,
  at_start = 0x11,
  at_end = 0x12,
  at_language = 0x13,
  at_folder = 0x1B,
  at_producer = 0x25,
  at_file = 0x3A,
  at_line = 0x3B,
  at_external = 0x3F,
  at_ranges = 0x55,
};
enum AttributeForm : std::uint8_t {
  as_address = 0x01,
  as_string = 0x08,
  as_flag = 0x0C,
  as_number = 0x0F,
  as_offset = 0x17,
};
/// Whatever the source's language, its symbols and calls are like those of C.
constexpr unsigned language_c99 = 0x0C;

/// DWARF's strings end at a zero byte, and its list of files at an empty one.
std::string usable_name(const std::string& name) {
  return name.c_str()[0] == '\0' ? "<unnamed>" : name.substr(0, name.find('\0'));
}

}  // namespace

/// Appends to a table.
class Dwarf::Cursor {
 public:
  Cursor(Table& table, const ir::DataLayout& layout) : table_(table), layout_(layout) {}

  std::size_t size() const { return table_.bytes.size(); }
  unsigned address_size() const { return byte_width(layout_.pointer); }

  void byte(unsigned value) { table_.bytes += static_cast<char>(value); }
  void bytes(std::initializer_list<std::uint8_t> values) {
    table_.bytes.append(values.begin(), values.end());
  }
  void zeros(std::size_t count) { table_.bytes.append(count, '\0'); }
  void text(const std::string& characters) { table_.bytes.append(characters.c_str(), characters.size() + 1); }

  void fixed(unsigned count, std::uint64_t value) {
    zeros(count);
    put(size() - count, count, value);
  }

  void number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) byte(value | 0x80);
    byte(value);
  }

  void signed_number(std::int64_t value) {
    for (; !fits_signed(value, 7); value >>= 7) byte(value | 0x80);
    byte(value & 0x7F);
  }

  void refer_to(Reference::Kind kind, ir::SymbolId function) {
    table_.references.push_back({size(), kind, function});
    zeros(kind == Reference::distance_to_function ? offset_size : address_size());
  }

  void refer_to(Part part) {
    table_.references.push_back({size(), Reference::part_start, ir::SymbolId::none, part});
    zeros(offset_size);
  }

  /// Leaves room for the length of what follows.
  std::size_t open() {
    zeros(offset_size);
    return size() - offset_size;
  }
  void close(std::size_t opened) { put(opened, offset_size, size() - opened - offset_size); }

  /// A zero is a rule that does nothing.
  void close_frame_record(std::size_t opened) {
    table_.bytes.resize(align_up(size(), address_size()));
    close(opened);
  }

  void advance_frame(std::uint32_t distance) {
    if (distance == 0) return;
    if (distance < short_operand_limit) return byte(advance_short | distance);
    byte(distance <= UINT8_MAX ? advance_by_byte : advance_by_word);
    fixed(distance <= UINT8_MAX ? 1 : 4, distance);
  }

  void frame_rule(const FrameRule& rule) {
    switch (rule.kind) {
      case FrameRule::set_base:
        byte(define_top);
        number(rule.column);
        return number(rule.offset);
      case FrameRule::set_offset: byte(define_top_offset); return number(rule.offset);
      case FrameRule::save:
        with_column(save_short, save_any, rule.column);
        return number(rule.offset / save_unit);
      case FrameRule::restore: return with_column(restore_short, restore_any, rule.column);
    }
  }

  void line_code(LineCode code, std::uint64_t operand) {
    byte(code);
    number(operand);
  }

  void row(const ir::Position& from, const ir::Position& to, std::uint32_t distance) {
    if (to.file != from.file) line_code(set_file, to.file + 1);
    if (to.column != from.column) line_code(set_column, to.column);
    std::int64_t step = std::int64_t{to.line} - from.line;
    if (step < least_line_step || step >= least_line_step + line_step_count) {
      byte(advance_line);
      signed_number(std::exchange(step, 0));
    }
    if (distance >= address_step_count) line_code(advance_address, std::exchange(distance, 0));
    byte(first_special_code + (step - least_line_step) + std::int64_t{line_step_count} * distance);
  }

 private:
  void put(std::size_t at, unsigned count, std::uint64_t value) {
    for (unsigned step = 0; step < count; ++step, value >>= 8)
      table_.bytes[at + (layout_.big_endian ? count - 1 - step : step)] = static_cast<char>(value);
  }

  void with_column(FrameCode short_code, FrameCode long_code, unsigned column) {
    if (column < short_operand_limit) return byte(short_code | column);
    byte(long_code);
    number(column);
  }

  Table& table_;
  const ir::DataLayout& layout_;
};

Dwarf::Cursor Dwarf::end_of(Part part) {
  return {tables_[part], module_.layout};
}

// Frames

unsigned Dwarf::column_of(Reg reg) const {
  const std::vector<unsigned>& numbers = target_.dwarf.numbers;
  const std::size_t listed = std::min<std::size_t>(index(reg), numbers.size() - 1);
  return numbers[listed] + (index(reg) - listed);
}

std::span<const FrameRule> Dwarf::rules_between(const MachineFunction& function, unsigned from, unsigned to) {
  const FrameState& before = function.frame_states[from];
  const FrameState& after = function.frame_states[to];
  rules_.clear();
  if (after.base != before.base) {
    rules_.push_back({FrameRule::set_base, column_of(after.base), after.offset});
  } else if (after.offset != before.offset) {
    rules_.push_back({FrameRule::set_offset, 0, after.offset});
  }
  for_each_register(before.saved ^ after.saved, [&](Reg reg) {
    rules_.push_back({contains(after.saved, reg) ? FrameRule::save : FrameRule::restore, column_of(reg),
                      function.save_depths[index(reg)]});
  });
  return rules_;
}

/// The record that all functions share. What a call pushes is the return address.
void Dwarf::start_frames(const FrameState& entry) {
  Cursor out = end_of(frames);
  const std::size_t record = out.open();
  out.zeros(offset_size);
  out.byte(1);  // The version of this section.
  out.text("zR");
  out.number(1);  // The unit of code.
  out.signed_number(-save_unit);
  out.byte(target_.dwarf.return_column);
  out.bytes({1, relative_signed_word});
  out.frame_rule({FrameRule::set_base, column_of(entry.base), entry.offset});
  if (entry.offset != 0) out.frame_rule({FrameRule::save, target_.dwarf.return_column, entry.offset});
  out.close_frame_record(record);
}

void Dwarf::add_frames(const MachineFunction& function, const Encoder& code) {
  Cursor out = end_of(frames);
  if (out.size() == 0) start_frames(function.frame_states[entry_state]);
  const std::size_t record = out.open();
  out.fixed(offset_size, out.size());  // Back to the shared record.
  out.refer_to(Reference::distance_to_function, function.symbol);
  out.fixed(offset_size, code.code().size());
  out.number(0);  // No data for a language's handlers.

  unsigned state = entry_state;
  std::uint32_t offset = 0;
  for (const Encoder::Mark& mark : code.marks()) {
    const unsigned next = mark.note.frame_state;
    if (next == state) continue;
    for (const FrameRule& rule : rules_between(function, std::exchange(state, next), next)) {
      out.advance_frame(mark.offset - offset);
      offset = mark.offset;
      out.frame_rule(rule);
    }
  }
  out.close_frame_record(record);
}

// Lines

std::string Dwarf::file_name(std::size_t file) const {
  return usable_name(module_.source_files[file]);
}

void Dwarf::start_lines() {
  Cursor out = end_of(lines);
  out.open();
  out.fixed(2, version);
  const std::size_t header = out.open();
  out.bytes({1, 1, 1});  // The unit of code, its operations, and that each row starts a statement.
  out.bytes({static_cast<std::uint8_t>(least_line_step), line_step_count, first_special_code});
  for (const std::uint8_t count : operand_counts) out.byte(count);
  out.byte(end_of_list);  // Of folders.
  for (std::size_t file = 0; file < module_.source_files.size(); ++file) {
    out.text(file_name(file));
    out.zeros(3);  // No folder, time or size.
  }
  out.byte(end_of_list);
  out.close(header);
}

void Dwarf::add_lines(const MachineFunction& function, const Encoder& code) {
  Cursor out = end_of(lines);
  if (out.size() == 0) start_lines();
  out.line_code(extended, 1 + out.address_size());
  out.byte(set_address);
  out.refer_to(Reference::function_start, function.symbol);

  out.row({.line = 1}, function.positions[0], 0);
  Encoder::Mark last{};
  for (const Encoder::Mark& mark : code.marks()) {
    if (mark.note.position == last.note.position) continue;
    out.row(function.positions[last.note.position], function.positions[mark.note.position],
            mark.offset - last.offset);
    last = mark;
  }
  out.line_code(advance_address, code.code().size() - last.offset);
  out.bytes({extended, 1, end_sequence});
}

// The unit and its functions

void Dwarf::add_entry(const MachineFunction& function) {
  subprograms_.push_back({function.symbol, function.positions[0]});
}

void Dwarf::write_abbreviations() {
  Cursor out = end_of(abbreviations);
  const auto declare = [&](Abbreviation own, Tag tag, bool has_children,
                           std::initializer_list<std::pair<Attribute, AttributeForm>> attributes) {
    out.bytes({own, tag, static_cast<std::uint8_t>(has_children)});
    for (const auto& [attribute, form] : attributes) out.bytes({attribute, form});
    out.bytes({end_of_list, end_of_list});
  };
  declare(unit_entry, compile_unit, true,
          {{at_producer, as_string},
           {at_language, as_number},
           {at_name, as_string},
           {at_folder, as_string},
           {at_start, as_address},
           {at_ranges, as_offset},
           {at_lines, as_offset}});
  declare(function_entry, subprogram, false,
          {{at_name, as_string},
           {at_external, as_flag},
           {at_file, as_number},
           {at_line, as_number},
           {at_start, as_address},
           {at_end, as_address}});
  out.byte(end_of_list);
}

void Dwarf::write_entries() {
  Cursor out = end_of(entries);
  const std::size_t unit = out.open();
  out.fixed(2, version);
  out.refer_to(abbreviations);
  out.byte(out.address_size());

  std::error_code no_folder;
  out.byte(unit_entry);
  out.text("Tessera");
  out.number(language_c99);
  out.text(file_name(0));
  out.text(std::filesystem::current_path(no_folder));
  out.zeros(out.address_size());  // What the ranges count from.
  out.refer_to(ranges);
  out.refer_to(lines);

  Cursor covered = end_of(ranges);
  for (const auto& [symbol, position] : subprograms_) {
    out.byte(function_entry);
    out.text(usable_name(module_.symbols[symbol].name));
    out.byte(module_.symbols[symbol].linkage == ir::Linkage::internal ? 0 : 1);
    out.number(position.file + 1);
    out.number(position.line);
    for (Cursor* const table : {&out, &covered}) {
      table->refer_to(Reference::function_start, symbol);
      table->refer_to(Reference::function_end, symbol);
    }
  }
  covered.zeros(std::size_t{2} * out.address_size());
  out.byte(end_of_list);
  out.close(unit);
}

std::array<Dwarf::Table, Dwarf::part_count> Dwarf::finish() {
  if (!tables_[lines].bytes.empty()) end_of(lines).close(0);
  if (has_entries()) {
    write_abbreviations();
    write_entries();
  }
  return std::move(tables_);
}

}  // namespace tessera::codegen
