#pragma once

#include <cstdint>
#include <variant>

#include "frontend/c/tree/expression.hpp"

namespace tessera::c {

/// A place to jump to: a named label, a `case`, or the target of `break` or `continue`.
enum class LabelId : std::uint32_t { none };

namespace stmt {

struct Evaluate {
  ExprId expression = ExprId::none;
};

struct Block {
  List<StmtId> items{};
};

struct Arm {
  ExprId condition;
  StmtId body;
};

/// A whole `else if` chain, so that its length costs no depth.
struct If {
  List<Arm> arms{};
  StmtId otherwise = StmtId::none;
};

struct Loop {
  ExprId condition = ExprId::none;
  ExprId step = ExprId::none;
  StmtId body = StmtId::none;
  LabelId break_label = LabelId::none;
  LabelId continue_label = LabelId::none;
  bool tests_first = true;
};

struct Case {
  std::int64_t low;
  std::int64_t high;
  LabelId label;
  Location location;
};

struct Switch {
  ExprId value = ExprId::none;
  StmtId body = StmtId::none;
  List<Case> cases{};
  LabelId default_label = LabelId::none;
  LabelId break_label = LabelId::none;
};

struct Label {
  LabelId label;
};

/// Also `break` and `continue`.
struct Goto {
  LabelId label;
  StmtId exit = StmtId::none;  ///< Ends the variables whose scopes it leaves, if they need that.
};

struct ComputedGoto {
  ExprId address;
};

struct Return {
  ExprId value;
};

/// Makes room for a variable-length array, which lasts until `saved_stack` is restored.
struct Allocate {
  LocalId array;
  LocalId saved_stack;
};

struct Release {
  LocalId saved_stack;
};

}  // namespace stmt

/// How control can enter a statement other than at its start.
using Entries = std::uint8_t;
inline constexpr Entries by_goto = 1;
inline constexpr Entries by_case = 2;

struct Stmt {
  using Node = std::variant<stmt::Block, stmt::Evaluate, stmt::If, stmt::Loop, stmt::Switch, stmt::Label,
                            stmt::Goto, stmt::ComputedGoto, stmt::Return, stmt::Allocate, stmt::Release>;

  Node node{};
  Location location = Location::none;
  Entries entries = 0;

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&node);
  }
};

}  // namespace tessera::c
