// The translator checks the tree and builds IR in one walk. These are its state, and what its parts offer
// each other.
#pragma once

#include <boost/container/static_vector.hpp>
#include <functional>

#include "frontend/pascal/translate/emitter.hpp"

namespace tessera::pascal {

/// A variable, or a part of one.
struct Place {
  const Type* type;
  Value address = Value::none;  ///< `none` for a variable `in_register`.
  Variable* whole = nullptr;
  bool is_in_packed = false;
  bool is_tag = false;
};

/// Of 64 members each, from 0 on. Those that are left out are empty.
using SetWords = boost::container::static_vector<Value, 4>;

/// What an expression gives.
// NOLINTNEXTLINE(bugprone-exception-escape): one static_vector always fits in another.
struct Operand {
  const Type* type;
  Value value = Value::none;  ///< A scalar, or the address of anything but a set.
  Range range{};              ///< Of an ordinal, or of a set's members.
  SetWords words{};
  bool is_scratch = false;  ///< A string that nothing else reads.
};

/// The field that a real is written in by default.
inline constexpr int real_width = 22;

/// Characters in memory.
struct Text {
  Value address;
  Value length;
};

struct Translation : Environment {
  struct Loop {
    BlockId next;
    BlockId after;
  };

  Translation(ir::Module& module, const Options& options, Interner& names, Diagnostics& diagnostics)
      : Environment(module.layout, names, options.is_strict),
        out(module, options),
        diagnostics(diagnostics) {}

  Emitter out;
  Diagnostics& diagnostics;
  Variable* input = nullptr;
  Variable* output = nullptr;

  // Of the routine whose statements are being translated
  Routine* routine = nullptr;
  Value frame = Value::none;
  Value link = Value::none;
  BlockId exit = BlockId::none;
  std::vector<Loop> loops;
  std::vector<Place> opened_records;
};

struct Call {
  const Node& name;
  Nodes arguments;
};

struct StandardRoutine {
  std::string_view name;
  Operand (*translate)(Translation&, const Call&);  ///< A procedure gives no type.
  Range argument_count;
  bool is_extension = false;
};

// frames.cpp
/// Puts it where the routines in its owner can reach it.
void share(Translation& t, Variable& variable);
/// Gives it a home if it has none yet.
void settle(Translation& t, Variable& variable);
Value frame_of(Translation& t, const Routine& routine);
/// Where the variable itself is, even if it holds an address.
Place home_of(Translation& t, Variable& variable);
Place place_of(Translation& t, Variable& variable);
Value read_home(Translation& t, Variable& variable);
void write_home(Translation& t, Variable& variable, Value value);

// places.cpp
std::optional<Place> field_of_opened_record(Translation& t, const Node& name);
/// Nothing if the node is another kind of expression.
std::optional<Place> try_place(Translation& t, const Node& node);
Place place_of(Translation& t, const Node& node);
/// For a place that a statement changes.
Place target_of(Translation& t, const Node& node);
void threaten(Translation& t, const Place& place, const Node& node);
Place select(Translation& t, Place place, Nodes selectors);
std::pair<Value, Value> bounds_of(Translation& t, const Type* array);
Value size_of(Translation& t, const Type* type);
Value element_address(Translation& t, const Type* array, Value address, Value index);

// assignment.cpp
Operand read(Translation& t, const Place& place);
Value as_real(Translation& t, const Operand& number);
/// Checks a scalar against `type`, and converts it.
Value assignable(Translation& t, const Type* type, const Operand& operand, const Node& node);
void assign(Translation& t, const Place& place, const Operand& operand, const Node& node);

// expressions.cpp
Operand evaluate(Translation& t, const Node& node);
/// Of `type`, or of a subrange of it.
Operand evaluate_as(Translation& t, const Type* type, const Node& node);
Operand evaluate_ordinal(Translation& t, const Node& node);
Operand evaluate_number(Translation& t, const Node& node);
void branch_on(Translation& t, const Node& condition, BlockId if_true, BlockId if_false);
inline Operand truth(Translation& t, Value value) {
  return {t.types.boolean, value, {0, 1}};
}
inline Operand whole_number(Translation& t, std::int64_t value) {
  return {t.types.integer, t.out.number(value), {value, value}};
}

// operators.cpp
Operand apply(Translation& t, const Node& operation, const Operand& a, const Operand& b);
/// `op` is `add`, `sub` or `mul`.
Operand arithmetic(Translation& t, Op op, const Operand& a, const Operand& b);

// sets.cpp
Operand construct_set(Translation& t, const Node& node);
Operand read_set(Translation& t, const Type* type, Value address);
void assign_set(Translation& t, const Place& place, const Operand& set);
/// Nothing if sets have no such operator.
std::optional<Operand> apply_to_sets(Translation& t, TokenKind op, const Operand& a, const Operand& b);
Operand membership(Translation& t, const Operand& member, const Node& set);

// strings.cpp
Text text_of(Translation& t, const Operand& operand);
Text text_of(Translation& t, const Node& node);
void assign_string(Translation& t, const Place& place, const Text& text);
Operand concatenate(Translation& t, const Operand& a, const Operand& b);
/// An `i32` that lies to 0 as `a` does to `b`.
Value compare_texts(Translation& t, const Operand& a, const Operand& b, bool needs_order);
std::span<const StandardRoutine> string_routines();

// calls.cpp
ir::Signature signature_of(Translation& t, const Heading& heading, bool takes_link, bool is_external);
/// The entity is a routine of some kind. A procedure gives no type.
Operand call(Translation& t, const Entity& callee, const Call& call);

// files.cpp
Place buffer_of(Translation& t, const Place& file);
std::span<const StandardRoutine> file_routines();

// standard_functions.cpp and standard_procedures.cpp
std::span<const StandardRoutine> standard_functions();
std::span<const StandardRoutine> standard_procedures();

// statements.cpp
/// A routine's own statements. `resumption` is 0, or 1 more than the label to start from; or `none`.
void translate_body(Translation& t, const Node& sequence, Value resumption);

// declarations.cpp
/// It translates the routines that it meets.
void declare_all(Translation& t, Routine& routine, const Node& block);

// routines.cpp
/// In the order in which calls pass them.
using Parameters = std::vector<Variable*>;
void translate_routine(Translation& t, Routine& routine, const Node& body, const Parameters& parameters);

struct RoutineCode {
  Routine& routine;
  ir::Signature signature;
  const Node& body;
  const Parameters& parameters;
  std::function<void()> start;   ///< Once its variables are there.
  std::function<void()> finish;  ///< After its statements.
};
void translate_function(Translation& t, const RoutineCode& code);

// program.cpp
void translate_program(Translation& t, const Node& program, const std::string& source_name);

}  // namespace tessera::pascal
