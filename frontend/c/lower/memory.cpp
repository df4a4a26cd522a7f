#include "frontend/c/lower/memory.hpp"

namespace tessera::c {

using ir::Op;
using ir::Value;

ir::Access Memory::access(Type type, ir::Type scalar, unsigned offset) const {
  const bool is_unaligned =
      ((types_.alignment(type) | offset) & (types_.layout().alignment(scalar) - 1)) != 0;
  return {.is_volatile = type.is_volatile(), .is_unaligned = is_unaligned};
}

Value Memory::load(const Storage& source) {
  if (source.variable != ir::VariableId::none) return builder_.get(source.variable);
  if (source.bit_field != MemberId::none) return load_bit_field(source);
  const ir::Type scalar = types_[source.type].scalar;
  if (scalar == ir::Type::none) return source.address;
  return builder_.load(scalar, source.address, access(source.type, scalar, 0));
}

Value Memory::store(const Storage& target, Value value) {
  if (target.variable != ir::VariableId::none) {
    builder_.set(target.variable, value);
  } else if (target.bit_field == MemberId::none) {
    builder_.store(target.address, value, access(target.type, builder_.type_of(value), 0));
  } else {
    store_bit_field(target, value);
    return extract(value, 0, types_[target.bit_field].bit_width, types_[target.type].is_signed);
  }
  return value;
}

Storage Memory::part(const Storage& pair, unsigned position) {
  const Member& member = types_.members(pair.type)[position];
  return {types_.part_of(pair.type, member.type, member.offset),
          builder_.offset(pair.address, member.offset)};
}

void Memory::copy(const Storage& target, Value address, Type source) {
  if (types_[source].is_pair()) {
    for (const unsigned position : {0, 1})
      store(part(target, position), load(part({source, address}, position)));
    return;
  }
  if (types_[target.type].size == 0) return;
  const std::uint32_t alignment = std::min(types_.alignment(target.type), types_.alignment(source));
  builder_.copy_memory(target.address, address, size_of(target.type), alignment);
}

void Memory::clear(const Storage& target) {
  if (const ir::Type scalar = types_[target.type].scalar; scalar != ir::Type::none) {
    store(target, builder_.constant(scalar, {}));
  } else if (types_[target.type].size != 0) {
    builder_.zero_memory(target.address, size_of(target.type), types_.alignment(target.type));
  }
}

Value Memory::apply(Op op, Value value, std::int64_t number) {
  return builder_.binary(op, value, builder_.integer(builder_.type_of(value), number));
}

/// The `width` bits from `shift` up, extended to the whole value.
Value Memory::extract(Value bits, unsigned shift, unsigned width, bool is_signed) {
  const unsigned total = bit_width(builder_.type_of(bits));
  if (is_signed) return apply(Op::sar, apply(Op::shl, bits, total - shift - width), total - width);
  bits = apply(Op::shr, bits, shift);
  return shift + width == total ? bits : apply(Op::bit_and, bits, zero_extend(-1, width));
}

/// A type that holds the field and each of its pieces, and is no narrower than `int`.
ir::Type Memory::working_type(const Member& field) const {
  const unsigned bytes = std::max<unsigned>(std::bit_ceil(field.unit_size), types_[int_type].size);
  return ir::integer_type(std::min(bytes, byte_width(ir::Type::i64)));
}

Value Memory::load_bit_field(const Storage& source) {
  const Member& field = types_[source.bit_field];
  const TypeInfo& type = types_[source.type];
  Value value = Value::none;
  for (const BitPiece& piece : BitPieces(field, types_.layout().big_endian)) {
    const Value address = builder_.offset(source.address, piece.offset);
    Value part = builder_.load(piece.type, address, access(source.type, piece.type, piece.offset));
    part = builder_.resize(working_type(field), part, false);
    const bool holds_sign = type.is_signed && piece.value_shift + piece.width == field.bit_width;
    part = apply(Op::shl, extract(part, piece.shift, piece.width, holds_sign), piece.value_shift);
    value = value == Value::none ? part : builder_.binary(Op::bit_or, value, part);
  }
  return builder_.resize(type.scalar, value, type.is_signed);
}

void Memory::store_bit_field(const Storage& target, Value value) {
  for (const BitPiece& piece : BitPieces(types_[target.bit_field], types_.layout().big_endian)) {
    const Value address = builder_.offset(target.address, piece.offset);
    const ir::Access how = access(target.type, piece.type, piece.offset);
    Value part = builder_.resize(piece.type, apply(Op::shr, value, piece.value_shift), false);
    if (piece.width < bit_width(piece.type)) {
      const std::uint64_t mask = zero_extend(-1, piece.width) << piece.shift;
      part = apply(Op::bit_and, apply(Op::shl, part, piece.shift), mask);
      const Value others = apply(Op::bit_and, builder_.load(piece.type, address, how), ~mask);
      part = builder_.binary(Op::bit_or, others, part);
    }
    builder_.store(address, part, how);
  }
}

}  // namespace tessera::c
