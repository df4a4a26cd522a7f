#include "frontend/c/sema/declarations/enums.hpp"

namespace tessera::c {

bool Enums::holds(Type type, std::int64_t least, std::uint64_t greatest) const {
  const TypeInfo& info = types_[type];
  const bool holds_least = info.is_signed ? fits_signed(least, info.bit_width()) : least >= 0;
  return holds_least && greatest <= zero_extend(-1, info.bit_width() - (info.is_signed ? 1 : 0));
}

Enumerator Enums::successor(const Enumerator& last, Location location) const {
  const std::uint64_t next = static_cast<std::uint64_t>(last.value) + 1;
  const bool is_negative = types_[last.type].is_signed && last.value < 0;
  if (!is_negative && (next == 0 || !holds(last.type, 0, next))) {
    error(location, "overflow in enumeration values");
  }
  return {last.type, static_cast<std::int64_t>(next)};
}

void Enums::add(EnumeratorList& list, const Token& name, ExprId value) {
  Enumerator constant{int_type, 0};
  if (value == ExprId::none) {
    constant = successor(list.last, name.location);
  } else if (const auto known = integer_constant(value, "the value of an enumerator")) {
    constant = {types_.promoted(type_of(value)), *known};
    if (info_of(value).is_wide())
      constant.type = info_of(value).is_signed ? long_long_type : unsigned_long_long_type;
  }

  const bool is_negative = types_[constant.type].is_signed && constant.value < 0;
  const std::int64_t least = is_negative ? constant.value : 0;
  const std::uint64_t greatest = is_negative ? 0 : constant.value;
  if (holds(int_type, least, greatest)) {
    constant.type = int_type;
  } else {
    list.too_wide_for_int.push_back(name.name);
  }
  list.least = std::min(list.least, least);
  list.greatest = std::max(list.greatest, greatest);
  list.last = constant;
  declare_name(name.name, name.location, constant);
}

Type Enums::underlying_type(const TagSpecifier& tag, const EnumeratorList& list) {
  const bool is_signed = list.least < 0;
  const bool is_packed = tag.attributes.has(Attributes::packed);
  for (std::uint64_t size = is_packed ? 1 : types_[int_type].size; size <= types_[long_long_type].size;
       size *= 2) {
    const Type type =
        attributes_.resize(types_.integer_of_size(size, is_signed), tag.attributes, tag.location);
    if (types_[type].is_integer() && !types_[type].is_wide() && holds(type, list.least, list.greatest))
      return type;
  }
  error(tag.location, "no integer type holds all values of '{}'", {tag.type});
  return long_long_type;
}

void Enums::close(TagSpecifier& tag, const EnumeratorList& list, const Attributes& attributes) {
  tag.attributes.add(attributes);
  if (tag.attributes.alignment != 0) {
    error(tag.location, "attribute 'aligned' is not supported on an enumeration");
  }
  types_.complete_enum(tag.type, underlying_type(tag, list));
  for (const Name name : list.too_wide_for_int) {
    if (auto* constant = std::get_if<Enumerator>(&scopes_.find(name)->meaning)) constant->type = tag.type;
  }
}

}  // namespace tessera::c
