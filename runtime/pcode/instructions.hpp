// The instruction set. The assembler, the file format, the validator, the tracer and the dispatcher all
// follow this one table. An opcode is a place in it, so a change needs a new `format_version`.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "ir/operators.hpp"

namespace tessera::pcode {

using ir::Op;
using ir::Type;

inline constexpr unsigned format_version = 1;
/// In cells of 8 bytes. A wider float takes two; a narrower value has zeros above it.
inline constexpr unsigned depth_limit = 128;

/// Where an operand is. Each is shown as a listing writes it.
enum class Mode : std::uint8_t {
  stack,           ///< `^`
  constant,        ///< `5` or `name+8`
  local,           ///< `$-8`
  via_local,       ///< `[$-8+4]`
  via_stack,       ///< `[^+4]`
  via_symbol,      ///< `[name+4]`
  local_indexed,   ///< `[$-8+4+^*2]`
  stack_indexed,   ///< `[^+4+^*2]`
  symbol_indexed,  ///< `[name+4+^*2]`
  label,           ///< `name`
  signature,       ///< `"(i32) -> (i32)"`
};
inline constexpr unsigned mode_count = index(Mode::signature) + 1;

constexpr bool is_indexed(Mode mode) {
  return mode == Mode::local_indexed || mode == Mode::stack_indexed || mode == Mode::symbol_indexed;
}

/// The same without its index.
constexpr Mode base_of(Mode mode) {
  if (!is_indexed(mode)) return mode;
  return mode == Mode::local_indexed   ? Mode::via_local
         : mode == Mode::stack_indexed ? Mode::via_stack
                                       : Mode::via_symbol;
}

struct Modes {
  unsigned bits = 0;

  constexpr Modes() = default;
  constexpr Modes(Mode mode) : bits(1U << index(mode)) {}
  constexpr bool has(Mode mode) const { return (bits >> index(mode) & 1) != 0; }
};

constexpr Modes operator|(Modes a, Modes b) {
  a.bits |= b.bits;
  return a;
}

enum class Action : std::uint8_t {
  // These three only tell the loader something.
  label,
  enter,
  signature,

  move,
  address,
  compute,
  extract,
  element,
  index,
  select,
  copy,
  fence,
  compare_swap,
  get_dynamic,
  set_dynamic,
  va_begin,
  va_next,
  va_aggregate,
  jump_if,
  jump_unless,
  jump,
  jump_indirect,
  dispatch,
  call,
  ret,
  trap,
};

struct OperandKind {
  Modes modes;
  Type type = Type::i64;
};

inline constexpr unsigned operand_limit = 6;

struct Definition {
  Action action = Action::label;
  /// The mnemonic is these four, as far as they are given, with dots between.
  std::string_view name{};
  Op op = Op::constant;
  Type type = Type::none;
  Type source = Type::none;

  /// The inputs, and then the result.
  std::array<OperandKind, operand_limit> operands{};
  unsigned input_count = 0;
  unsigned operand_count = 0;

  constexpr bool has_result() const { return operand_count > input_count; }
};

constexpr unsigned cells_of(Type type) {
  return bit_width(type) > 64 ? 2 : 1;
}

/// How many cells an operand takes off the stack to find its address.
constexpr unsigned address_cells(Mode mode) {
  return (is_indexed(mode) ? 1 : 0) + (base_of(mode) == Mode::via_stack ? 1 : 0);
}

class InstructionSet {
 public:
  constexpr InstructionSet() {
    add_control();
    add_moves();
    for (const Type type : {Type::i32, Type::i64}) add_integer_arithmetic(type);
    for (const Type type : {Type::i8, Type::i16}) add_binary(Op::bit_and, type, first, second, kept);
    for (const Type type : floats) add_float_arithmetic(type);
    add_conversions();
    add_branches();
    add_bit_fields();
    for (const Type type : integers) {
      add({Action::compare_swap, "compare_swap", Op::constant, type}, {{stack}, {stack, type}, {stack, type}},
          {stack, type});
    }
  }

  constexpr unsigned size() const { return size_; }
  constexpr const Definition& operator[](unsigned opcode) const { return definitions_[opcode]; }

 private:
  using enum Mode;
  static constexpr std::array integers{Type::i8, Type::i16, Type::i32, Type::i64};
  static constexpr std::array floats{Type::f32, Type::f64, Type::f80, Type::f128};
  static constexpr std::array orders{Op::eq, Op::ne, Op::lt, Op::le, Op::gt, Op::ge};
  static constexpr std::array unsigned_orders{Op::ult, Op::ule, Op::ugt, Op::uge};

  // Each combination of modes has a handler of its own, so only common instructions get many.
  static constexpr Modes kept = Modes(stack) | local;
  static constexpr Modes first = kept | via_local;
  static constexpr Modes second = first | constant;
  static constexpr Modes memory =
      Modes(local) | via_local | via_stack | via_symbol | local_indexed | stack_indexed | symbol_indexed;
  static constexpr Modes variable = memory | stack;

  constexpr void add(Definition definition, std::initializer_list<OperandKind> inputs = {},
                     OperandKind result = {}) {
    for (const OperandKind input : inputs) definition.operands[definition.input_count++] = input;
    definition.operand_count = definition.input_count;
    if (result.modes.bits != 0) definition.operands[definition.operand_count++] = result;
    definitions_[size_++] = definition;
  }

  constexpr void add_unary(Op op, Type type) {
    add({Action::compute, "", op, type}, {{stack, type}}, {stack, type});
  }

  constexpr void add_binary(Op op, Type type, Modes a, Modes b, Modes result) {
    add({Action::compute, "", op, type}, {{a, type}, {b, type}},
        {result, is_comparison(op) ? Type::i32 : type});
  }

  constexpr void add_conversion(Op op, Type type, Type source, Modes from = stack, Modes to = stack) {
    if (accepts(op, type, source)) add({Action::compute, "", op, type, source}, {{from, source}}, {to, type});
  }

  constexpr void add_control() {
    add({Action::label, "label"}, {{label}});
    add({Action::enter, "enter"}, {{constant}});
    add({Action::signature, "signature"}, {{signature}});
    add({Action::jump, "jump"}, {{label}});
    add({Action::jump_indirect, "jump_to"}, {{variable}});
    add({Action::call, "call"}, {{second}});
    add({Action::ret, "return"});
    add({Action::trap, "trap"});
    add({Action::fence, "fence"});
    add({Action::get_dynamic, "get_dynamic"}, {}, {stack});
    add({Action::set_dynamic, "set_dynamic"}, {{stack}});
    add({Action::va_begin, "va_start"}, {{stack}, {stack}});
    add({Action::va_aggregate, "va_aggregate"}, {{stack}, {constant}, {constant}}, {stack});
    for (const Type type : {Type::i64, Type::f64, Type::f80, Type::f128}) {
      add({Action::va_next, "va_arg", Op::constant, type}, {{stack}}, {stack, type});
    }
  }

  /// A narrow float moves as the integer of its size.
  constexpr void add_moves() {
    for (const Type type : integers) {
      add({Action::move, "push", Op::constant, type}, {{variable | constant, type}}, {stack, type});
      add({Action::move, "move", Op::constant, type}, {{variable | constant, type}}, {memory, type});
    }
    for (const Type type : {Type::f80, Type::f128}) {
      add({Action::move, "push", Op::constant, type}, {{memory, type}}, {stack, type});
      add({Action::move, "move", Op::constant, type}, {{stack, type}}, {memory, type});
    }
    add({Action::address, "address"}, {{memory}}, {kept});
    add({Action::select, "select"}, {{stack}, {stack}, {stack}}, {stack});
    add({Action::copy, "copy"}, {{stack}, {stack}, {constant}});
  }

  constexpr void add_integer_arithmetic(Type type) {
    add_binary(Op::add, type, first, second, first);
    for (const Op op : {Op::sub, Op::mul, Op::bit_and, Op::bit_or, Op::bit_xor, Op::shl, Op::shr, Op::sar}) {
      add_binary(op, type, first, second, kept);
    }
    for (const Op op : {Op::div, Op::rem, Op::udiv, Op::urem}) add_binary(op, type, stack, second, stack);
    for (const Op op : orders) add_binary(op, type, first, second, stack);
    for (const Op op : unsigned_orders) add_binary(op, type, first, second, stack);
    for (const Op op : {Op::neg, Op::clz, Op::ctz, Op::popcount, Op::bswap}) add_unary(op, type);
  }

  constexpr void add_float_arithmetic(Type type) {
    for (const Op op : {Op::add, Op::sub, Op::mul, Op::div}) {
      if (cells_of(type) == 1) add_binary(op, type, first, second, first);
      if (cells_of(type) == 2) add_binary(op, type, stack, stack, stack);
    }
    for (const Op op : {Op::eq, Op::ne, Op::lt, Op::le, Op::unordered})
      add_binary(op, type, stack, stack, stack);
    for (const Op op : {Op::neg, Op::abs}) add_unary(op, type);
  }

  constexpr void add_conversions() {
    for (const Type type : integers) {
      for (const Type source : integers) {
        for (const Op op : {Op::sext, Op::zext}) add_conversion(op, type, source, variable, kept);
      }
    }
    for (const Type real : floats) {
      for (const Type other : floats) {
        for (const Op op : {Op::fext, Op::ftrunc}) add_conversion(op, real, other);
      }
      for (const Type whole : {Type::i32, Type::i64}) {
        for (const Op op : {Op::itof, Op::utof}) add_conversion(op, real, whole);
        for (const Op op : {Op::ftoi, Op::ftou}) add_conversion(op, whole, real);
      }
    }
  }

  constexpr void add_branch(Action action, Op op, Type type) {
    add({action, action == Action::jump_if ? "if" : "unless", op, type},
        {{first, type}, {second, type}, {label}});
  }

  constexpr void add_branches() {
    for (const Type type : {Type::i8, Type::i16}) {
      for (const Op op : {Op::eq, Op::ne}) {
        add_binary(op, type, first, second, stack);
        add_branch(Action::jump_if, op, type);
      }
    }
    for (const Type type : {Type::i32, Type::i64}) {
      for (const Op op : orders) add_branch(Action::jump_if, op, type);
      for (const Op op : unsigned_orders) add_branch(Action::jump_if, op, type);
    }
    for (const Action action : {Action::jump_if, Action::jump_unless}) {
      for (const Type type : integers) add_branch(action, Op::bit_and, type);
      for (const Op op : orders) add_branch(action, op, Type::f64);
    }
  }

  constexpr void add_bit_fields() {
    const OperandKind word{first, Type::i32};
    const OperandKind number{constant, Type::i32};
    add({Action::extract, "extract"}, {word, number, number}, {kept, Type::i32});
    add({Action::element, "element"}, {{first}, word, number, number, number}, {kept});
    for (const Type type : {Type::i32, Type::i64})
      add({Action::index, "index", Op::constant, type}, {{first}, {first, type}, number}, {kept});
    add({Action::dispatch, "dispatch"}, {word, number, {constant}});
  }

  std::array<Definition, 320> definitions_{};
  unsigned size_ = 0;
};

inline constexpr InstructionSet instruction_set;
inline constexpr std::uint16_t label_opcode = 0;
static_assert(instruction_set[label_opcode].action == Action::label);

}  // namespace tessera::pcode
