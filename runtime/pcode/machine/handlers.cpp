// A handler for each variant of each instruction.
#include "runtime/pcode/machine/execute.hpp"

namespace tessera::pcode {
namespace {

template <unsigned opcode, unsigned... numbers>
constexpr std::array<Handler, sizeof...(numbers)> list_variants(std::integer_sequence<unsigned, numbers...>) {
  return {&handle<execute<opcode, numbers>>...};
}

template <unsigned opcode>
constexpr auto variants =
    list_variants<opcode>(std::make_integer_sequence<unsigned, variant_count(instruction_set[opcode])>());

template <unsigned... opcodes>
constexpr std::array<const Handler*, sizeof...(opcodes)> list_opcodes(
    std::integer_sequence<unsigned, opcodes...>) {
  return {variants<opcodes>.data()...};
}

constexpr auto handlers = list_opcodes(std::make_integer_sequence<unsigned, instruction_set.size()>());

}  // namespace

Handler handler_of(const Instruction& instruction) {
  const auto mode_at = [&](unsigned position) { return instruction.operands[position].mode; };
  return handlers[instruction.opcode][variant_number(instruction.definition(), mode_at)];
}

Handler handler_of_direct_call() {
  return handle<call_directly>;
}

void call_with_words(Code code, Cell top, Cell* below, std::byte* frame) {
  const Code operand = code + sizeof(Handler);
  const Code site = operand + sizeof(Cell);
  std::byte* const area = this_thread.frames.pointer = frame - read<CallSite>(site).frame_size;
  // The callee ignores the words that it has no parameters for.
  const auto word = [&](unsigned at) {
    return read<Cell>(area + CallArea::first_argument + at * sizeof(Cell));
  };
  const auto callee = read<Cell (*)(Cell, Cell, Cell, Cell, Cell, Cell)>(operand);
  write(area + CallArea::first_result, callee(word(0), word(1), word(2), word(3), word(4), word(5)));
  Registers{top, below, frame}.go_to(site + sizeof(CallSite));
}

void trace(Code code, Cell top, Cell* below, std::byte* frame) {
  const Code operand = code + sizeof(Handler);
  show_step(read<const char*>(operand), top, below);
  Registers{top, below, frame}.go_to(operand + sizeof(Cell));
}

}  // namespace tessera::pcode
