// The procedure call standard for the Arm 64-bit architecture (AAPCS64). The static link is in x18.
#include "aarch64.hpp"
#include "codegen/abi/standard_convention.hpp"

namespace tessera::targets::aarch64 {
namespace {

using namespace codegen;
using namespace reg;
using ir::Op;
using ir::Type;

/// One of the two areas where a variadic function saves its argument registers. A `va_list` has its end, and
/// the negative offset from there to the next argument.
struct SaveArea {
  Type type;
  std::int64_t top_field;
  std::int64_t offset_field;
  Tree top = Tree::none;
  std::int64_t size = 0;
};
constexpr std::int64_t stack_field = 0;

/// The one float type of a value that is made of at most four of them, without padding; otherwise `none`.
Type homogeneous_type(const Placement& value) {
  if (value.aggregate == nullptr) return is_float(value.type) ? value.type : Type::none;
  const std::vector<ir::Field>& fields = value.aggregate->fields;
  if (fields.empty() || !is_float(fields[0].type)) return Type::none;
  const unsigned size = byte_width(fields[0].type);
  std::uint64_t covered = 0;
  for (const ir::Field& field : fields) {
    if (field.type != fields[0].type || field.offset > covered) return Type::none;
    covered = std::max(covered, field.offset + std::uint64_t{field.count} * size);
  }
  return covered == value.size && covered <= 4 * size ? fields[0].type : Type::none;
}

class Aapcs64 final : public StandardConvention {
 public:
  explicit Aapcs64(Forest& forest)
      : StandardConvention(forest, {.stack_pointer = sp,
                                    .integer_arguments = register_range(x0, x7),
                                    .integer_results = register_range(x0, x7),
                                    .float_arguments = register_range(v0, v7),
                                    .float_results = register_range(v0, v7),
                                    .preserved = mask_of_range(x19, x29) | mask_of_range(v8, v15),
                                    .static_link = x18,
                                    .result_address = x8}) {}

 private:
  void place(Placement& value, Cursor& cursor) const override {
    const Type member = homogeneous_type(value);
    if (member == Type::none && (value.size > 16 || value.is_opaque())) cursor.refer_to(value);
    // An alignment that is asked of the whole, and not of a member, does not count.
    const std::uint64_t alignment = std::min<std::uint64_t>(
        value.aggregate != nullptr ? value.aggregate->member_alignment() : value.alignment, 16);

    if (member != Type::none) {
      const unsigned size = byte_width(member);
      if (value.size <= size * cursor.floats.size()) {
        for (unsigned offset = 0; offset < value.size; offset += size)
          cursor.take_register(value, {member, offset, size});
        return;
      }
      cursor.floats = {};
    } else {
      if (alignment == 16) cursor.skip_to_pair();
      if (value.size <= 8 * cursor.integers.size() && cursor.take_integers(value)) return;
      cursor.integers = {};
    }
    cursor.take_stack(value, alignment);
  }

  void save_variadic_registers(const Cursor& rest) override {
    stack_ = incoming(rest.stack_size);
    for (SaveArea& area : areas_) {
      const std::span<const Reg> registers = is_float(area.type) ? rest.floats : rest.integers;
      area.size = registers.size() * byte_width(area.type);
      area.top = forest.offset(new_slot(align_up(area.size, 16), 16), align_up(area.size, 16));
      save_registers(registers, area.type, forest.offset(area.top, -area.size));
    }
  }

  void start_variadic(Tree list) override {
    store_at(list, stack_field, stack_);
    for (const SaveArea& area : areas_) {
      store_at(list, area.top_field, area.top);
      store_at(list, area.offset_field, forest.constant(Type::i32, -area.size));
    }
  }

  void fetch_variadic(Tree list, const Placement& value, Tree destination) override {
    const SaveArea& area = areas_[is_float(value.pieces[0].type) ? 1 : 0];
    const std::int64_t stride = byte_width(area.type);
    const auto with = [&](Op op, Tree offset, std::int64_t number) {
      return forest.binary(op, offset, forest.constant(Type::i32, number));
    };
    const Label may_fit = forest.new_label();
    const Label fits = forest.new_label();
    const Label on_stack = forest.new_label();
    const Label done = forest.new_label();

    Tree start = forest.hold(load_at(Type::i32, list, area.offset_field));
    forest.branch(with(Op::lt, start, 0), may_fit, on_stack);
    forest.start(may_fit);
    if (value.stack_alignment == 16) start = forest.hold(with(Op::bit_and, with(Op::add, start, 15), -16));
    const Tree end = forest.hold(with(Op::add, start, stride * value.pieces.size()));
    store_at(list, area.offset_field, end);
    forest.branch(with(Op::le, end, 0), fits, on_stack);

    forest.start(fits);
    const Tree top = load_at(Type::i64, list, area.top_field);
    Tree saved = forest.hold(forest.binary(Op::add, top, forest.resize(Type::i64, start, true)));
    for (const Piece& piece : value.pieces) {
      store_piece(piece, value, destination, forest.hold(forest.load(piece.type, saved)));
      saved = forest.offset(saved, stride);
    }
    forest.jump(done);

    forest.start(on_stack);
    fetch_from_stack(forest.offset(list, stack_field), value, destination);
    forest.start(done);
  }

  Tree stack_ = Tree::none;
  std::array<SaveArea, 2> areas_{{{Type::i64, 8, 24}, {Type::f128, 16, 28}}};
};

}  // namespace

std::unique_ptr<codegen::CallingConvention> make_calling_convention(codegen::Forest& forest) {
  return std::make_unique<Aapcs64>(forest);
}

}  // namespace tessera::targets::aarch64
