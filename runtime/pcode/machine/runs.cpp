// A dispatch costs more than most instructions. Rules combine what is in one tree; the handlers here run two
// or three common instructions in a row, and so combine across trees and labels.
#include <algorithm>

#include "runtime/pcode/machine/execute.hpp"

namespace tessera::pcode {
namespace {

using enum Mode;
using enum Type;

struct Form {
  unsigned opcode;
  unsigned variant;
};

/// A form that the instruction set lacks does not compile.
consteval Form form(std::string_view name, Op op, Type type, Type source,
                    std::array<Mode, operand_limit> modes) {
  for (unsigned opcode = 0;; ++opcode) {
    const Definition& definition = instruction_set[opcode];
    if (definition.name != name || definition.op != op || definition.type != type ||
        definition.source != source)
      continue;
    const unsigned variant = variant_number(definition, [&](unsigned position) { return modes[position]; });
    if (Variant(definition, variant).modes == modes) return {opcode, variant};
  }
}

consteval Form named(std::string_view name, std::array<Mode, operand_limit> modes = {}) {
  return form(name, Op::constant, none, none, modes);
}
consteval Form push(Type type, Mode from) {
  return form("push", Op::constant, type, none, {from, stack});
}
consteval Form move(Type type, Mode from, Mode to) {
  return form("move", Op::constant, type, none, {from, to});
}
consteval Form widen(Op op, Type type, Type source, Mode from, Mode to) {
  return form("", op, type, source, {from, to});
}
consteval Form binary(Op op, Type type, Mode a, Mode b, Mode to) {
  return form("", op, type, none, {a, b, to});
}
consteval Form branch(Op op, Type type, Mode a, Mode b) {
  return form("if", op, type, none, {a, b, label});
}

// What optimised Lua, SQLite, zlib and bzip2 execute most. The code grows with the cube of the first list's
// length, and with the square of the second's.

constexpr std::array commonest{
    move(i8, via_local, local),
    move(i32, local, local),
    move(i32, via_local, local),
    move(i64, local, local),
    move(i64, local, via_local),
    move(i64, via_local, local),
    named("address", {via_local, local}),
    named("element", {local, local, constant, constant, constant, local}),
    binary(Op::add, i32, local, constant, local),
    branch(Op::eq, i8, local, constant),
    branch(Op::ne, i32, local, constant),
};

constexpr std::array common{
    push(i8, local),
    push(i8, via_local),
    push(i8, local_indexed),
    push(i16, via_local),
    push(i32, local),
    push(i32, local_indexed),
    push(i64, local),
    push(i64, via_local),
    move(i8, constant, via_local),
    move(i8, via_local, via_local),
    move(i8, local_indexed, local),
    move(i16, via_local, local),
    move(i32, stack, local),
    move(i32, constant, local),
    move(i32, local, via_local),
    move(i64, constant, local),
    move(i64, via_local, via_local),
    move(i64, via_stack, local),
    named("address", {local_indexed, local}),
    named("address", {stack_indexed, local}),
    named("select"),
    form("index", Op::constant, i32, none, {local, local, constant, local}),
    named("extract", {local, constant, constant, stack}),
    widen(Op::sext, i64, i32, stack, stack),
    widen(Op::sext, i64, i32, local, stack),
    widen(Op::sext, i64, i32, stack, local),
    widen(Op::sext, i64, i32, local, local),
    widen(Op::zext, i32, i8, local, local),
    widen(Op::zext, i32, i8, via_local, local),
    widen(Op::zext, i32, i16, local_indexed, local),
    binary(Op::add, i32, stack, constant, local),
    binary(Op::add, i32, local, constant, stack),
    binary(Op::add, i32, stack, constant, stack),
    binary(Op::add, i64, local, local, stack),
    binary(Op::bit_and, i32, local, local, stack),
    binary(Op::shl, i32, stack, constant, stack),
    binary(Op::shr, i32, local, constant, stack),
    branch(Op::eq, i8, via_local, constant),
    branch(Op::ne, i8, local, constant),
    branch(Op::ne, i8, stack, local),
    branch(Op::eq, i32, local, constant),
    branch(Op::le, i32, local, constant),
    branch(Op::le, i32, local, local),
    branch(Op::lt, i32, local, local),
    branch(Op::gt, i32, local, constant),
    branch(Op::ule, i32, local, local),
    branch(Op::eq, i64, local, constant),
    branch(Op::ne, i64, local, constant),
};

/// These can only be the last of a run, like a direct call.
constexpr std::array leaving{
    named("jump", {label}),
    named("jump_to", {symbol_indexed}),
    named("dispatch", {local, constant, constant}),
    named("return"),
};

template <Step... steps>
struct Steps {
  template <Step... more>
  constexpr Steps<steps..., more...> operator+(Steps<more...>) const {
    return {};
  }
};

template <const auto& forms>
constexpr auto steps_of = []<std::size_t... at>(std::index_sequence<at...>) {
  return Steps<execute<forms[at].opcode, forms[at].variant>...>();
}
(std::make_index_sequence<forms.size()>());

/// The handlers that run `before` and then one step of each list, with a dimension for each list.
template <Step... before, Step... steps, class... Later>
constexpr auto table_of(Steps<before...>, Steps<steps...>, Later... later) {
  if constexpr (sizeof...(later) == 0) {
    return std::array<Handler, sizeof...(steps)>{handle<before..., steps>...};
  } else {
    return std::array{table_of(Steps<before..., steps>(), later...)...};
  }
}

// The shorter list starts the longer, so both tables number the steps alike.
constexpr auto leaving_steps = steps_of<leaving> + Steps<call_directly>();
constexpr auto ending_triples = leaving_steps + steps_of<commonest>;
constexpr auto ending_pairs = ending_triples + steps_of<common>;

constexpr auto singles = table_of(Steps<>(), ending_pairs);
constexpr auto pairs = table_of(Steps<>(), steps_of<commonest> + steps_of<common>, ending_pairs);
constexpr auto triples = table_of(Steps<>(), steps_of<commonest>, steps_of<commonest>, ending_triples);

std::size_t place_as_last(Handler handler) {
  return std::ranges::find(singles, handler) - singles.begin();
}

/// For a step that can only be last, it wraps around to beyond every table.
std::size_t place_as_earlier(Handler handler) {
  return place_as_last(handler) - (singles.size() - pairs.size());
}

}  // namespace

Handler handler_of_run(Handler first, Handler second) {
  const std::size_t a = place_as_earlier(first);
  const std::size_t b = place_as_last(second);
  return a < pairs.size() && b < pairs[a].size() ? pairs[a][b] : nullptr;
}

Handler handler_of_run(Handler first, Handler second, Handler third) {
  const std::size_t a = place_as_earlier(first);
  if (a >= triples.size()) return nullptr;
  const std::size_t b = place_as_earlier(second);
  const std::size_t c = place_as_last(third);
  return b < triples[a].size() && c < triples[a][b].size() ? triples[a][b][c] : nullptr;
}

}  // namespace tessera::pcode
