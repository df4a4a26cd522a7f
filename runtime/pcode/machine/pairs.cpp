// A dispatch costs more than most instructions. Rules combine what is in one tree; the handlers here run any
// two common instructions in a row, and so combine across trees and labels.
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

/// What optimised Lua, SQLite, zlib and bzip2 execute most. The code grows with the square of their number.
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
    move(i8, via_local, local),
    move(i8, via_local, via_local),
    move(i8, local_indexed, local),
    move(i16, via_local, local),
    move(i32, stack, local),
    move(i32, constant, local),
    move(i32, local, local),
    move(i32, local, via_local),
    move(i32, via_local, local),
    move(i64, constant, local),
    move(i64, local, local),
    move(i64, local, via_local),
    move(i64, via_local, local),
    move(i64, via_local, via_local),
    move(i64, via_stack, local),
    named("address", {via_local, local}),
    named("address", {local_indexed, local}),
    named("address", {stack_indexed, local}),
    named("select"),
    named("extract", {local, constant, constant, stack}),
    named("element", {local, local, constant, constant, constant, local}),
    widen(Op::sext, i64, i32, stack, stack),
    widen(Op::sext, i64, i32, local, stack),
    widen(Op::sext, i64, i32, stack, local),
    widen(Op::sext, i64, i32, local, local),
    widen(Op::zext, i32, i8, local, local),
    widen(Op::zext, i32, i8, via_local, local),
    widen(Op::zext, i32, i16, local_indexed, local),
    binary(Op::add, i32, stack, constant, local),
    binary(Op::add, i32, local, constant, stack),
    binary(Op::add, i32, local, constant, local),
    binary(Op::add, i32, stack, constant, stack),
    binary(Op::add, i64, local, local, stack),
    binary(Op::bit_and, i32, local, local, stack),
    binary(Op::shl, i32, stack, constant, stack),
    binary(Op::shr, i32, local, constant, stack),
    branch(Op::eq, i8, local, constant),
    branch(Op::eq, i8, via_local, constant),
    branch(Op::ne, i8, local, constant),
    branch(Op::ne, i8, stack, local),
    branch(Op::eq, i32, local, constant),
    branch(Op::ne, i32, local, constant),
    branch(Op::le, i32, local, constant),
    branch(Op::le, i32, local, local),
    branch(Op::lt, i32, local, local),
    branch(Op::gt, i32, local, constant),
    branch(Op::ule, i32, local, local),
    branch(Op::eq, i64, local, constant),
    branch(Op::ne, i64, local, constant),
};

/// These can only be the second of a pair, like a direct call.
constexpr std::array leaving{
    named("jump", {label}),
    named("jump_to", {symbol_indexed}),
    named("dispatch", {local, constant, constant}),
    named("return"),
};

template <Step... steps>
struct Steps {
  /// A handler for each, with `before` in front.
  template <Step... before>
  static constexpr std::array<Handler, sizeof...(steps)> handlers{handle<before..., steps>...};
};

template <std::size_t... commons, std::size_t... leavings>
Handler find_pair(Handler first, Handler second, std::index_sequence<commons...>,
                  std::index_sequence<leavings...>) {
  using All = Steps<execute<common[commons].opcode, common[commons].variant>...,
                    execute<leaving[leavings].opcode, leaving[leavings].variant>..., call_directly>;
  static constexpr std::array pairs{
      All::template handlers<execute<common[commons].opcode, common[commons].variant>>...};
  const auto& singles = All::template handlers<>;
  const std::size_t row = std::ranges::find(singles, first) - singles.begin();
  if (row >= pairs.size()) return first;
  const std::size_t column = std::ranges::find(singles, second) - singles.begin();
  return column < singles.size() ? pairs[row][column] : first;
}

}  // namespace

Handler handler_of_pair(Handler first, Handler second) {
  return find_pair(first, second, std::make_index_sequence<common.size()>(),
                   std::make_index_sequence<leaving.size()>());
}

}  // namespace tessera::pcode
