#include "frontend/c/lower/signatures.hpp"

#include <algorithm>
#include <tuple>

namespace tessera::c {
namespace {

/// Keeps nested unions from multiplying their fields.
void remove_repeats(std::vector<ir::Field>& fields) {
  const auto key = [](const ir::Field& field) { return std::tuple(field.offset, field.type, field.count); };
  std::sort(fields.begin(), fields.end(), [&](const auto& a, const auto& b) { return key(a) < key(b); });
  const auto are_equal = [&](const auto& a, const auto& b) { return key(a) == key(b); };
  fields.erase(std::unique(fields.begin(), fields.end(), are_equal), fields.end());
}

}  // namespace

ir::SignatureId Signatures::of(Type function) {
  if (function.entry() >= by_type_entry_.size()) {
    by_type_entry_.resize(function.entry() + 1, ir::SignatureId::none);
  }
  ir::SignatureId& known = by_type_entry_[function.entry()];
  if (known == ir::SignatureId::none) known = of_call(function, types_.parameters(function));
  return known;
}

ir::SignatureId Signatures::of_call(Type function, std::span<const Type> arguments) {
  const TypeInfo& info = types_[function];
  ir::Signature signature;
  std::uint32_t fixed_count = 0;
  for (std::size_t position = 0; position < arguments.size(); ++position) {
    if (is_omitted(arguments[position])) continue;
    signature.parameters.push_back(passed(carrier(arguments[position])));
    if (position < info.length || !info.has_prototype) ++fixed_count;
  }
  if (!is_omitted(info.base)) signature.results.push_back(passed(info.base));
  if (info.is_variadic || !info.has_prototype) signature.fixed_count = fixed_count;
  return module_.signatures.intern(signature);
}

ir::Passed Signatures::passed(Type type) {
  const TypeInfo& info = types_[type];
  if (info.is_composite()) return {module_.layout.pointer, ir::Passing::aggregate, aggregate(type)};
  if (!info.is_integer() || info.size >= types_[int_type].size) return {info.scalar};
  return {info.scalar, info.is_signed ? ir::Passing::sign_extended : ir::Passing::zero_extended};
}

ir::AggregateId Signatures::aggregate(Type record) {
  const TypeInfo& info = types_[record];
  if (index(info.record) >= aggregates_.size()) {
    aggregates_.resize(index(info.record) + 1, ir::AggregateId::none);
  }
  if (aggregates_[info.record] != ir::AggregateId::none) return aggregates_[info.record];

  ir::Aggregate described{.size = info.size,
                          .alignment = info.alignment,
                          .has_union = types_.record(record).is_union,
                          .is_complex = info.is_complex()};
  if (info.size <= ir::Aggregate::described_size) {
    std::uint32_t member_alignment = 1;
    for (const Member& member : types_.members(record)) {
      member_alignment = std::max(member_alignment, member.alignment);
      if (!member.is_bit_field) {
        add_fields(member.type, member.offset, described);
      } else if (member.bit_width != 0) {
        const std::uint32_t touched = (member.bit_offset % 8 + member.bit_width + 7) / 8;
        described.fields.push_back(
            {member.offset + member.bit_offset / 8, ir::Type::i8, touched, ir::Field::bit_field});
      }
    }
    if (member_alignment < info.alignment) described.inner_alignment = member_alignment;
    if (described.has_union) remove_repeats(described.fields);
  }
  return aggregates_[info.record] = module_.aggregates.add(std::move(described));
}

void Signatures::add_fields(Type type, std::uint64_t offset, ir::Aggregate& whole) {
  std::vector<ir::Field>& fields = whole.fields;
  const std::uint64_t size = types_[type].size;
  if (size == 0) return;
  while (types_[type].is_array()) type = types_[type].base;
  const TypeInfo& element = types_[type];
  if (element.is_scalar()) {
    return fields.push_back({offset, element.scalar, static_cast<std::uint32_t>(size / element.size),
                             element.category == Category::pointer ? ir::Field::pointer : ir::Field::number});
  }
  const ir::AggregateId inner = aggregate(type);
  whole.has_union |= module_.aggregates[inner].has_union;
  for (std::uint64_t start = offset; start < offset + size; start += element.size) {
    for (const ir::Field& field : module_.aggregates[inner].fields) {
      fields.push_back({start + field.offset, field.type, field.count, field.kind});
    }
  }
}

}  // namespace tessera::c
