// A machine as the back end sees it. The generator fills this in from the machine's description.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "codegen/calling_convention.hpp"
#include "codegen/frame.hpp"
#include "codegen/matcher.hpp"
#include "ir/peephole.hpp"
#include "ir/production.hpp"
#include "ir/target_info.hpp"

namespace tessera::codegen {

inline constexpr unsigned statement_nonterminal = 0;

struct RegisterView {
  unsigned size;
  std::string_view name;
};

struct RegisterInfo {
  std::string_view name;
  std::uint8_t number;  ///< As encodings have it.
  std::span<const RegisterView> views;
};

enum class Storage : std::uint8_t { registers, memory, stack };

struct RegisterClass {
  unsigned nonterminal;
  Storage storage;
  ir::Type widest;
  std::vector<Reg> order;
  RegMask members;
};

using ir::OperandSpec;
using ir::Production;

/// A module may have more: see `Sections`.
enum class Section : std::uint16_t { text, data, constants, relocated_constants, zeros };
inline constexpr unsigned section_count = 5;

/// The assembler's syntax; by default that of GNU as for ELF. Directives are formats for {fmt}.
struct Spelling {
  std::string_view register_prefix;
  std::string_view private_prefix = ".L";
  std::string_view file_start;
  std::string_view file_end = "\t.section .note.GNU-stack,\"\",%progbits";
  std::array<std::string_view, section_count> sections{"\t.text", "\t.data", "\t.section .rodata",
                                                       "\t.section .data.rel.ro,\"aw\"", "\t.bss"};
  std::string_view named_section = "\t.section \"{0}\",\"{1}\"";
  std::string_view label = "{0}:";
  std::string_view global = "\t.globl {0}";
  std::string_view weak = "\t.weak {0}";
  std::string_view hidden = "\t.hidden {0}";
  std::string_view alias = "\t.set {0}, {1}";
  std::string_view function = "\t.type {0}, %function";
  std::string_view object = "\t.type {0}, %object";
  std::string_view end = "\t.size {0}, . - {0}";
  std::string_view align = "\t.balign {0}";
  std::string_view loop_align = "\t.balign {0},,{1}";
  std::string_view bytes = "\t.byte {0}";
  std::string_view zeros = "\t.zero {0}";
  std::string_view address = "\t.{1}byte {0}";
};

struct ElfInfo {
  std::uint16_t machine = 0;
  std::uint32_t flags = 0;
  std::uint32_t address_relocation = 0;
  /// Those of 32 bits: an offset in a section, and the distance to a symbol.
  std::uint32_t offset_relocation = 0;
  std::uint32_t distance_relocation = 0;
  std::uint8_t padding_byte = 0;
};

struct DwarfInfo {
  /// By register; those past its end count on from the last. Empty for a target that gets no tables.
  std::vector<unsigned> numbers;
  unsigned return_column = 0;
};

/// The Debian packages to name when something is missing.
struct Packages {
  std::string_view tools;
  std::string_view runner;
  std::string_view library;
};

class Printer;
class Encoder;
template <class Out>
using Action = void (*)(Out&, Form);

struct Target {
  /// The description, for the tools that speak of its rules.
  std::string_view description_name;
  std::string_view description_text;

  ir::TargetInfo info;
  /// Without one, the linker assembles too.
  std::vector<std::string> assembler;
  /// The command that lists an object's instructions, with objdump's flags.
  std::vector<std::string> disassembler;
  /// The command that prints an object as assembly, which assembles back to the same object.
  std::vector<std::string> lister;
  /// Without one, programs have only `putchar` and `exit`.
  bool has_c_library = true;
  /// Without it, programs are linked with the arithmetic of `runtime/`.
  bool has_libgcc = true;
  /// An assembly file that each program is linked with first.
  std::string_view startup;
  Packages packages;
  bool allows_unaligned_access = false;
  unsigned stack_alignment = 16;
  unsigned function_alignment = 4;
  unsigned loop_alignment = 1;
  unsigned loop_padding_limit = 63;
  /// Those of 1 to 8 bytes, or 0 for a size that has none.
  std::array<std::uint64_t, 8> no_ops{};
  Spelling spelling;
  ElfInfo elf;
  DwarfInfo dwarf;

  std::span<const RegisterInfo> registers;
  std::vector<RegisterClass> classes;
  std::vector<std::string_view> own_operators;

  Matcher matcher;
  const Production* productions = nullptr;
  const OperandSpec* operand_specs = nullptr;
  std::span<const ir::RuleTraits> rule_traits;
  /// An instruction that one of them made has a rule's number past those of `rule_traits`.
  std::span<const ir::PeepholeRule> peepholes;
  /// Each runs the action of the form's rule. A description without encodings has no `encode`.
  std::function<void(Printer&, Form)> print;
  std::function<void(Encoder&, Form)> encode;
  /// Whether the text of some branch depends on how far its label is, which only the encoder can tell.
  bool prints_by_distance = false;

  std::function<std::unique_ptr<Frame>()> make_frame;
  std::function<std::unique_ptr<CallingConvention>(Forest&)> make_calling_convention;

  /// A function's start is all that is known to be aligned.
  unsigned block_alignment() const { return std::min(loop_alignment, function_alignment); }

  void add_class(unsigned nonterminal, Storage storage, const std::vector<ir::Type>& types,
                 const std::vector<unsigned>& order);
  bool holds(ir::Type type) const { return class_numbers_[index(type)] != 0; }
  /// `type` is one that the machine holds.
  unsigned class_number(ir::Type type) const { return class_numbers_[index(type)] - 1; }
  const RegisterClass& class_of(ir::Type type) const { return classes[class_number(type)]; }

  std::span<const OperandSpec> operands_of(const Production& production) const {
    return {operand_specs + production.first_operand, production.operand_count};
  }

 private:
  std::array<std::uint8_t, ir::type_count> class_numbers_{};  ///< From 1.
};

}  // namespace tessera::codegen
