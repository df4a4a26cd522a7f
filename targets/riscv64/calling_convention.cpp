// The LP64D convention of the RISC-V psABI. The static link is in t2.
#include "codegen/abi/standard_convention.hpp"
#include "riscv64.hpp"

namespace tessera::targets::riscv64 {
namespace {

using namespace codegen;
using namespace reg;
using ir::Type;
using Pieces = decltype(Placement::pieces);

/// The members of a value that is one float, two floats, or a float and an integer (not a pointer); otherwise
/// none.
Pieces flattened(const Placement& value) {
  const auto fits_register = [](const Piece& piece) { return piece.size <= 8; };
  Pieces pieces;
  if (value.aggregate == nullptr) {
    pieces.push_back({value.type, 0, byte_width(value.type)});
  } else if (!value.aggregate->has_union) {
    for (const ir::Field& field : value.aggregate->fields) {
      const bool is_bit_field = field.kind == ir::Field::bit_field;
      const unsigned count = is_bit_field ? 1 : field.count;
      const unsigned size = byte_width(field.type) * field.count / count;
      if (pieces.size() + count > 2 || field.kind == ir::Field::pointer) return {};
      for (unsigned element = 0; element < count; ++element) {
        const unsigned offset = field.offset + element * size;
        pieces.push_back({is_bit_field ? Type::i64 : field.type, offset, size});
      }
    }
  }
  const bool has_float = std::ranges::any_of(pieces, ir::is_float, &Piece::type);
  return has_float && std::ranges::all_of(pieces, fits_register) ? pieces : Pieces();
}

class Lp64d final : public StandardConvention {
 public:
  explicit Lp64d(Forest& forest)
      : StandardConvention(forest, {.stack_pointer = sp,
                                    .integer_arguments = register_range(a0, a7),
                                    .integer_results = {a0, a1},
                                    .float_arguments = register_range(fa0, fa7),
                                    .float_results = {fa0, fa1},
                                    .preserved = mask_of(s0, s1, fs0, fs1) | mask_of_range(s2, s11) |
                                                 mask_of_range(fs2, fs11),
                                    .static_link = t2,
                                    .extended_to = Type::i64}) {}

 private:
  void place(Placement& value, Cursor& cursor) const override {
    const Pieces members = value.role == Placement::variadic ? Pieces() : flattened(value);
    const std::size_t floats = std::ranges::count_if(members, ir::is_float, &Piece::type);
    if (floats > 0 && floats <= cursor.floats.size() && members.size() - floats <= cursor.integers.size()) {
      for (const Piece& piece : members) cursor.take_register(value, piece);
      return;
    }

    if (value.size > 16 || value.is_opaque()) cursor.refer_to(value);
    if (value.role == Placement::variadic && value.alignment == 16) cursor.skip_to_pair();
    if (!cursor.take_integers(value)) cursor.take_stack(value, value.alignment);
  }
};

}  // namespace

std::unique_ptr<codegen::CallingConvention> make_calling_convention(codegen::Forest& forest) {
  return std::make_unique<Lp64d>(forest);
}

}  // namespace tessera::targets::riscv64
