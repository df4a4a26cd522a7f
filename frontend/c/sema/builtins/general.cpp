// The built-in functions that give hints, ask about their operands, or work on the stack.
#include "frontend/c/sema/builtins/expansion.hpp"

namespace tessera::c {
namespace {

using Kind = expr::Intrinsic::Kind;

ExprId intrinsic(Expansion& use, Type type, Kind kind, ExprId operand = ExprId::none) {
  return use.build().add(type, use.location(), expr::Intrinsic{kind, operand});
}

/// The first argument. The others are only hints.
ExprId first_as(Expansion& use, Type parameter, Type result) {
  use.evaluate_arguments_from(1);
  return use.build().detach(use.build().convert(use.converted(0, parameter), result));
}

ExprId expect(Expansion& use) {
  const Program& program = use.shared().program;
  const auto* expected = program.tree[use.unconverted(1)].as<expr::Constant>();
  const std::optional<Kind> hint =
      expected ? std::optional(expected->bits.low != 0 ? Kind::likely : Kind::unlikely) : std::nullopt;
  const ExprId value = first_as(use, long_type, long_type);
  if (!program.keeps_hints || !hint || value == ExprId::invalid || program.tree[value].is_constant())
    return value;
  return intrinsic(use, long_type, *hint, value);
}

ExprId assume_aligned(Expansion& use) {
  const Type parameter = use.types().pointer_to(void_type.qualified(const_qualifier));
  return first_as(use, parameter, use.types().pointer_to(void_type));
}

ExprId evaluate_only(Expansion& use) {
  use.evaluate_arguments_from(0);
  return use.nothing();
}

ExprId is_constant(Expansion& use) {
  const Program& program = use.shared().program;
  const ExprId operand = use.value(0);
  const auto* address = program.tree[operand].as<expr::AddressConstant>();
  const bool is_string = address && program.globals[address->global].kind == GlobalKind::string;
  return use.number(int_type, (!address && use.build().is_known(operand)) || is_string ? 1 : 0);
}

/// Always the answer that stands for "unknown".
ExprId object_size(Expansion& use) {
  const auto mode = use.integer_constant(use.unconverted(1), "the kind of size");
  if (!mode) return ExprId::invalid;
  if (*mode < 0 || *mode > 3) return use.refuse("needs a second argument from 0 to 3");
  return use.number(use.types().size_type(), *mode < 2 ? -1 : 0);
}

/// gcc's number for the class of a type.
ExprId classify_type(Expansion& use) {
  const Type type = use.type_of(use.value(0));
  switch (use.types()[type].category) {
    case Category::integer: return use.number(int_type, 1);
    case Category::pointer: return use.number(int_type, 5);
    case Category::floating: return use.number(int_type, 8);
    case Category::complex: return use.number(int_type, 9);
    case Category::record: return use.number(int_type, use.types().record(type).is_union ? 13 : 12);
    case Category::nothing: return use.refuse("needs a value");
    default: return ExprId::invalid;
  }
}

ExprId trap(Expansion& use) {
  return intrinsic(use, void_type, Kind::trap);
}

ExprId frame_address(Expansion& use) {
  if (use.build().integer_of(use.unconverted(0)) != 0)
    return use.refuse("is supported only with the argument 0");
  return intrinsic(use, use.types().pointer_to(void_type), Kind::frame_address);
}

ExprId set_jump(Expansion& use) {
  use.shared().function.calls_returns_twice = true;
  return intrinsic(use, int_type, Kind::set_jump, use.converted(0, use.types().pointer_to(void_type)));
}

ExprId long_jump(Expansion& use) {
  if (use.build().integer_of(use.unconverted(1)) != 1) return use.refuse("needs a second argument of 1");
  return intrinsic(use, void_type, Kind::long_jump, use.converted(0, use.types().pointer_to(void_type)));
}

ExprId allocate(Expansion& use) {
  ++use.shared().function.alloca_count;
  const ExprId size = use.converted(0, use.types().size_type());
  return intrinsic(use, use.types().pointer_to(void_type), Kind::allocate, size);
}

ExprId start_arguments(Expansion& use) {
  const Type function = use.shared().program.globals[use.shared().function.global].type;
  if (!use.types()[function].is_variadic) return use.refuse("is used in a function with fixed arguments");
  return intrinsic(use, void_type, Kind::start_arguments, use.argument_list(0));
}

ExprId end_arguments(Expansion& use) {
  return use.build().convert(use.argument_list(0), void_type);
}

ExprId copy_arguments(Expansion& use) {
  TreeBuilder& build = use.build();
  const ExprId target = build.dereference(use.argument_list(0), use.location());
  const ExprId source = build.dereference(use.argument_list(1), use.location());
  return build.convert(build.assign(target, source, use.location()), void_type);
}

constexpr auto table = std::to_array<BuiltinFunction>({
    {"expect", 2, expect},
    {"expect_with_probability", 3, expect},
    {.name = "assume_aligned", .argument_count = 2, .expand = assume_aligned, .takes_more = true},
    {.name = "prefetch", .argument_count = 1, .expand = evaluate_only, .takes_more = true},
    {"constant_p", 1, is_constant},
    {"object_size", 2, object_size},
    {"dynamic_object_size", 2, object_size},
    {"classify_type", 1, classify_type},
    {"trap", 0, trap},
    {"unreachable", 0, trap},
    {"frame_address", 1, frame_address},
    {"setjmp", 1, set_jump},
    {"longjmp", 2, long_jump},
    {"alloca", 1, allocate},
    {"va_start", 2, start_arguments},
    {"va_end", 1, end_arguments},
    {"va_copy", 2, copy_arguments},
});

}  // namespace

std::span<const BuiltinFunction> general_builtins() {
  return table;
}

}  // namespace tessera::c
