// What a name can stand for.
#pragma once

#include <variant>

#include "frontend/pascal/meaning/types.hpp"
#include "ir/function.hpp"

namespace tessera::pascal {

struct Routine;
struct StandardRoutine;

struct Constant {
  const Type* type;
  std::int64_t ordinal = 0;
  double real = 0;
  std::string characters{};
};

struct Variable {
  /// The routines in its own are translated first, so it is known by then whether they use it.
  enum Home : std::uint8_t { undecided, in_register, in_slot, in_frame, global };

  const Type* type;
  Routine* owner;
  const Token* token;
  bool is_reference = false;  ///< Its home holds its address.
  bool is_parameter = false;
  bool is_copied = false;  ///< From the address that a call passes.
  bool is_bound = false;   ///< Of a conformant array: it can only be read.
  bool controls_loop = false;
  /// Where a routine in its own may change it.
  const Token* threat = nullptr;

  Home home = undecided;
  ir::VariableId id = ir::VariableId::none;
  /// For `in_slot`; for `in_register`, where it waits while it is a `var` parameter.
  ir::SlotId slot = ir::SlotId::none;
  std::uint64_t offset = 0;
  ir::SymbolId symbol = ir::SymbolId::none;
};

struct Heading {
  struct Section {
    Nodes names;
    const Type* type;  ///< Null for a procedure or a function.
    bool is_variable = false;
    const Heading* heading = nullptr;
  };

  std::vector<Section> sections{};
  const Type* result = nullptr;
};

struct Label {
  const Token* token;
  ir::BlockId block = ir::BlockId::none;
  bool is_placed = false;
  bool is_reachable = false;  ///< From the statement that is being translated.
  /// A `goto` in another routine.
  const Token* outside_use = nullptr;
};

/// A procedure, a function, or the program.
struct Routine {
  const Token* token;
  Routine* parent;
  std::string path;  ///< Its symbol's name.
  ir::SymbolId symbol = ir::SymbolId::none;
  const Heading* heading = nullptr;
  bool is_forward = false;
  bool is_external = false;
  bool has_routines = false;
  bool has_result = false;  ///< Whether a statement assigns it.

  std::vector<Variable*> variables{};
  std::map<std::int64_t, Label> labels{};
  Variable* result = nullptr;
  /// Where a `goto` from another routine comes down.
  Variable* landing = nullptr;
  /// Of the record that static links point to. It starts with the routine's own link.
  std::uint64_t frame_size = 0;

  bool is_program() const { return parent == nullptr; }
  /// The program's variables need no link to be found.
  bool takes_link() const { return !is_program() && !parent->is_program() && !is_external; }
};

struct RoutineParameter {
  const Heading* heading;
  Variable* code;
  Variable* link;
};

using Entity =
    std::variant<const Constant*, const Type*, Variable*, Routine*, RoutineParameter, const StandardRoutine*>;

}  // namespace tessera::pascal
