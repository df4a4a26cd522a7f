// Where arguments and results go. `StandardConvention` moves them there, and does `va_arg` too.
#include "codegen/abi/standard_convention.hpp"
#include "newtarget.hpp"

namespace tessera::targets::newtarget {
namespace {

using namespace codegen;
using namespace reg;

class Convention final : public StandardConvention {
 public:
  explicit Convention(Forest& forest)
      : StandardConvention(forest, {.stack_pointer = sp,
                                    .integer_arguments = register_range(a0, a7),
                                    .integer_results = {a0, a1},
                                    .preserved = mask_of(s1) | mask_of_range(s2, s11),
                                    .extended_to = ir::Type::i32}) {}

 private:
  /// Called for each value from left to right. A result that gets no register comes back in memory.
  void place(Placement& value, Cursor& cursor) const override {
    if (value.size > 8) cursor.refer_to(value);
    // `va_arg` looks for a value at an address that is aligned for it.
    if (value.role == Placement::variadic && value.alignment >= 8) cursor.skip_to_pair();
    if (!cursor.take_integers(value)) cursor.take_stack(value, std::min<std::uint64_t>(value.alignment, 8));
  }
};

}  // namespace

std::unique_ptr<codegen::CallingConvention> make_calling_convention(codegen::Forest& forest) {
  return std::make_unique<Convention>(forest);
}

}  // namespace tessera::targets::newtarget
