#include "frontend/pascal/meaning/types.hpp"

#include <fmt/core.h>

namespace tessera::pascal {
namespace {

const Type* named(std::string_view name, Type* type) {
  type->name = name;
  return type;
}

}  // namespace

std::string Type::description() const {
  if (!name.empty()) return fmt::format("'{}'", name);
  switch (kind) {
    case ordinal: return host == this ? "an enumeration" : "a subrange of " + host->description();
    case pointer: return "a pointer";
    case set: return element == nullptr ? "the empty set" : "a set of " + element->host->description();
    case array:
      if (is_conformant()) return "a conformant array";
      return fmt::format("{} array of {} {}", is_packed ? "a packed" : "an", index->range.count(),
                         element->name == "char" ? "characters" : "elements");
    case record: return "a record";
    case file: return "a file";
    default: return "a string";
  }
}

Types::Types(const ir::DataLayout& layout)
    : layout_(layout),
      integer(named("integer", ordinal_of(nullptr, integer_range))),
      boolean(named("boolean", ordinal_of(nullptr, {0, 1}))),
      character(named("char", ordinal_of(nullptr, byte_range))),
      real(add({Type::real, layout.size(ir::Type::f64), layout.alignment(ir::Type::f64), "real"})),
      nil(named("nil", pointer_to(nullptr))),
      text(named("text", file_of(nullptr))),
      string(named("string", string_of(byte_range.high))) {}

Type* Types::ordinal_of(const Type* host, Range range) {
  const ir::Type stored = byte_range.contains(range) ? ir::Type::i8 : ir::Type::i32;
  Type* const type =
      add({.kind = Type::ordinal, .size = layout_.size(stored), .alignment = layout_.alignment(stored)});
  type->range = range;
  type->host = host == nullptr ? type : host;
  return type;
}

Type* Types::pointer_to(const Type* element) {
  return add({.kind = Type::pointer,
              .size = layout_.size(layout_.pointer),
              .alignment = layout_.alignment(layout_.pointer),
              .element = element});
}

Type* Types::set_of(const Type* element, Range members) {
  return add({.kind = Type::set,
              .size = (members.high / set_word_bits + 1) * sizeof(std::uint64_t),
              .alignment = layout_.alignment(ir::Type::i64),
              .range = members,
              .element = element});
}

Type* Types::array_of(const Type* index, const Type* element, bool is_packed) {
  return add({.kind = Type::array,
              .size = index->range.count() * element->size,
              .alignment = element->alignment,
              .element = element,
              .index = index,
              .is_packed = is_packed,
              .has_files = element->has_files,
              .needs_clearing = element->needs_clearing});
}

Type* Types::file_of(const Type* element) {
  Type* const type = pointer_to(element);
  type->kind = Type::file;
  type->has_files = type->needs_clearing = true;
  return type;
}

Type* Types::string_of(std::int64_t capacity) {
  return add({.kind = Type::string,
              .size = static_cast<std::uint64_t>(capacity + 1),
              .range = {0, capacity},
              .element = character,
              .index = ordinal_of(integer, {0, capacity}),
              .needs_clearing = true});
}

const Type* Types::literal_of(std::size_t length) {
  const Type*& type = literals_[length];
  if (type == nullptr)
    type = array_of(ordinal_of(integer, {1, static_cast<std::int64_t>(length)}), character, true);
  return type;
}

const Type* Types::constructed_set_of(const Type* host) {
  const Type*& known = constructed_sets_[host];
  if (known != nullptr) return known;
  Type* const type = set_of(host, byte_range);
  type->is_constructed = true;
  return known = type;
}

bool Types::is_fixed_string(const Type* type) const {
  return type->is(Type::array) && type->is_packed && type->element == character && !type->is_conformant() &&
         type->index->host == integer && type->index->range.low == 1 && type->index->range.high != 1;
}

bool Types::is_text(const Type* type) const {
  return type->is(Type::string) || type->host == character || is_fixed_string(type);
}

bool Types::are_compatible(const Type* a, const Type* b) const {
  if (a == b || a->kind != b->kind) return a == b;
  switch (a->kind) {
    case Type::ordinal: return a->host == b->host;
    case Type::pointer: return a == nil || b == nil;
    case Type::set:
      if (a->element == nullptr || b->element == nullptr) return true;
      return a->element->host == b->element->host &&
             (a->is_packed == b->is_packed || a->is_constructed || b->is_constructed);
    case Type::array: return is_fixed_string(a) && is_fixed_string(b) && a->size == b->size;
    default: return a->is(Type::string);
  }
}

}  // namespace tessera::pascal
