// One template executes every instruction, and is instantiated for each combination of modes that the
// instruction set allows. No step may let the address of a local escape: its handler's last call would not be
// a jump.
#pragma once

#include <atomic>
#include <cstdarg>
#include <utility>

#include "runtime/pcode/machine/arithmetic.hpp"
#include "runtime/pcode/machine/machine.hpp"

namespace tessera::pcode {

#define INLINE [[gnu::always_inline]] inline

/// Unlike `read` and `write`, an access of this type touches only the ten bytes that hold the value.
using Extended [[gnu::aligned(1), gnu::may_alias]] = long double;

struct Registers {
  Cell top;
  Cell* below;
  std::byte* frame;

  INLINE void go_to(Code next) const { read<Handler>(next)(next, top, below, frame); }

  INLINE Cell pop_cell() { return std::exchange(top, *--below); }
  INLINE void push_cell(Cell cell) { *below++ = std::exchange(top, cell); }

  template <class T>
  INLINE T pop() {
    if constexpr (sizeof(T) > sizeof(Cell)) {
      const Cell high = pop_cell();
      return std::bit_cast<T>(static_cast<__uint128_t>(high) << 64 | pop_cell());
    } else {
      return std::bit_cast<T>(static_cast<Native<ir::integer_type(sizeof(T))>>(pop_cell()));
    }
  }

  template <class T>
  INLINE void push(T value) {
    if constexpr (sizeof(T) > sizeof(Cell)) {
      const auto bits = std::bit_cast<__uint128_t>(value);
      push_cell(bits);
      push_cell(bits >> 64);
    } else {
      push_cell(std::bit_cast<Native<ir::integer_type(sizeof(T))>>(value));
    }
  }

  template <Mode mode>
  INLINE std::byte* address(Code operand) {
    if constexpr (is_indexed(mode)) {
      constexpr std::size_t scale_at = operand_size(base_of(mode), Type::i64);
      const Cell distance = pop_cell() * read<std::int32_t>(operand + scale_at);
      return address<base_of(mode)>(operand) + distance;
    }
    if constexpr (mode == Mode::local) return frame + read<std::int32_t>(operand);
    if constexpr (mode == Mode::via_stack) return pop<std::byte*>() + read<std::int32_t>(operand);
    if constexpr (mode == Mode::via_symbol) return read<std::byte*>(operand);
    if constexpr (mode == Mode::via_local) {
      return read<std::byte*>(address<Mode::local>(operand)) +
             read<std::int32_t>(operand + sizeof(std::int32_t));
    }
  }

  template <class T, Mode mode>
  INLINE T get(Code operand) {
    if constexpr (mode == Mode::stack) {
      return pop<T>();
    } else if constexpr (mode == Mode::constant || mode == Mode::label) {
      return read<T>(operand);
    } else if constexpr (std::is_same_v<T, long double>) {
      return *reinterpret_cast<const Extended*>(address<mode>(operand));
    } else {
      return read<T>(address<mode>(operand));
    }
  }

  template <class T, Mode mode>
  INLINE void put(Code operand, T value) {
    if constexpr (mode == Mode::stack) {
      push(value);
    } else if constexpr (std::is_same_v<T, long double>) {
      *reinterpret_cast<Extended*>(address<mode>(operand)) = value;
    } else {
      write(address<mode>(operand), value);
    }
  }
};

/// Executes the instruction at `code`, and moves `code` on. True if that leads to the instruction after it.
using Step = bool (*)(Code& code, Registers& registers);

INLINE void enter(Registers& registers, const Function& function, Code site) {
  std::byte* const area = registers.frame - read<CallSite>(site).frame_size;
  if (area - this_thread.frames.limit < static_cast<std::ptrdiff_t>(function.frame_size)) {
    fault("stack overflow", function.name.c_str());
  }
  this_thread.frames.pointer = area - function.frame_size;
  write(area + offsetof(WayBack, code), site + sizeof(CallSite));
  write(area + offsetof(WayBack, frame), std::exchange(registers.frame, area));
}

[[gnu::noinline]] inline const Function* function_at(ir::Address address) {
  const auto function = own_callees.functions.find(address);
  return function == own_callees.functions.end() ? nullptr : function->second;
}

INLINE Code call(Registers& registers, ir::Address callee, Code site) {
  if (const Function* const function = function_at(callee)) {
    enter(registers, *function, site);
    return function->code;
  }
  call_host(callee, site, registers.frame);
  return site + sizeof(CallSite);
}

INLINE bool call_directly(Code& code, Registers& registers) {
  const Code operand = code + sizeof(Handler);
  const Code site = operand + sizeof(Code);
  code = read<Code>(operand);
  enter(registers, *read<CallSite>(site).callee, site);
  return false;
}

inline void set_dynamic(Cell address) {
  Stack& stack = this_thread.dynamic;
  auto* const pointer = reinterpret_cast<std::byte*>(address);
  if (pointer < stack.limit || pointer > stack.start)
    fault("stack overflow in 'alloca' or a variable-length array");
  stack.pointer = pointer;
}

inline void start_arguments(Cell list, Cell first) {
  write(reinterpret_cast<std::byte*>(list), ir::HostList{.stack = first});
}

template <class T>
[[gnu::noinline]] T next_argument(Cell list) {
  return va_arg(*reinterpret_cast<std::va_list*>(list), T);
}

inline Cell next_aggregate(Cell address, Cell size, Cell alignment) {
  auto& list = *reinterpret_cast<ir::HostList*>(address);
  if (list.saved_registers != 0) fault("an aggregate cannot be read from a library's va_list");
  const Cell aggregate = align_up(list.stack, alignment);
  list.stack = aggregate + align_up(size, sizeof(Cell));
  return aggregate;
}

/// The instructions that go on with the next. `count` says how many of the inputs they have.
template <Action action, Op op, class Result, unsigned count, class A, class B, class C>
INLINE auto perform([[maybe_unused]] A a, [[maybe_unused]] B b, [[maybe_unused]] C c) {
  if constexpr (action == Action::move || action == Action::address) return a;
  if constexpr (action == Action::compute && count == 1) return compute<op, Result>(a);
  if constexpr (action == Action::compute && count == 2) return compute<op, Result>(a, b);
  if constexpr (action == Action::extract) return compute<Op::shr, Result>(a, b) & c;
  if constexpr (action == Action::index) return a + compute<Op::sext, Cell>(b) * c;
  if constexpr (action == Action::select) return a != 0 ? b : c;
  if constexpr (action == Action::copy)
    std::memmove(reinterpret_cast<void*>(a), reinterpret_cast<void*>(b), c);
  if constexpr (action == Action::fence) std::atomic_thread_fence(std::memory_order_seq_cst);
  if constexpr (action == Action::compare_swap)
    return __sync_val_compare_and_swap(reinterpret_cast<B*>(a), b, c);
  if constexpr (action == Action::get_dynamic) return reinterpret_cast<Cell>(this_thread.dynamic.pointer);
  if constexpr (action == Action::set_dynamic) set_dynamic(a);
  if constexpr (action == Action::va_begin) start_arguments(a, b);
  if constexpr (action == Action::va_next) return next_argument<Result>(a);
  if constexpr (action == Action::va_aggregate) return next_aggregate(a, b, c);
  if constexpr (action == Action::trap) fault("the program ran into a trap");
}

/// The `asm` keeps a branch from becoming a conditional move, for which all later instructions would wait.
INLINE bool jump(Code& code, Code target) {
  asm volatile("" : "+r"(target));
  code = target;
  return false;
}

/// An instruction with the modes of its operands. They are numbered in mixed radix, the first being the
/// lowest.
struct Variant {
  std::array<Mode, operand_limit> modes{};
  std::array<std::size_t, operand_limit + 1> offsets{sizeof(Handler)};

  constexpr Variant(const Definition& definition, unsigned number) {
    for (unsigned position = 0; position < definition.operand_count; ++position) {
      const OperandKind kind = definition.operands[position];
      const unsigned choices = std::popcount(kind.modes.bits);
      unsigned bits = kind.modes.bits;
      for (unsigned skipped = 0; skipped < number % choices; ++skipped) bits &= bits - 1;
      number /= choices;
      modes[position] = static_cast<Mode>(std::countr_zero(bits));
      offsets[position + 1] = offsets[position] + operand_size(modes[position], kind.type);
    }
  }
};

/// `mode_at` gives the mode of the operand at a position.
template <class ModeAt>
constexpr unsigned variant_number(const Definition& definition, ModeAt mode_at) {
  unsigned number = 0;
  for (unsigned position = definition.operand_count; position-- > 0;) {
    const unsigned allowed = definition.operands[position].modes.bits;
    const unsigned earlier = Modes(mode_at(position)).bits - 1;
    number = number * std::popcount(allowed) + std::popcount(allowed & earlier);
  }
  return number;
}

constexpr unsigned variant_count(const Definition& definition) {
  unsigned count = definition.action <= Action::signature ? 0 : 1;
  for (unsigned position = 0; position < definition.operand_count; ++position) {
    count *= std::popcount(definition.operands[position].modes.bits);
  }
  return count;
}

template <unsigned opcode, unsigned number>
INLINE bool execute(Code& code, Registers& registers) {
  constexpr const Definition& definition = instruction_set[opcode];
  constexpr Variant variant(definition, number);
  constexpr Action action = definition.action;
  constexpr Op op = definition.op;
  constexpr unsigned count = definition.input_count;
  constexpr auto modes = variant.modes;
  using A = Native<definition.operands[0].type>;
  using B = Native<definition.operands[1].type>;
  using C = Native<definition.operands[2].type>;
  using Result = Native<definition.operands[count].type>;
  const Code next = code + variant.offsets[definition.operand_count];

  // The last input is on top.
  [[maybe_unused]] A a{};
  [[maybe_unused]] B b{};
  [[maybe_unused]] C c{};
  if constexpr (count > 2) c = registers.get<C, modes[2]>(code + variant.offsets[2]);
  if constexpr (count > 1) b = registers.get<B, modes[1]>(code + variant.offsets[1]);
  if constexpr (action == Action::address) {
    a = reinterpret_cast<Cell>(registers.address<modes[0]>(code + variant.offsets[0]));
  } else if constexpr (count > 0) {
    a = registers.get<A, modes[0]>(code + variant.offsets[0]);
  }

  if constexpr (action == Action::jump_if || action == Action::jump_unless) {
    if (compute<op, bool>(a, b) == (action == Action::jump_if)) return jump(code, reinterpret_cast<Code>(c));
  } else if constexpr (action == Action::jump || action == Action::jump_indirect) {
    return jump(code, reinterpret_cast<Code>(a));
  } else if constexpr (action == Action::dispatch) {
    return jump(code, reinterpret_cast<const Code*>(c)[a & b]);
  } else if constexpr (action == Action::call) {
    return jump(code, call(registers, a, next));
  } else if constexpr (action == Action::ret) {
    const auto back = read<WayBack>(registers.frame);
    registers.frame = back.frame;
    return jump(code, back.code);
  } else if constexpr (action == Action::element) {
    const Cell position = perform<Action::extract, op, B, 3>(b, c, read<B>(code + variant.offsets[3]));
    registers.put<Result, modes[count]>(code + variant.offsets[count],
                                        a + position * read<B>(code + variant.offsets[4]));
  } else if constexpr (definition.has_result()) {
    registers.put<Result, modes[count]>(code + variant.offsets[count],
                                        perform<action, op, Result, count>(a, b, c));
  } else {
    perform<action, op, Result, count>(a, b, c);
  }
  code = next;
  return true;
}

/// The handler of instructions in a row.
template <Step... steps>
void handle(Code code, Cell top, Cell* below, std::byte* frame) {
  Registers registers{top, below, frame};
  (void)(steps(code, registers) && ...);
  registers.go_to(code);
}

#undef INLINE

}  // namespace tessera::pcode
