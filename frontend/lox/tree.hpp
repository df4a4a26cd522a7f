// A program whose names are resolved. The addresses of tokens serve as places in it.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>

#include "frontend/lox/syntax/lexer.hpp"

namespace tessera::lox {

enum class Kind : std::uint8_t {
#define NODE(kind) kind,
#include "frontend/lox/syntax/nodes.def"
#undef NODE
};

/// That something is always a number. It holds until `infer` refutes it.
struct Guess {
  static constexpr std::uint32_t no_link = UINT32_MAX;

  std::uint32_t lives = 1;  ///< How many refutations end it.
  std::uint32_t first_link = no_link;

  explicit operator bool() const { return lives > 0; }
};

struct Function;
struct Class;

struct Loop {
  const Token* first;
  const Token* last = nullptr;
  bool has_calls = false;
};

struct Variable {
  Name name{};
  const Function* owner = nullptr;
  std::uint32_t function_depth = 0;
  std::uint32_t loop_depth = 0;  ///< Within its owner.
  std::uint32_t scope_depth = 0;
  bool is_defined = false;   ///< So far, while the program is read.
  bool is_captured = false;  ///< Whether a function other than its owner names it.
  bool has_early_use = false;
  /// Where it gets a value other than its first, in order.
  std::vector<const Token*> assignments{};
  const Token* last_use = nullptr;
  const Loop* last_loop = nullptr;  ///< The last that uses it and does not declare it.
  Function* function = nullptr;     ///< That it is declared as.
  Class* declared_class = nullptr;
  Guess is_number{};

  bool is_global() const { return scope_depth == 0; }
  /// Whether its declaration runs at most once.
  bool is_single() const { return function_depth == 0 && loop_depth == 0; }
  bool is_constant() const { return assignments.empty(); }
  bool is_boxed() const { return is_captured && !is_single() && !is_constant(); }
  bool is_live_at(const Token* place) const {
    return (last_use && last_use >= place) || (last_loop && last_loop->last >= place);
  }
  bool is_assigned_within(const Token* first, const Token* last) const {
    const auto found = std::ranges::lower_bound(assignments, first);
    return found != assignments.end() && *found <= last;
  }
};

/// What a closure, or a class for all its methods, takes from the functions around it.
struct Captures {
  std::vector<const Variable*> variables;
  std::unordered_map<const Variable*, std::uint32_t> positions;
};

struct Node {
  Kind kind;
  const Token* first;  ///< For an operation after an operand, its operator.
  const Token* last;
  std::vector<Node*> children{};
  Variable* variable = nullptr;
  Function* function = nullptr;           ///< That it is, or returns from.
  const Class* declared_class = nullptr;  ///< That it is, or whose superclass it names.
  const Loop* loop = nullptr;
  std::uint32_t height = 1;
  bool is_early = false;  ///< Whether it names a global that may not be defined yet.
  bool is_callee = false;
  bool falls_through = true;
  Guess is_number{};

  bool is(Kind other) const { return kind == other; }
  const Node& operator[](std::size_t position) const { return *children[position]; }
  /// These form chains of any length through their left operands, which nothing may recurse along.
  bool is_operation() const { return is(Kind::binary) || is(Kind::logical); }
  std::size_t argument_count() const { return children.size() - 1; }
};

struct Function {
  std::uint32_t number = 0;  ///< 0 for the script.
  const Token* name = nullptr;
  const Node* body = nullptr;
  Class* method_of = nullptr;
  Variable* receiver = nullptr;
  std::vector<Variable*> parameters{};
  Captures own_captures{};
  /// Holds the closure or the class, if it reads their captures.
  Variable environment{};
  std::size_t size = 0;  ///< In nodes.
  bool is_initialiser = false;
  bool has_calls = false;
  /// Whether all its calls are known, so that it can take and give numbers as they are.
  bool is_sealed = false;
  Guess gives_number{};

  bool is_script() const { return number == 0; }
  bool has_environment() const { return environment.last_use != nullptr; }
};

struct Class {
  std::uint32_t number = 0;
  Name name{};
  const Node* superclass = nullptr;
  Variable* super = nullptr;
  std::map<Name, const Function*> methods{};
  std::set<Name> fields{};  ///< That it sets through `this`.
  Captures captures{};
};

/// All that the program does with one name after a dot.
struct Property {
  std::vector<Function*> methods;
  bool is_field = false;
  Guess is_number;
  Guess gives_number;
};

struct Program {
  Interner names;
  std::vector<Token> tokens;
  std::deque<Node> nodes;
  std::deque<Variable> variables;
  std::deque<Function> functions;
  std::deque<Class> classes;
  std::deque<Loop> loops;
  std::unordered_map<Name, Property> properties;
  std::set<Name> outside_fields;  ///< Those that are set other than through `this`.
  Variable* clock = nullptr;
  Name init{};
};

/// Throws `Rejected`.
void parse(std::string_view text, Program& program);

/// Settles each `Guess`, and which functions are sealed.
void infer(Program& program);

/// The declaration that an expression is sure to name, or null.
inline Function* known_function(const Node& node) {
  return node.is(Kind::variable) && node.variable->is_constant() ? node.variable->function : nullptr;
}

inline const Class* known_class(const Node& node) {
  return node.is(Kind::variable) && node.variable->is_constant() ? node.variable->declared_class : nullptr;
}

}  // namespace tessera::lox
