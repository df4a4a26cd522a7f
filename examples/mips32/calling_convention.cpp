// The o32 convention. The arguments lie like the members of a struct, whose first four words travel in a0 to
// a3 and still have their room on the stack. The static link is in t7.
#include "codegen/abi/standard_convention.hpp"
#include "mips32.hpp"

namespace tessera::targets::mips32 {
namespace {

using namespace codegen;
using namespace reg;

class O32 final : public StandardConvention {
 public:
  explicit O32(Forest& forest)
      : StandardConvention(forest,
                           {.stack_pointer = sp,
                            .integer_arguments = register_range(a0, a3),
                            .integer_results = {v0, v1},
                            .float_arguments = {f12, f14},
                            .float_results = {f0, f2},
                            .preserved = mask_of_range(s0, s7) | mask_of(f20, f22, f24, f26, f28, f30),
                            .static_link = t7,
                            .returns_result_address = true,
                            .extended_to = ir::Type::i32,
                            .home_size = 16}) {}

 private:
  static void place_aggregate_result(Placement& value, Cursor& cursor) {
    const std::vector<ir::Field>& parts = value.aggregate->fields;
    if (!value.aggregate->is_complex || parts.size() != 2 || !is_float(parts[0].type))
      return cursor.refer_to(value);
    const unsigned size = byte_width(parts[0].type);
    for (const unsigned offset : {0U, size}) cursor.take_register(value, {parts[0].type, offset, size});
  }

  void place(Placement& value, Cursor& cursor) const override {
    const bool is_result = value.role == Placement::result;
    if (is_result && value.aggregate != nullptr) return place_aggregate_result(value, cursor);
    const std::uint64_t alignment = std::min<std::uint64_t>(value.alignment, 8);
    if (alignment == 8) cursor.skip_to_pair();

    // Only the floats that lead the arguments of a function without `...` go in float registers.
    if (is_float(value.type) && !cursor.floats.empty() && !cursor.is_variadic) {
      cursor.take_register(value, {value.type, 0, byte_width(value.type)});
      if (!is_result) cursor.integers = cursor.integers.subspan(value.size / 4);
      return;
    }
    cursor.floats = {};
    if (!cursor.take_integers(value)) cursor.take_stack(value, alignment);
  }
};

}  // namespace

std::unique_ptr<codegen::CallingConvention> make_calling_convention(codegen::Forest& forest) {
  return std::make_unique<O32>(forest);
}

}  // namespace tessera::targets::mips32
