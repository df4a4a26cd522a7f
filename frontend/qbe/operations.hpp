// The IL's instructions and jumps, and what each is in the IR.
#pragma once

#include <array>
#include <string_view>

#include "ir/operators.hpp"

namespace tessera::qbe {

enum class Form : std::uint8_t {
  arithmetic,
  shift,
  compare,
  ordered,
  extend,
  convert,
  cast,
  copy,
  load,
  store,
  alloc,
  blit,
  vastart,
  vaarg,
  call,
  phi,
  dbgloc,
  jmp,
  jnz,
  ret,
  hlt,
};

struct Operation {
  std::string_view name;
  Form form;
  /// The types that its result may have; empty if it has none.
  std::string_view results;
  /// A letter for each: `v` is a value, `@` a label and `n` a number. Those from a `?` on may be left out.
  std::string_view operands;
  ir::Op op = ir::Op::copy;
  /// What it compares, converts, loads or stores; `none` for the result's type.
  ir::Type source = ir::Type::none;
  std::uint8_t alignment = 0;

  bool ends_block() const { return form >= Form::jmp; }
};

inline constexpr auto operations = [] {
  using enum ir::Type;
  using ir::Op;
  using ir::Type;
  constexpr std::string_view any = "wlsd";
  constexpr std::string_view integer = "wl";
  const auto arithmetic = [](const char* name, std::string_view results, Op op) {
    return Operation{name, Form::arithmetic, results, info(op).operand_count == 1 ? "v" : "vv", op};
  };
  const auto compare = [=](const char* name, Op op, Type type) {
    return Operation{name, Form::compare, integer, "vv", op, type};
  };
  const auto store = [](const char* name, Type type) {
    return Operation{name, Form::store, "", "vv", Op::store, type};
  };
  const auto alloc = [](const char* name, std::uint8_t alignment) {
    return Operation{name, Form::alloc, "l", "v", Op::allocate, i64, alignment};
  };
  // clang-format off
  return std::to_array<Operation>({
      arithmetic("add", any, Op::add),            arithmetic("sub", any, Op::sub),
      arithmetic("mul", any, Op::mul),            arithmetic("div", any, Op::div),
      arithmetic("neg", any, Op::neg),            arithmetic("rem", integer, Op::rem),
      arithmetic("udiv", integer, Op::udiv),      arithmetic("urem", integer, Op::urem),
      arithmetic("and", integer, Op::bit_and),    arithmetic("or", integer, Op::bit_or),
      arithmetic("xor", integer, Op::bit_xor),
      {"sar", Form::shift, integer, "vv", Op::sar},
      {"shr", Form::shift, integer, "vv", Op::shr},
      {"shl", Form::shift, integer, "vv", Op::shl},

      compare("ceqw", Op::eq, i32),    compare("ceql", Op::eq, i64),
      compare("cnew", Op::ne, i32),    compare("cnel", Op::ne, i64),
      compare("csltw", Op::lt, i32),   compare("csltl", Op::lt, i64),
      compare("cslew", Op::le, i32),   compare("cslel", Op::le, i64),
      compare("csgtw", Op::gt, i32),   compare("csgtl", Op::gt, i64),
      compare("csgew", Op::ge, i32),   compare("csgel", Op::ge, i64),
      compare("cultw", Op::ult, i32),  compare("cultl", Op::ult, i64),
      compare("culew", Op::ule, i32),  compare("culel", Op::ule, i64),
      compare("cugtw", Op::ugt, i32),  compare("cugtl", Op::ugt, i64),
      compare("cugew", Op::uge, i32),  compare("cugel", Op::uge, i64),
      compare("ceqs", Op::eq, f32),    compare("ceqd", Op::eq, f64),
      compare("cnes", Op::ne, f32),    compare("cned", Op::ne, f64),
      compare("clts", Op::lt, f32),    compare("cltd", Op::lt, f64),
      compare("cles", Op::le, f32),    compare("cled", Op::le, f64),
      compare("cgts", Op::gt, f32),    compare("cgtd", Op::gt, f64),
      compare("cges", Op::ge, f32),    compare("cged", Op::ge, f64),
      compare("cuos", Op::unordered, f32),
      compare("cuod", Op::unordered, f64),
      {"cos", Form::ordered, integer, "vv", Op::unordered, f32},
      {"cod", Form::ordered, integer, "vv", Op::unordered, f64},

      {"extsb",  Form::extend,  integer, "v", Op::sext,   i8},
      {"extub",  Form::extend,  integer, "v", Op::zext,   i8},
      {"extsh",  Form::extend,  integer, "v", Op::sext,   i16},
      {"extuh",  Form::extend,  integer, "v", Op::zext,   i16},
      {"extsw",  Form::extend,  "l",     "v", Op::sext,   i32},
      {"extuw",  Form::extend,  "l",     "v", Op::zext,   i32},
      {"exts",   Form::convert, "d",     "v", Op::fext,   f32},
      {"truncd", Form::convert, "s",     "v", Op::ftrunc, f64},
      {"stosi",  Form::convert, integer, "v", Op::ftoi,   f32},
      {"stoui",  Form::convert, integer, "v", Op::ftou,   f32},
      {"dtosi",  Form::convert, integer, "v", Op::ftoi,   f64},
      {"dtoui",  Form::convert, integer, "v", Op::ftou,   f64},
      {"swtof",  Form::convert, "sd",    "v", Op::itof,   i32},
      {"uwtof",  Form::convert, "sd",    "v", Op::utof,   i32},
      {"sltof",  Form::convert, "sd",    "v", Op::itof,   i64},
      {"ultof",  Form::convert, "sd",    "v", Op::utof,   i64},
      {"cast",   Form::cast,    any,     "v"},
      {"copy",   Form::copy,    any,     "v"},

      // As in QBE, the first four are one instruction, which goes by its result's type.
      {"load",   Form::load, any,     "v"},
      {"loadl",  Form::load, any,     "v"},
      {"loads",  Form::load, any,     "v"},
      {"loadd",  Form::load, any,     "v"},
      {"loadw",  Form::load, integer, "v", Op::sext, i32},
      {"loadsw", Form::load, integer, "v", Op::sext, i32},
      {"loaduw", Form::load, integer, "v", Op::zext, i32},
      {"loadsh", Form::load, integer, "v", Op::sext, i16},
      {"loaduh", Form::load, integer, "v", Op::zext, i16},
      {"loadsb", Form::load, integer, "v", Op::sext, i8},
      {"loadub", Form::load, integer, "v", Op::zext, i8},
      store("storeb", i8),   store("storeh", i16),  store("storew", i32),
      store("storel", i64),  store("stores", f32),  store("stored", f64),
      alloc("alloc1", 4),    alloc("alloc2", 4),    alloc("alloc4", 4),
      alloc("alloc8", 8),    alloc("alloc16", 16),

      {"blit",    Form::blit,    "",  "vvn"},
      {"vastart", Form::vastart, "",  "v"},
      {"vaarg",   Form::vaarg,   any, "v"},
      {"call",    Form::call,    any, ""},
      {"phi",     Form::phi,     any, ""},
      {"dbgloc",  Form::dbgloc,  "",  "n?n"},
      {"jmp",     Form::jmp,     "",  "@"},
      {"jnz",     Form::jnz,     "",  "v@@"},
      {"ret",     Form::ret,     "",  "?v"},
      {"hlt",     Form::hlt,     "",  ""},
  });
  // clang-format on
}();

}  // namespace tessera::qbe
