// P-code as the tools hold it. A listing and a file are two spellings of this.
#pragma once

#include <string>
#include <vector>

#include "ir/host/c_library.hpp"
#include "ir/module.hpp"
#include "runtime/pcode/instructions.hpp"

namespace tessera::pcode {

using ir::SymbolId;

/// Of a frame, and of a piece of data.
inline constexpr std::uint64_t size_limit = std::uint64_t{1} << 31;

/// An internal symbol that its unit does not define is imported. A signature is kept as a symbol's name.
struct Symbol {
  std::string name;
  ir::Linkage linkage = ir::Linkage::internal;
};

struct Operand {
  Mode mode = Mode::stack;
  SymbolId symbol = SymbolId::none;
  std::int32_t local = 0;
  std::int32_t scale = 0;
  std::int64_t number = 0;  ///< A constant or an offset.
};

struct Instruction {
  std::uint16_t opcode = label_opcode;
  std::array<Operand, operand_limit> operands{};

  const Definition& definition() const { return instruction_set[opcode]; }
  bool is(Action action) const { return definition().action == action; }
};

/// What one source file becomes. A function is a label, `enter`, and its body.
struct Unit {
  IdVector<SymbolId, Symbol> symbols;
  std::vector<Instruction> code;
  std::vector<ir::Data> data;

  bool starts_function(std::size_t at) const {
    return at + 1 < code.size() && code[at].is(Action::label) && code[at + 1].is(Action::enter);
  }

  /// A function's own signature is the first in it. Gives the code's size if a label or a call comes sooner.
  std::size_t signature_of(std::size_t function) const {
    for (std::size_t at = function + 1;
         at < code.size() && !code[at].is(Action::label) && !code[at].is(Action::call); ++at) {
      if (code[at].is(Action::signature)) return at;
    }
    return code.size();
  }

  template <class Visit>
  void for_each_definition(Visit visit) const {
    for (const Instruction& instruction : code) {
      if (instruction.is(Action::label)) visit(instruction.operands[0].symbol);
    }
    for (const ir::Data& item : data) visit(item.symbol);
  }
};

/// An object has one unit and no libraries.
struct Program {
  std::vector<Unit> units;
  ir::Libraries libraries;
};

}  // namespace tessera::pcode
