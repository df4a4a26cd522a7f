// The public types, as the IR has them.
#include <algorithm>

#include "api/library/state.hpp"

namespace tessera::api {
namespace {

constexpr std::uint32_t first_aggregate = index(Type::link) + 1;
constexpr std::uint64_t size_limit = std::uint64_t{1} << 31;

}  // namespace

ir::Passed ModuleState::passed(Type type) const {
  using enum ir::Passing;
  switch (type) {
    case Type::ptr: return {layout().pointer};
    case Type::s8: return {ir::Type::i8, sign_extended};
    case Type::u8: return {ir::Type::i8, zero_extended};
    case Type::s16: return {ir::Type::i16, sign_extended};
    case Type::u16: return {ir::Type::i16, zero_extended};
    case Type::link: return {layout().pointer, static_link};
    default: break;
  }
  if (index(type) < ir::value_types.size()) return {ir::value_types[index(type)]};
  const ir::AggregateId id{index(type) - first_aggregate};
  require(member_offsets_.contains(id), "{} is no type of this module", index(type));
  return {layout().pointer, aggregate, id};
}

ir::Type ModuleState::scalar(Type type) const {
  const ir::Passed found = passed(type);
  require(found.passing != ir::Passing::aggregate, "a value cannot be an aggregate; use its address");
  return found.type;
}

ir::Slot ModuleState::room_for(Type type) const {
  const ir::Passed found = passed(type);
  if (found.passing != ir::Passing::aggregate)
    return {layout().size(found.type), layout().alignment(found.type)};
  return {module_.aggregates[found.aggregate].size, module_.aggregates[found.aggregate].alignment};
}

Type ModuleState::add_aggregate(const std::vector<Member>& members, bool is_union) {
  ir::Aggregate whole{.has_union = is_union};
  std::vector<std::uint64_t> offsets;
  for (const auto& [type, count] : members) {
    const auto [size, alignment] = room_for(type);
    const std::uint64_t start = offsets.emplace_back(is_union ? 0 : align_up(whole.size, alignment));
    whole.size = std::max(whole.size, start + size * count);
    whole.alignment = std::max(whole.alignment, alignment);
    require(whole.size < size_limit, "the aggregate would take 2 GB or more");
    if (whole.size > ir::Aggregate::described_size || size == 0 || count == 0) continue;

    const ir::Passed member = passed(type);
    if (member.passing != ir::Passing::aggregate) {
      whole.fields.push_back(
          {start, member.type, count, type == Type::ptr ? ir::Field::pointer : ir::Field::number});
      continue;
    }
    const ir::Aggregate& inner = module_.aggregates[member.aggregate];
    whole.has_union |= inner.has_union;
    for (std::uint32_t element = 0; element < count; ++element) {
      for (const ir::Field& field : inner.fields)
        whole.fields.emplace_back(field).offset += start + element * size;
    }
  }
  whole.size = align_up(whole.size, whole.alignment);
  if (whole.size > ir::Aggregate::described_size) whole.fields.clear();
  const ir::AggregateId id = building().aggregates.add(std::move(whole));
  member_offsets_[id] = std::move(offsets);
  return Type{first_aggregate + index(id)};
}

std::uint64_t ModuleState::offset_of(Type aggregate, unsigned member) const {
  const auto found = member_offsets_.find(passed(aggregate).aggregate);
  require(found != member_offsets_.end() && member < found->second.size(), "the type has no member {}",
          member);
  return found->second[member];
}

ir::Signature ModuleState::signature_of(const Signature& signature) const {
  ir::Signature result;
  for (const Type type : signature.parameters) result.parameters.push_back(passed(type));
  for (const Type type : signature.results) {
    result.results.push_back(passed(type));
    require(result.results.back().passing != ir::Passing::aggregate || signature.results.size() == 1,
            "an aggregate must be a function's only result");
  }
  if (signature.is_variadic) result.fixed_count = signature.parameters.size();
  return result;
}

}  // namespace tessera::api
