// The System V ABI for AMD64. The static link is in %r10. Several scalar results fill the result registers of
// their kind in order.
#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>

#include "codegen/lower/memory.hpp"
#include "support/errors.hpp"
#include "x86_64.hpp"

namespace tessera::targets::x86_64 {
namespace {

using namespace codegen;
using namespace reg;
using ir::Op;
using ir::Passing;
using ir::Type;

constexpr std::array integer_arguments{rdi, rsi, rdx, rcx, r8, r9};
constexpr std::array float_arguments{xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7};
constexpr std::array integer_results{rax, rdx};
constexpr std::array float_results{xmm0, xmm1};

// The fields of a `va_list`, and the area where a variadic function saves its argument registers.
constexpr std::int64_t integer_offset_field = 0;
constexpr std::int64_t float_offset_field = 4;
constexpr std::int64_t stack_area_field = 8;
constexpr std::int64_t save_area_field = 16;
constexpr std::int64_t saved_integers_end = 8 * integer_arguments.size();
constexpr std::int64_t saved_floats_end = saved_integers_end + 16 * float_arguments.size();

/// A part of a value that one register can hold. An `f80` is one too, but only as a result.
struct Piece {
  Type type;
  unsigned offset;
  Reg reg = Reg::none;
};

/// How a value travels.
struct Shape {
  std::uint64_t size;
  std::uint64_t alignment;
  bool is_in_memory = false;
  boost::container::static_vector<Piece, 2> pieces{};
  std::uint64_t stack_offset = 0;

  bool is_x87() const { return !pieces.empty() && pieces[0].type == Type::f80; }
  std::size_t float_count() const { return std::ranges::count_if(pieces, ir::is_float, &Piece::type); }
  std::size_t integer_count() const { return pieces.size() - float_count(); }
  std::uint64_t stack_size() const { return align_up(size, 8); }
  std::uint64_t stack_alignment() const { return std::max<std::uint64_t>(alignment, 8); }
};

enum class Class { none, sse, sse_upper, x87, x87_upper, integer, memory };

Class merged(Class a, Class b) {
  if (a == b || a == Class::none) return b;
  if (a == Class::memory) return a;
  if (a == Class::integer || b == Class::integer) return Class::integer;
  return std::max(a, b) >= Class::x87 ? Class::memory : Class::sse;
}

Shape shape_of(const ir::Aggregate& aggregate) {
  Shape in_memory{aggregate.size, aggregate.alignment, true};
  if (aggregate.size > 16) return in_memory;

  std::array<Class, 2> classes{};
  for (const ir::Field& field : aggregate.fields) {
    const unsigned size = target().info.layout.size(field.type);
    if (field.offset % size != 0) return in_memory;
    for (std::uint64_t offset = field.offset; offset < field.offset + size * field.count; offset += size) {
      const bool is_x87 = field.type == Type::f80;
      classes[offset / 8] = merged(classes[offset / 8], is_integer(field.type) ? Class::integer
                                                        : is_x87               ? Class::x87
                                                                               : Class::sse);
      if (size == 16) classes[1] = merged(classes[1], is_x87 ? Class::x87_upper : Class::sse_upper);
    }
  }

  Shape shape{aggregate.size, aggregate.alignment};
  if (classes == std::array{Class::x87, Class::x87_upper} ||
      classes == std::array{Class::sse, Class::sse_upper}) {
    shape.pieces.push_back({classes[0] == Class::x87 ? Type::f80 : Type::f128, 0});
    return shape;
  }
  for (const unsigned offset : {0, 8}) {
    switch (classes[offset / 8]) {
      case Class::none: break;
      case Class::integer: shape.pieces.push_back({Type::i64, offset}); break;
      case Class::sse:
      case Class::sse_upper:
        shape.pieces.push_back({aggregate.size - offset < 8 ? Type::f32 : Type::f64, offset});
        break;
      default: return in_memory;
    }
  }
  return shape;
}

Shape shape_of(Type type) {
  const ir::DataLayout& layout = target().info.layout;
  return {layout.size(type), layout.alignment(type), false, {{type, 0}}};
}

/// Hands out registers and stack space from left to right.
struct Placer {
  std::span<const Reg> integers = integer_arguments;
  std::span<const Reg> floats = float_arguments;
  std::uint64_t stack_size = 0;

  bool place_in_registers(Shape& shape) {
    if (shape.is_in_memory || shape.is_x87() || shape.integer_count() > integers.size() ||
        shape.float_count() > floats.size()) {
      return false;
    }
    for (Piece& piece : shape.pieces) {
      std::span<const Reg>& left = is_float(piece.type) ? floats : integers;
      piece.reg = left[0];
      left = left.subspan(1);
    }
    return true;
  }

  void place(Shape& shape) {
    if (place_in_registers(shape)) return;
    shape.is_in_memory = true;
    shape.stack_offset = align_up(stack_size, shape.stack_alignment());
    stack_size = shape.stack_offset + shape.stack_size();
  }
};

/// The places of a signature's parameters and results.
struct Plan {
  boost::container::small_vector<Shape, 8> parameters;
  boost::container::small_vector<Shape, 2> results;
  Placer rest;

  Plan(const ir::Signature& signature, const ir::Module& module) {
    const auto shape = [&](const ir::Passed& passed) {
      return passed.passing == Passing::aggregate ? shape_of(module.aggregates[passed.aggregate])
                                                  : shape_of(passed.type);
    };
    Placer result_placer{integer_results, float_results};
    for (const ir::Passed& passed : signature.results) {
      const bool is_placed = result_placer.place_in_registers(results.emplace_back(shape(passed)));
      if (!is_placed && signature.results.size() > 1) {
        throw InputError("several results must fit two integer and two SSE registers on this target");
      }
    }
    if (has_result_address()) rest.integers = rest.integers.subspan(1);

    for (const ir::Passed& passed : signature.parameters) {
      Shape& parameter = parameters.emplace_back(shape(passed));
      if (passed.passing == Passing::static_link) {
        parameter.pieces[0].reg = r10;
      } else {
        rest.place(parameter);
      }
    }
  }

  bool has_result_address() const { return !results.empty() && results[0].is_in_memory; }
};

/// Values that go to the machine's registers together, once all are computed.
class Transfer {
 public:
  explicit Transfer(Forest& forest) : forest_(forest) {}

  void add(Reg reg, Tree value) { moves_.emplace_back(reg, forest_.hold(value)); }

  RegMask perform() {
    RegMask filled = 0;
    for (const auto& [reg, value] : moves_) {
      forest_.assign(reg, value);
      filled |= mask_of(reg);
    }
    return filled;
  }

 private:
  Forest& forest_;
  boost::container::small_vector<std::pair<Reg, Tree>, 16> moves_;
};

class SystemV final : public CallingConvention {
 public:
  explicit SystemV(Forest& forest) : forest_(forest), module_(forest.symbols().module()) {}

  RegMask preserved_registers() const override { return mask_of(rbx, r12, r13, r14, r15); }

  void enter(const ir::Signature& signature, std::span<Tree> parameters) override {
    const Plan plan(signature, module_);
    if (plan.has_result_address()) result_address_ = forest_.hold(forest_.reg(rdi, Type::i64));
    if (signature.is_variadic()) save_registers(plan.rest);

    for (std::size_t position = 0; position < parameters.size(); ++position) {
      const ir::Passed& passed = signature.parameters[position];
      const Shape& shape = plan.parameters[position];
      const bool is_aggregate = passed.passing == Passing::aggregate;
      if (shape.is_in_memory) {
        const Tree address = incoming(shape.stack_offset);
        parameters[position] = is_aggregate ? address : forest_.load(passed.type, address);
      } else if (is_aggregate) {
        parameters[position] = new_slot(shape);
        receive_aggregate(shape, parameters[position]);
      } else {
        parameters[position] = received(shape.pieces[0]);
      }
    }
  }

  void leave(const ir::Signature& signature, std::span<const Tree> results) override {
    const Plan plan({.results = signature.results}, module_);
    Transfer transfer(forest_);
    if (plan.has_result_address()) {
      copy(plan.results[0], result_address_, results[0]);
      transfer.add(rax, result_address_);
    } else {
      for (std::size_t position = 0; position < results.size(); ++position) {
        send(signature.results[position], plan.results[position], results[position], transfer);
      }
    }
    forest_.ret(transfer.perform());
  }

  void call(const ir::Signature& signature, Tree callee, std::span<const Tree> arguments,
            std::span<Tree> results) override {
    const Plan plan(signature, module_);
    const Tree destination = signature.returns_aggregate() ? forest_.hold(arguments.back()) : Tree::none;
    callee = forest_.hold(callee);
    const Tree saved_stack = send_on_stack(signature, plan, arguments);

    Transfer transfer(forest_);
    if (plan.has_result_address()) transfer.add(rdi, destination);
    for (std::size_t position = 0; position < plan.parameters.size(); ++position) {
      if (plan.parameters[position].is_in_memory) continue;
      send(signature.parameters[position], plan.parameters[position], arguments[position], transfer);
    }
    if (signature.is_variadic())
      transfer.add(rax, forest_.constant(Type::i32, float_arguments.size() - plan.rest.floats.size()));
    forest_.call(callee, transfer.perform());

    if (saved_stack != Tree::none) forest_.assign(rsp, saved_stack);
    if (signature.returns_aggregate()) receive_aggregate(plan.results[0], destination);
    for (std::size_t position = 0; position < results.size(); ++position)
      results[position] = received(plan.results[position].pieces[0]);
  }

  void start_variadic(Tree list) override {
    const std::int64_t integer_offset = saved_integers_end - 8 * after_fixed_.integers.size();
    const std::int64_t float_offset = saved_floats_end - 16 * after_fixed_.floats.size();
    store_at(list, integer_offset_field, forest_.constant(Type::i32, integer_offset));
    store_at(list, float_offset_field, forest_.constant(Type::i32, float_offset));
    store_at(list, stack_area_field, incoming(after_fixed_.stack_size));
    store_at(list, save_area_field, save_area_);
  }

  Tree next_variadic(Tree list, Type type) override {
    const Shape shape = shape_of(type);
    const Tree value = new_slot(shape);
    fetch_variadic(list, shape, value);
    return forest_.load(type, value);
  }

  void next_variadic(Tree list, ir::AggregateId aggregate, Tree destination) override {
    fetch_variadic(list, shape_of(module_.aggregates[aggregate]), destination);
  }

 private:
  Tree load_at(Type type, Tree address, std::int64_t offset) {
    return forest_.load(type, forest_.offset(address, offset));
  }
  void store_at(Tree address, std::int64_t offset, Tree value) {
    forest_.store(forest_.offset(address, offset), value);
  }
  Tree incoming(std::int64_t offset) { return forest_.slot(forest_.frame().slots.add({0, 8, true, offset})); }
  Tree new_slot(const Shape& shape) {
    return forest_.slot(forest_.frame().slots.add({shape.size, static_cast<std::uint32_t>(shape.alignment)}));
  }

  Tree aligned_down(Tree address, std::uint64_t alignment) {
    return forest_.binary(Op::bit_and, address, forest_.word(-alignment));
  }

  void copy(const Shape& shape, Tree destination, Tree source) {
    copy_memory(forest_, *this, destination, source, forest_.word(shape.size), shape.alignment);
  }

  static unsigned size_of(const Piece& piece, const Shape& shape) {
    return std::min<std::uint64_t>(8, shape.size - piece.offset);
  }

  Tree load_piece(const Piece& piece, const Shape& shape, Tree address) {
    if (is_float(piece.type)) return forest_.load(piece.type, address);
    return load_bytes(forest_, piece.type, address, size_of(piece, shape), shape.alignment);
  }

  void store_piece(const Piece& piece, const Shape& shape, Tree whole, Tree value) {
    if (is_float(piece.type)) return store_at(whole, piece.offset, value);
    store_bytes(forest_, forest_.offset(whole, piece.offset), value, size_of(piece, shape), shape.alignment);
  }

  /// gcc extends narrow integers to 32 bits, and clang relies on it.
  Tree extended(const ir::Passed& passed, Tree value) {
    const bool is_signed = passed.passing == Passing::sign_extended;
    if (bit_width(passed.type) >= 32 || (!is_signed && passed.passing != Passing::zero_extended))
      return value;
    return forest_.resize(Type::i32, value, is_signed);
  }

  void send(const ir::Passed& passed, const Shape& shape, Tree value, Transfer& transfer) {
    const bool is_aggregate = passed.passing == Passing::aggregate;
    value = is_aggregate ? forest_.hold(value) : extended(passed, value);
    for (const Piece& piece : shape.pieces) {
      const Tree part = is_aggregate ? load_piece(piece, shape, forest_.offset(value, piece.offset)) : value;
      if (shape.is_x87()) {
        forest_.perform(forest_.own(op::x87_push, Type::none, part));
      } else {
        transfer.add(piece.reg, part);
      }
    }
  }

  /// If an argument needs more alignment than the stack has, this moves %rsp and returns its old value.
  Tree send_on_stack(const ir::Signature& signature, const Plan& plan, std::span<const Tree> arguments) {
    const Tree stack = forest_.reg(rsp, Type::i64);
    std::uint64_t alignment = 0;
    for (const Shape& shape : plan.parameters) alignment = std::max(alignment, shape.alignment);

    Tree saved_stack = Tree::none;
    if (alignment > target().stack_alignment) {
      saved_stack = forest_.hold(stack);
      forest_.assign(
          rsp, forest_.hold(aligned_down(forest_.offset(saved_stack, -plan.rest.stack_size), alignment)));
    } else {
      forest_.frame().outgoing_size = std::max(forest_.frame().outgoing_size, plan.rest.stack_size);
    }

    for (std::size_t position = 0; position < plan.parameters.size(); ++position) {
      const ir::Passed& passed = signature.parameters[position];
      const Shape& shape = plan.parameters[position];
      if (!shape.is_in_memory) continue;
      if (passed.passing == Passing::aggregate) {
        copy(shape, forest_.offset(stack, shape.stack_offset), arguments[position]);
      } else {
        store_at(stack, shape.stack_offset, extended(passed, arguments[position]));
      }
    }
    return saved_stack;
  }

  Tree received(const Piece& piece) {
    return piece.type == Type::f80 ? forest_.own(op::x87_pop, Type::f80) : forest_.reg(piece.reg, piece.type);
  }

  void receive_aggregate(const Shape& shape, Tree destination) {
    for (const Piece& piece : shape.pieces) store_piece(piece, shape, destination, received(piece));
  }

  void save_registers(const Placer& after_fixed) {
    after_fixed_ = after_fixed;
    save_area_ = new_slot({saved_floats_end, 16});
    std::int64_t offset = saved_integers_end - 8 * after_fixed.integers.size();
    for (const Reg reg : after_fixed.integers)
      store_at(save_area_, std::exchange(offset, offset + 8), forest_.reg(reg, Type::i64));
    offset = saved_floats_end - 16 * after_fixed.floats.size();
    for (const Reg reg : after_fixed.floats)
      store_at(save_area_, std::exchange(offset, offset + 16), forest_.reg(reg, Type::f128));
  }

  void fetch_variadic(Tree list, const Shape& shape, Tree destination) {
    const Label on_stack = forest_.new_label();
    const Label done = forest_.new_label();
    if (!shape.is_in_memory && !shape.is_x87()) {
      require_room(list, integer_offset_field, saved_integers_end, 8 * shape.integer_count(), on_stack);
      require_room(list, float_offset_field, saved_floats_end, 16 * shape.float_count(), on_stack);
      for (const Piece& piece : shape.pieces) fetch_saved(list, piece, shape, destination);
      forest_.jump(done);
    }

    forest_.start(on_stack);
    const Tree next = forest_.offset(load_at(Type::i64, list, stack_area_field), shape.stack_alignment() - 1);
    const Tree source = forest_.hold(aligned_down(next, shape.stack_alignment()));
    store_at(list, stack_area_field, forest_.offset(source, shape.stack_size()));
    copy(shape, destination, source);
    forest_.start(done);
  }

  void require_room(Tree list, std::int64_t field, std::int64_t end, std::int64_t needed, Label otherwise) {
    if (needed == 0) return;
    const Label has_room = forest_.new_label();
    const Tree used = load_at(Type::i32, list, field);
    forest_.branch(forest_.binary(Op::ule, used, forest_.constant(Type::i32, end - needed)), has_room,
                   otherwise);
    forest_.start(has_room);
  }

  void fetch_saved(Tree list, const Piece& piece, const Shape& shape, Tree destination) {
    const std::int64_t field = is_float(piece.type) ? float_offset_field : integer_offset_field;
    const Tree used = forest_.hold(load_at(Type::i32, list, field));
    store_at(list, field,
             forest_.binary(Op::add, used, forest_.constant(Type::i32, is_float(piece.type) ? 16 : 8)));
    const Tree area = load_at(Type::i64, list, save_area_field);
    const Tree saved =
        forest_.load(piece.type, forest_.binary(Op::add, area, forest_.resize(Type::i64, used)));
    store_piece(piece, shape, destination, forest_.hold(saved));
  }

  Forest& forest_;
  const ir::Module& module_;
  // Of the current function
  Tree result_address_ = Tree::none;
  Tree save_area_ = Tree::none;
  Placer after_fixed_;
};

}  // namespace

std::unique_ptr<codegen::CallingConvention> make_calling_convention(codegen::Forest& forest) {
  return std::make_unique<SystemV>(forest);
}

}  // namespace tessera::targets::x86_64
