#include "codegen/lower/memory.hpp"

#include "codegen/target.hpp"

namespace tessera::codegen {
namespace {

using ir::Op;
using ir::Type;

constexpr std::uint64_t inline_piece_limit = 16;

std::uint64_t widest_piece(const Forest& forest, std::uint64_t alignment) {
  const std::uint64_t word = byte_width(forest.pointer_type());
  return forest.target().allows_unaligned_access ? word : std::min(word, alignment);
}

/// Calls `visit(type, offset)` for the integers that make up an area.
template <class Visit>
void for_each_piece(const Forest& forest, std::uint64_t size, std::uint64_t alignment, Visit visit) {
  for (std::uint64_t offset = 0; offset < size;) {
    const std::uint64_t piece = std::min(widest_piece(forest, alignment), std::bit_floor(size - offset));
    visit(ir::integer_type(piece), offset);
    offset += piece;
  }
}

bool is_small(const Forest& forest, Tree size, std::uint64_t alignment) {
  return forest.is(size, Op::constant) && static_cast<std::uint64_t>(forest[size].value) <=
                                              inline_piece_limit * widest_piece(forest, alignment);
}

/// How far up in a value of `size` bytes its piece at `offset` lies.
std::int64_t bit_position(const Forest& forest, unsigned size, Type piece, std::uint64_t offset) {
  return 8 * (forest.target().info.layout.big_endian ? size - offset - byte_width(piece) : offset);
}

}  // namespace

void call_routine(Forest& forest, CallingConvention& convention, const std::string& name,
                  std::initializer_list<Tree> arguments) {
  ir::Signature signature;
  for (const Tree argument : arguments) signature.parameters.push_back({forest.type_of(argument)});
  convention.call(signature, forest.symbol(forest.symbols().routine(name)), arguments, {});
}

void copy_memory(Forest& forest, CallingConvention& convention, Tree destination, Tree source, Tree size,
                 std::uint64_t alignment) {
  if (!is_small(forest, size, alignment))
    return call_routine(forest, convention, "memcpy", {destination, source, size});
  destination = forest.hold(destination);
  source = forest.hold(source);
  for_each_piece(forest, forest[size].value, alignment, [&](Type type, std::uint64_t offset) {
    const Tree piece = forest.load(type, forest.offset(source, offset));
    forest.store(forest.offset(destination, offset), piece);
  });
}

void zero_memory(Forest& forest, CallingConvention& convention, Tree destination, Tree size,
                 std::uint64_t alignment) {
  if (!is_small(forest, size, alignment)) {
    const Tree zero = forest.constant(forest.target().info.layout.c_int, 0);
    return call_routine(forest, convention, "memset", {destination, zero, size});
  }
  destination = forest.hold(destination);
  for_each_piece(forest, forest[size].value, alignment, [&](Type type, std::uint64_t offset) {
    const Tree zero = forest.constant(type, 0);
    forest.store(forest.offset(destination, offset), zero);
  });
}

Tree shifted(Forest& forest, Op op, Tree value, std::int64_t bits) {
  return bits == 0 ? value : forest.binary(op, value, forest.constant(forest.type_of(value), bits));
}

Tree load_bytes(Forest& forest, Type type, Tree address, unsigned size, std::uint64_t alignment) {
  Tree whole = Tree::none;
  for_each_piece(forest, size, alignment, [&](Type piece, std::uint64_t offset) {
    const Tree loaded = forest.resize(type, forest.load(piece, forest.offset(address, offset)));
    const Tree placed = shifted(forest, Op::shl, loaded, bit_position(forest, size, piece, offset));
    whole = whole == Tree::none ? placed : forest.binary(Op::bit_or, whole, placed);
  });
  return whole;
}

void store_bytes(Forest& forest, Tree address, Tree value, unsigned size, std::uint64_t alignment) {
  for_each_piece(forest, size, alignment, [&](Type piece, std::uint64_t offset) {
    const Tree part =
        forest.resize(piece, shifted(forest, Op::shr, value, bit_position(forest, size, piece, offset)));
    forest.store(forest.offset(address, offset), part);
  });
}

}  // namespace tessera::codegen
