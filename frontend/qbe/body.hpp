// A function as it is written. The whole of it is read before any is built, since a temporary's type, and
// whether it needs a variable, can depend on the last line.
#pragma once

#include <span>

#include "frontend/qbe/definitions.hpp"

namespace tessera::qbe {

enum class TemporaryId : std::uint32_t { none = UINT32_MAX };
enum class LabelId : std::uint32_t { start, none = UINT32_MAX };

struct Temporary {
  const Token* mention;
  ir::Type type = ir::Type::none;  ///< `none` until it is assigned.
  LabelId home = LabelId::none;    ///< The block of its first assignment.
  /// False if it is assigned once, and that plainly comes before each use.
  bool needs_variable = false;
  /// The one type that is loaded and stored at it, as long as it is used for nothing else.
  ir::Type cell = ir::Type::none;
  bool escapes = false;
};

struct Label {
  const Token* mention;
  bool is_defined = false;
  /// Its instructions.
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::array<LabelId, 2> successors{LabelId::none, LabelId::none};
  std::uint32_t predecessor_count = 0;
  const Token* last_phi = nullptr;  ///< That names it.
};

struct Operand {
  const Token* token;
  /// The type of an argument or a parameter, or the label of a phi's operand.
  const Token* prefix = nullptr;
  /// Its `TemporaryId`, `LabelId` or `ir::SymbolId`.
  std::uint32_t id = 0;
};

struct Instruction {
  const Token* word = nullptr;
  const Token* type = nullptr;  ///< Of its result.
  TemporaryId result = TemporaryId::none;
  /// Its operands. A call's are the callee and the arguments; a phi's last is the temporary that they go to.
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::uint32_t fixed_count = ir::Signature::not_variadic;
};

/// An assignment that a block makes, just before it leaves, for a phi in a successor.
struct PhiInput {
  LabelId from;
  TemporaryId to;
  Operand value;
};

struct Body {
  ir::SymbolId symbol = ir::SymbolId::none;
  /// Its operands are the parameters.
  Instruction heading;
  std::vector<Instruction> instructions;
  std::vector<Operand> operands;
  IdVector<TemporaryId, Temporary> temporaries;
  IdVector<LabelId, Label> labels;
  std::vector<LabelId> order;
  std::vector<PhiInput> phi_inputs;  ///< Sorted by `from`.

  std::span<const Operand> operands_of(const Instruction& instruction) const {
    return {operands.data() + instruction.first, operands.data() + instruction.end};
  }
};

/// The type of the temporary that holds a value of the type that `token` names.
inline ir::Type base_type_of(const Token& token) {
  const ir::Type type = type_of(token);
  return byte_width(type) < 4 ? ir::Type::i32 : type;
}

/// What an instruction compares, converts, loads or stores.
inline ir::Type source_type_of(const Instruction& instruction) {
  const ir::Type source = instruction.word->operation().source;
  return source == ir::Type::none ? type_of(*instruction.type) : source;
}

/// Collects a `Body` and checks all of it but its operands' types. The grammar calls these members in the
/// order of the text.
class BodyReader {
 public:
  BodyReader(Definitions& definitions, Words& words) : definitions_(definitions), words_(words) {}

  void begin_function();
  void set_name(const Token& name) { body_.symbol = definitions_.define(name, ir::SymbolKind::function); }
  void end_heading();
  void begin_block(const Token& label);
  /// What it gives lasts until the next function.
  const Body& end_function(const Token& brace);

  void set_result(const Token& name) { result_ = &name; }
  void set_type(const Token& type) { current_.type = &type; }
  void set_word(const Token& word) { current_.word = &word; }
  void set_prefix(const Token& prefix) { prefix_ = &prefix; }
  void add_operand(const Token& token);
  void add_global(const Token& name, bool is_thread_local);
  void mark_variadic(const Token& ellipsis);
  void end_instruction();

 private:
  /// A name's number, if `function` is the current one.
  struct Meaning {
    std::uint32_t function = 0;
    std::uint32_t id = 0;
  };

  template <class Id, class Entry>
  Id find(const Token& name, IdVector<Name, Meaning>& meanings, IdVector<Id, Entry>& entries);
  Instruction take_instruction();
  void check_result(const Instruction& instruction) const;
  void check_operands(const Instruction& instruction) const;
  void check_environment(const Instruction& instruction) const;
  void note_uses(const Instruction& instruction);
  void assign(TemporaryId id, ir::Type type, const Token& name);
  void leave_block(std::span<const LabelId> successors);
  void add_phi_inputs(LabelId block, Instruction& phi);

  Definitions& definitions_;
  Words& words_;
  Body body_;
  std::uint32_t function_number_ = 0;
  IdVector<Name, Meaning> temporary_names_;
  IdVector<Name, Meaning> label_names_;
  LabelId block_ = LabelId::none;  ///< `none` after a jump.
  Instruction current_;
  const Token* result_ = nullptr;
  const Token* prefix_ = nullptr;
};

}  // namespace tessera::qbe
