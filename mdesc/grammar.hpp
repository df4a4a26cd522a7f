// A description once it is checked: loops are unrolled, names are numbers, and commuted forms are derived.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ir/peephole.hpp"
#include "ir/terminal.hpp"
#include "mdesc/expression.hpp"
#include "mdesc/rewrite.hpp"
#include "support/diagnostics.hpp"

namespace tessera::mdesc {

inline constexpr unsigned register_limit = 64;
inline constexpr unsigned nonterminal_limit = 250;
inline constexpr unsigned production_limit = 60'000;
inline constexpr unsigned operand_count_limit = 3;
inline constexpr unsigned pattern_depth_limit = 8;
inline constexpr unsigned cost_limit = 10'000;

struct Register {
  struct View {
    unsigned size;
    std::string name;
  };

  std::string name;
  unsigned number;  ///< Its position in its `registers` line, which encodings use.
  std::vector<View> views;
};

struct Nonterminal {
  enum class Kind {
    statement,
    registers,
    memory,   ///< A class whose values live in the frame.
    stack,    ///< A class whose values live on an evaluation stack.
    operand,  ///< A part of the instruction that uses it.
  };

  std::string name;
  Kind kind;
  ValueType value{ValueType::code};    ///< What an operand's actions give.
  std::vector<ir::Type> types{};       ///< What a class holds.
  std::vector<unsigned> registers{};   ///< In the order in which to allocate them.
  Location location = Location::none;  ///< Of its declaration, or else of its first rule.

  bool is_class() const { return kind != Kind::statement && kind != Kind::operand; }
  /// Whether it is a class whose values instructions name.
  bool is_allocated() const { return kind == Kind::registers || kind == Kind::memory; }
};

struct OwnOperator {
  std::string name;
  unsigned operand_count;
  Location location = Location::none;
  unsigned external_number = 0;  ///< In iburg's format.
};

struct Record {
  struct Field {
    std::string name;
    ValueType type;
  };

  std::string name;
  std::vector<Field> fields;
};

/// Something that a rule's action can name. Local number N of an action or a guard is the rule's operand N.
struct Operand {
  enum class Kind {
    result,
    subtree,  ///< Matched by a nonterminal.
    constant,
    symbol,
    slot,
    spill,
    temporary,
    target,
    size,
    source_size,
    earlier_step,  ///< In a peephole rule: the operands after it are those of the earlier instruction.
    later_step,
  };

  std::string name;
  Kind kind;
  unsigned nonterminal = 0;
  std::optional<unsigned> fixed_register{};
};

struct Rule {
  Location location;
  unsigned nonterminal;
  unsigned cost = 0;
  /// The result, then what the pattern binds from left to right, then the rest.
  std::vector<Operand> operands{};
  std::optional<unsigned> tied_operand{};
  bool has_early_result = false;
  std::uint64_t clobbers = 0;
  /// Whether `size` is that of the root's operand, as for a comparison or a store.
  bool is_sized_by_source = false;
  Expression action{};
  /// Outside a machine: the function of the user's that is its action, if it has one.
  std::string action_name{};
  unsigned external_number = 0;  ///< In iburg's format.
  /// What peephole rules call it.
  std::vector<std::string> roles{};
};

struct Peephole {
  /// An instruction of one of `rules`. Its first form is of one of `inner_rules`, if there are any.
  struct Step {
    std::vector<unsigned> rules;
    std::vector<unsigned> inner_rules{};
  };

  ir::PeepholeRule::Relation relation;
  std::array<Step, 2> steps;  ///< The earlier one, and the later.
  Rule rule;                  ///< Of the instruction that it makes.
};

struct Pattern {
  std::vector<ir::Terminal> terminals{};  ///< Any of these, sorted. Empty for a nonterminal.
  unsigned nonterminal = 0;
  std::vector<Pattern> kids{};
  std::optional<unsigned> operand{};  ///< The one that it binds, or repeats.
  bool is_repeat = false;
  /// For a leaf: what must hold of its value, which is local 0.
  std::vector<Expression> conditions{};

  bool is_nonterminal() const { return terminals.empty(); }
};

/// The way down from a pattern's root, as positions of operands.
using Path = std::vector<std::uint8_t>;

/// A condition on several nodes of a pattern.
struct Guard {
  std::vector<Path> paths;
  /// Its local N is the value of the leaf at `paths[N]`. Without it, the two paths must lead to equal trees.
  std::optional<Expression> condition;

  bool operator==(const Guard&) const = default;
};

/// A rule with its pattern in one of the orders that commutativity allows.
struct Production {
  unsigned rule;
  Pattern pattern;
  std::vector<Path> operand_paths;  ///< By operand; empty for those that the pattern does not bind.
  std::vector<Guard> guards;
};

/// A property of the machine, as the assignment to a member of `codegen::Target` that it stands for.
struct Setting {
  enum class Kind { integers, texts, macros, type };

  std::string_view member;
  Kind kind;
  bool is_list;
  std::vector<std::int64_t> integers{};
  std::vector<std::string> texts{};  ///< For macros, each name and then its body.
};

/// The C that a grammar in iburg's format puts around its matcher.
struct BurgText {
  std::string head;
  std::string tail;
};

struct Grammar {
  std::string name;
  /// Otherwise it describes only a matcher, for trees of its own operators.
  bool is_machine = false;
  bool has_encodings = false;
  bool prints_by_distance = false;
  ir::Type pointer = ir::Type::i64;
  std::vector<Setting> settings;
  std::optional<BurgText> burg_text;  ///< Present if it was read from iburg's format.

  std::vector<Register> registers;
  std::vector<OwnOperator> operators;
  std::vector<Nonterminal> nonterminals;  ///< A machine's first is `stmt`, and a `.brg`'s its start.
  std::vector<Record> records;
  std::vector<Function> functions;  ///< Each stands after those that it calls.
  std::vector<Rule> rules;
  std::vector<Production> productions;
  std::vector<Peephole> peepholes;  ///< Instructions number their rules after `rules`.
  std::vector<Rewrite> rewrites;    ///< A description that has these has no other rules.

  ir::Terminal first_own_terminal() const { return is_machine ? ir::terminal_count : 0; }
  unsigned terminal_count() const { return first_own_terminal() + operators.size(); }
  const Rule& rule_of(const Production& production) const { return rules[production.rule]; }
  /// By the number that an instruction has.
  const Rule& any_rule(std::size_t number) const {
    return number < rules.size() ? rules[number] : peepholes[number - rules.size()].rule;
  }
};

/// Reads iburg's format if the file's name ends in `.brg`, or its text starts with `%`.
/// Throws `ReportedError` if the description has mistakes.
Grammar read(const SourceFile& file, Diagnostics& diagnostics);

}  // namespace tessera::mdesc
