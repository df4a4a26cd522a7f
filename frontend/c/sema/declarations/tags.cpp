#include "frontend/c/sema/declarations/tags.hpp"

namespace tessera::c {

void Tags::add_name(TagSpecifier& tag, const Token& name) {
  tag.name = name.name;
  tag.location = name.location;
}

Type Tags::declare(const TagSpecifier& tag) {
  const TokenKind kind = tag.keyword->kind;
  const Type type = kind == TokenKind::kw_enum ? types_.new_enum(tag.name)
                                               : types_.new_record(tag.name, kind == TokenKind::kw_union);
  if (tag.name != no_name) {
    scopes_.bind({.space = NameSpace::tag, .name = tag.name, .location = tag.location, .meaning = type});
  }
  return type;
}

bool Tags::require_same_kind(const TagSpecifier& tag, const Binding& previous) const {
  const Type type = *previous.as<Type>();
  const TokenKind record_kind = types_.record(type).is_union ? TokenKind::kw_union : TokenKind::kw_struct;
  if (tag.keyword->kind == (types_[type].is_enum ? TokenKind::kw_enum : record_kind)) return true;
  clash(tag.location, "'{}' is the wrong kind of tag", tag.name, previous.location);
  return false;
}

bool Tags::refer(TagSpecifier& tag, const Token& next) {
  if (tag.name == no_name) return false;
  const bool stands_alone = next.kind == TokenKind::semicolon;
  const Binding* known = stands_alone ? scopes_.find_in_innermost(tag.name, NameSpace::tag)
                                      : scopes_.find(tag.name, NameSpace::tag);
  if (!known) {
    tag.type = declare(tag);
  } else if (require_same_kind(tag, *known)) {
    tag.type = *known->as<Type>();
  }
  return true;
}

void Tags::open_body(TagSpecifier& tag) {
  const Binding* known = tag.name == no_name ? nullptr : scopes_.find_in_innermost(tag.name, NameSpace::tag);
  if (known && require_same_kind(tag, *known)) {
    tag.type = *known->as<Type>();
    if (!types_[tag.type].is_complete && !types_.record(tag.type).is_being_defined) return;
    clash(tag.location, "redefinition of tag '{}'", tag.name, known->location);
  }
  tag.type = declare(tag);
}

void Tags::add_to(Specifiers& specifiers, const TagSpecifier& tag) {
  specifiers_.add_type(specifiers, {.type = tag.type, .location = tag.keyword->location});
  specifiers.has_tag = true;
  specifiers.is_untagged_record = tag.name == no_name && types_[tag.type].is_record();
}

}  // namespace tessera::c
