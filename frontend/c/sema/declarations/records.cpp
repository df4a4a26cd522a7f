#include "frontend/c/sema/declarations/records.hpp"

#include <algorithm>

namespace tessera::c {

void Records::open(TagSpecifier& tag) {
  tags_.open_body(tag);
  types_.record(tag.type).is_being_defined = true;
}

Type Records::member_type(const Specifiers& specifiers, const Declared& declared) const {
  const TypeInfo& type = types_[declared.type];
  if (specifiers.storage != StorageClass::none || specifiers.is_thread_local || specifiers.is_inline ||
      specifiers.is_inferred) {
    error(specifiers.location, "member '{}' may have only type specifiers and qualifiers", {declared.name});
  } else if (type.is_variably_modified) {
    error(declared.location, "member '{}' has a variably modified type", {declared.name});
  } else if (type.is_array() || require_complete(declared.type, declared.location, "the member")) {
    return declared.type;
  }
  return error_type;
}

void Records::add_member(MemberGroup& group, Declarator declarator, ExprId width,
                         const Attributes& attributes) {
  declarator.attributes.add(attributes);
  const Declared declared = declarators_.apply(group.specifiers, declarator);
  declarators_.attributes().refuse_linking(declared);
  declarators_.attributes().ignore_cleanup(declared);
  Member member{.name = declared.name,
                .type = member_type(group.specifiers, declared),
                .location = declared.location,
                .requested_alignment = declarators_.requested_alignment(group.specifiers, declared),
                .is_packed = declared.attributes.has(Attributes::packed)};
  if (width != ExprId::none) {
    if (group.specifiers.alignment != 0) error(member.location, "'_Alignas' is applied to a bit-field");
    make_bit_field(member, width);
  }
  members_.append(group.members, member);
}

void Records::make_bit_field(Member& member, ExprId width) const {
  const TypeInfo& type = types_[member.type];
  const std::uint64_t value = integer_constant(width, "the width of a bit-field").value_or(1);
  const unsigned limit = member.type.is(bool_type) ? 1 : type.bit_width();
  if (member.type.is_error()) return;
  if (!type.is_integer() || type.is_wide() || member.type.is_atomic()) {
    error(member.location, "bit-field '{}' has type '{}', which is not a supported integer type",
          {member.name, member.type});
  } else if (build_.is_negative(width)) {
    error(member.location, "bit-field '{}' has a negative width", {member.name});
  } else if (value > limit) {
    error(member.location, "the width of bit-field '{}' exceeds its type", {member.name});
  } else if (value == 0 && member.name != no_name) {
    error(member.location, "named bit-field '{}' has a width of 0", {member.name});
  } else {
    member.is_bit_field = true;
    member.bit_width = value;
  }
}

void Records::add_anonymous(MemberGroup& group) {
  if (group.specifiers.is_untagged_record) {
    add_member(group, {.location = group.specifiers.location}, ExprId::none, {});
  } else {
    warning(group.specifiers.location, "the declaration declares no member");
  }
}

void Records::check_flexible_arrays(bool is_union) const {
  bool follows_named = false;
  for (const Member& member : closing_) {
    if (!types_[member.type].is_complete) {
      if (is_union) {
        error(member.location, "flexible array member '{}' is in a union", {member.name});
      } else if (&member != &closing_.back()) {
        error(member.location, "flexible array member '{}' is not at the end of its struct", {member.name});
      } else if (!follows_named) {
        error(member.location, "flexible array member '{}' is the only named member", {member.name});
      }
    }
    follows_named |= !member.is_padding();
  }
}

void Records::check_names(Type type) const {
  const std::vector<MemberName>& names = types_.record(type).names;
  for (std::size_t at = 1; at < names.size(); ++at) {
    if (names[at].name != names[at - 1].name) continue;
    const MemberId later = std::max(names[at].member, names[at - 1].member);
    error(types_[later].location, "duplicate member '{}'", {names[at].name});
  }
}

std::uint32_t Records::alignment_limit_at(const Token& token) const {
  const std::size_t position = &token - source_.tokens.data();
  const auto after =
      std::partition_point(source_.packing.begin(), source_.packing.end(),
                           [position](const PackMark& mark) { return mark.first_token <= position; });
  return after == source_.packing.begin() ? 0 : std::prev(after)->alignment;
}

void Records::close(TagSpecifier& tag, List<Member> body, const Token& brace, const Attributes& attributes) {
  tag.attributes.add(attributes);
  const Declared as_declared{.name = tag.name, .location = tag.location, .attributes = tag.attributes};
  declarators_.attributes().refuse_linking(as_declared);
  declarators_.attributes().ignore_cleanup(as_declared);
  closing_.clear();
  for (const Member& member : members_[body]) closing_.push_back(member);
  const LayoutRules rules{.is_union = types_.record(tag.type).is_union,
                          .is_packed = tag.attributes.has(Attributes::packed),
                          .requested_alignment = tag.attributes.alignment,
                          .alignment_limit = alignment_limit_at(brace)};
  check_flexible_arrays(rules.is_union);
  types_.complete_record(tag.type, closing_, rules);
  check_names(tag.type);

  if (types_[tag.type].size > types_.greatest_size()) {
    error(tag.location, "type '{}' is too large", {tag.type});
  }
  if (tag.attributes.mode || tag.attributes.vector_size != 0) {
    error(tag.location, "'mode' and 'vector_size' do not suit type '{}'", {tag.type});
  }
  if (tag.attributes.has(Attributes::transparent_union)) make_transparent(tag.type, tag.location);
  limit_complexity(tag.type, tag.location);
}

void Records::make_transparent(Type type, Location location) {
  const std::span<const Member> members = types_.members(type);
  if (types_.record(type).is_union && !members.empty() && !members[0].is_bit_field) {
    const TypeInfo& first = types_[members[0].type];
    types_.record(type).is_transparent =
        first.is_scalar() && !first.is_floating() && first.size == types_[type].size;
  }
  if (!types_.record(type).is_transparent) error(location, "type '{}' cannot be made transparent", {type});
}

}  // namespace tessera::c
