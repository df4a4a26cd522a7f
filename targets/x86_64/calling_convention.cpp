// The System V ABI for AMD64. Several scalar results fill the result registers of their kind in order.
#include "codegen/abi/standard_convention.hpp"
#include "x86_64.hpp"

namespace tessera::targets::x86_64 {
namespace {

using namespace codegen;
using namespace reg;
using ir::Op;
using ir::Type;
using Pieces = decltype(Placement::pieces);

constexpr std::size_t float_argument_count = 8;

// The fields of a `va_list`, and the area where a variadic function saves its argument registers.
constexpr std::int64_t integer_offset_field = 0;
constexpr std::int64_t float_offset_field = 4;
constexpr std::int64_t stack_area_field = 8;
constexpr std::int64_t save_area_field = 16;
constexpr std::int64_t saved_integers_end = 8 * 6;
constexpr std::int64_t saved_floats_end = saved_integers_end + 16 * float_argument_count;

enum class Class { none, sse, sse_upper, x87, x87_upper, integer, memory };

Class merged(Class a, Class b) {
  if (a == b || a == Class::none) return b;
  if (a == Class::memory) return a;
  if (a == Class::integer || b == Class::integer) return Class::integer;
  return std::max(a, b) >= Class::x87 ? Class::memory : Class::sse;
}

/// Nothing for a value of class "memory". An `f80` is a piece too, but only a result can travel as one.
std::optional<Pieces> pieces_of(const Placement& value) {
  if (value.aggregate == nullptr) return Pieces{{value.type, 0, byte_width(value.type)}};
  if (value.size > 16 || value.is_opaque()) return std::nullopt;

  std::array<Class, 2> classes{};
  for (const ir::Field& field : value.aggregate->fields) {
    const unsigned size = target().info.layout.size(field.type);
    if (field.offset % size != 0) return std::nullopt;
    for (std::uint64_t offset = field.offset; offset < field.offset + size * field.count; offset += size) {
      const bool is_x87 = field.type == Type::f80;
      classes[offset / 8] = merged(classes[offset / 8], is_integer(field.type) ? Class::integer
                                                        : is_x87               ? Class::x87
                                                                               : Class::sse);
      if (size == 16) classes[1] = merged(classes[1], is_x87 ? Class::x87_upper : Class::sse_upper);
    }
  }
  if (classes == std::array{Class::x87, Class::x87_upper}) return Pieces{{Type::f80, 0, 16}};
  if (classes == std::array{Class::sse, Class::sse_upper}) return Pieces{{Type::f128, 0, 16}};

  Pieces pieces;
  for (const unsigned offset : {0, 8}) {
    const unsigned size = std::min<std::uint64_t>(8, value.size - offset);
    switch (classes[offset / 8]) {
      case Class::none: break;
      case Class::integer: pieces.push_back({Type::i64, offset, size}); break;
      case Class::sse:
      case Class::sse_upper: pieces.push_back({size < 8 ? Type::f32 : Type::f64, offset, size}); break;
      default: return std::nullopt;
    }
  }
  return pieces;
}

std::size_t float_count(const Pieces& pieces) {
  return std::ranges::count_if(pieces, ir::is_float, &Piece::type);
}

class SystemV final : public StandardConvention {
 public:
  explicit SystemV(Forest& forest)
      : StandardConvention(forest, {.stack_pointer = rsp,
                                    .integer_arguments = {rdi, rsi, rdx, rcx, r8, r9},
                                    .integer_results = {rax, rdx},
                                    .float_arguments = register_range(xmm0, xmm7),
                                    .float_results = {xmm0, xmm1},
                                    .preserved = mask_of(rbx, rbp, r12, r13, r14, r15),
                                    .static_link = r10,
                                    .returns_result_address = true,
                                    // gcc does this, and clang relies on it.
                                    .extended_to = Type::i32}) {}

 private:
  void place(Placement& value, Cursor& cursor) const override {
    std::optional<Pieces> pieces = pieces_of(value);
    if (!pieces && value.aggregate->is_complex && !value.aggregate->fields.empty() &&
        value.aggregate->fields[0].type == Type::f80)
      pieces = Pieces{{Type::f80, 0, 16}, {Type::f80, 16, 16}};
    const bool is_x87 = pieces && !pieces->empty() && pieces->front().type == Type::f80;
    const bool is_first_result =
        value.role == Placement::result && cursor.integers.size() == 2 && cursor.floats.size() == 2;
    if (is_x87 && is_first_result) {
      value.pieces = *pieces;
      cursor = {cursor.word};
    } else if (!pieces || is_x87 || float_count(*pieces) > cursor.floats.size() ||
               pieces->size() - float_count(*pieces) > cursor.integers.size()) {
      cursor.take_stack(value, value.alignment);
    } else {
      for (const Piece& piece : *pieces) cursor.take_register(value, piece);
    }
  }

  void send_piece(const Piece& piece, Tree value, Transfer& transfer) override {
    if (piece.type != Type::f80) return StandardConvention::send_piece(piece, value, transfer);
    forest.perform(forest.own(op::x87_push, Type::none, value));
    // The real part of a complex number belongs on top.
    if (piece.offset != 0) forest.perform(forest.own(op::x87_exchange, Type::none));
  }

  Tree receive_piece(const Piece& piece) override {
    return piece.type == Type::f80 ? forest.own(op::x87_pop, Type::f80) : forest.reg(piece.reg, piece.type);
  }

  void before_variadic_call(const Plan& plan, Transfer& transfer) override {
    transfer.emplace_back(rax, forest.constant(Type::i32, float_argument_count - plan.rest.floats.size()));
  }

  void save_variadic_registers(const Cursor& rest) override {
    integer_offset_ = saved_integers_end - 8 * rest.integers.size();
    float_offset_ = saved_floats_end - 16 * rest.floats.size();
    stack_area_ = incoming(rest.stack_size);
    save_area_ = new_slot(saved_floats_end, 16);
    save_registers(rest.integers, Type::i64, forest.offset(save_area_, integer_offset_));
    save_registers(rest.floats, Type::f128, forest.offset(save_area_, float_offset_));
  }

  void start_variadic(Tree list) override {
    store_at(list, integer_offset_field, forest.constant(Type::i32, integer_offset_));
    store_at(list, float_offset_field, forest.constant(Type::i32, float_offset_));
    store_at(list, stack_area_field, stack_area_);
    store_at(list, save_area_field, save_area_);
  }

  void fetch_variadic(Tree list, const Placement& value, Tree destination) override {
    const Label on_stack = forest.new_label();
    const Label done = forest.new_label();
    if (!value.stack_offset) {
      const std::size_t floats = float_count(value.pieces);
      require_room(list, integer_offset_field, saved_integers_end, 8 * (value.pieces.size() - floats),
                   on_stack);
      require_room(list, float_offset_field, saved_floats_end, 16 * floats, on_stack);
      for (const Piece& piece : value.pieces)
        store_piece(piece, value, destination, fetch_saved(list, piece.type));
      forest.jump(done);
    }
    forest.start(on_stack);
    fetch_from_stack(forest.offset(list, stack_area_field), value, destination);
    forest.start(done);
  }

  void require_room(Tree list, std::int64_t field, std::int64_t end, std::int64_t needed, Label otherwise) {
    if (needed == 0) return;
    const Label has_room = forest.new_label();
    const Tree used = load_at(Type::i32, list, field);
    forest.branch(forest.binary(Op::ule, used, forest.constant(Type::i32, end - needed)), has_room,
                  otherwise);
    forest.start(has_room);
  }

  Tree fetch_saved(Tree list, Type type) {
    const std::int64_t field = is_float(type) ? float_offset_field : integer_offset_field;
    const Tree used = forest.hold(load_at(Type::i32, list, field));
    store_at(list, field, forest.binary(Op::add, used, forest.constant(Type::i32, is_float(type) ? 16 : 8)));
    const Tree area = load_at(Type::i64, list, save_area_field);
    return forest.hold(forest.load(type, forest.binary(Op::add, area, forest.resize(Type::i64, used))));
  }

  // The current function's `va_list` at its start
  std::int64_t integer_offset_ = 0;
  std::int64_t float_offset_ = 0;
  Tree stack_area_ = Tree::none;
  Tree save_area_ = Tree::none;
};

}  // namespace

std::unique_ptr<codegen::CallingConvention> make_calling_convention(codegen::Forest& forest) {
  return std::make_unique<SystemV>(forest);
}

}  // namespace tessera::targets::x86_64
