// The built-in functions that count and swap bits.
#include "frontend/c/sema/builtins/expansion.hpp"

namespace tessera::c {
namespace {

using ir::Op;

template <Op op>
ExprId count(Expansion& use) {
  return use.build().convert(use.apply(op, use.converted(0, use.type())), int_type);
}

ExprId parity(Expansion& use) {
  const ExprId ones = count<Op::popcount>(use);
  return use.apply(Op::bit_and, ones, use.number(int_type, 1));
}

ExprId first_set_bit(Expansion& use) {
  const ExprId value = use.saved(use.converted(0, use.type()));
  const ExprId zeros = use.build().convert(use.apply(Op::ctz, value), int_type);
  const ExprId position = use.apply(Op::add, zeros, use.number(int_type, 1));
  return use.choose(value, position, use.number(int_type, 0));
}

ExprId redundant_sign_bits(Expansion& use) {
  const ExprId value = use.saved(use.converted(0, use.type()));
  const ExprId one = use.number(use.type(), 1);
  const ExprId changes = use.apply(Op::bit_xor, value, use.apply(Op::shl, value, one));
  return use.build().convert(use.apply(Op::clz, use.apply(Op::bit_or, changes, one)), int_type);
}

template <unsigned size>
ExprId swap_bytes(Expansion& use) {
  return use.apply(Op::bswap, use.converted(0, use.types().integer_of_size(size, false)));
}

constexpr auto table = std::to_array<BuiltinFunction>({
    {"bswap16", 1, swap_bytes<2>},
    {"bswap32", 1, swap_bytes<4>},
    {"bswap64", 1, swap_bytes<8>},
    {"clz", 1, count<Op::clz>, unsigned_type},
    {"clzl", 1, count<Op::clz>, unsigned_long_type},
    {"clzll", 1, count<Op::clz>, unsigned_long_long_type},
    {"ctz", 1, count<Op::ctz>, unsigned_type},
    {"ctzl", 1, count<Op::ctz>, unsigned_long_type},
    {"ctzll", 1, count<Op::ctz>, unsigned_long_long_type},
    {"popcount", 1, count<Op::popcount>, unsigned_type},
    {"popcountl", 1, count<Op::popcount>, unsigned_long_type},
    {"popcountll", 1, count<Op::popcount>, unsigned_long_long_type},
    {"parity", 1, parity, unsigned_type},
    {"parityl", 1, parity, unsigned_long_type},
    {"parityll", 1, parity, unsigned_long_long_type},
    {"ffs", 1, first_set_bit, int_type},
    {"ffsl", 1, first_set_bit, long_type},
    {"ffsll", 1, first_set_bit, long_long_type},
    {"clrsb", 1, redundant_sign_bits, int_type},
    {"clrsbl", 1, redundant_sign_bits, long_type},
    {"clrsbll", 1, redundant_sign_bits, long_long_type},
});

}  // namespace

std::span<const BuiltinFunction> integer_builtins() {
  return table;
}

}  // namespace tessera::c
