#include "frontend/c/types/type_table.hpp"

#include <algorithm>

#include "support/errors.hpp"

namespace tessera::c {
namespace {

struct IntegerPair {
  Type signed_type;
  Type unsigned_type;
};

constexpr std::array<IntegerPair, 6> integer_pairs{{
    {int_type, unsigned_type},
    {signed_char_type, unsigned_char_type},
    {short_type, unsigned_short_type},
    {long_type, unsigned_long_type},
    {long_long_type, unsigned_long_long_type},
    {wide_type, unsigned_wide_type},
}};

bool by_name(const MemberName& a, const MemberName& b) {
  return a.name < b.name;
}

}  // namespace

TypeTable::TypeTable(const ir::DataLayout& layout, Interner& names)
    : layout_(layout), names_(names), records_(1), members_(1) {
  add_basic_types();
  add_wide_types();
  size_type_ = integer_of_size(byte_width(layout.pointer), false);
  difference_type_ = integer_of_size(byte_width(layout.pointer), true);
  va_list_type_ = make_va_list();
}

void TypeTable::add_basic_types() {
  entries_.resize(basic_type_count);
  const auto define = [&](Type type, std::string_view name, ir::Type scalar, std::uint8_t rank,
                          bool is_signed) {
    entries_[type.entry()] = {.category = is_float(scalar) ? Category::floating : Category::integer,
                              .scalar = scalar,
                              .rank = rank,
                              .is_signed = is_signed,
                              .alignment = layout_.alignment(scalar),
                              .size = layout_.size(scalar),
                              .name = names_.intern(name)};
  };
  entries_[error_type.entry()] = {.size = 1, .name = names_.intern("<error>")};
  entries_[void_type.entry()] = {
      .category = Category::nothing, .is_complete = false, .size = 1, .name = names_.intern("void")};
  define(bool_type, "_Bool", ir::Type::i8, 1, false);
  define(char_type, "char", ir::Type::i8, 2, layout_.char_is_signed);
  define(signed_char_type, "signed char", ir::Type::i8, 2, true);
  define(unsigned_char_type, "unsigned char", ir::Type::i8, 2, false);
  define(short_type, "short", ir::Type::i16, 3, true);
  define(unsigned_short_type, "unsigned short", ir::Type::i16, 3, false);
  define(int_type, "int", layout_.c_int, 4, true);
  define(unsigned_type, "unsigned int", layout_.c_int, 4, false);
  define(long_type, "long", layout_.c_long, 5, true);
  define(unsigned_long_type, "unsigned long", layout_.c_long, 5, false);
  define(long_long_type, "long long", ir::Type::i64, 6, true);
  define(unsigned_long_long_type, "unsigned long long", ir::Type::i64, 6, false);
  define(float_type, "float", ir::Type::f32, 8, true);
  define(double_type, "double", ir::Type::f64, 9, true);
  define(long_double_type, "long double", layout_.long_double, 10, true);
}

/// As in gcc, only 64-bit machines have them.
void TypeTable::add_wide_types() {
  constexpr unsigned size = 16;
  const bool is_supported = layout_.pointer == ir::Type::i64;
  for (const Type type : {wide_type, unsigned_wide_type}) {
    entries_[type.entry()] = {.category = is_supported ? Category::integer : Category::unsupported,
                              .rank = 7,
                              .is_signed = type == wide_type,
                              .alignment = size,
                              .size = size,
                              .name = names_.intern(type == wide_type ? "__int128" : "unsigned __int128")};
    if (!is_supported) continue;
    make_pair(type, unsigned_long_long_type, size);
    // The first member is the low half, wherever that lies.
    if (layout_.big_endian)
      std::swap(members_[record(type).member(0)].offset, members_[record(type).member(1)].offset);
  }
}

Type TypeTable::complex_of(Type real) {
  Type& known = complex_types_.at(real.entry());
  if (!known.is_error()) return known;
  const Name name = names_.intern("_Complex " + std::string(names_.text((*this)[real].name)));
  known = add({.category = Category::complex, .is_signed = true, .base = real, .name = name});
  make_pair(known, real, 0);
  return known;
}

void TypeTable::make_pair(Type type, Type part, std::uint32_t alignment) {
  entries_[type.entry()].record = records_.add({});
  std::array parts{Member{.type = part, .requested_alignment = alignment}, Member{.type = part}};
  complete_record(type, parts, {});
}

std::uint32_t TypeTable::atomic_alignment(Type type) const {
  const TypeInfo& info = (*this)[type];
  const bool is_one_access =
      std::has_single_bit(info.size) && info.size <= std::uint64_t{2} * byte_width(layout_.pointer);
  return is_one_access && !info.is_array() ? info.size : info.alignment;
}

Type TypeTable::make_va_list() {
  const Type pointer = pointer_to(void_type);
  const std::uint64_t word_count = layout_.va_list_size / (*this)[pointer].size;
  if (word_count == 1 && !layout_.va_list_is_array) return pointer;
  const Type state = new_record(names_.intern("__va_list_tag"), false);
  Member words{.name = names_.intern("__words"), .type = array_of(pointer, word_count)};
  complete_record(state, {&words, 1}, {});
  return layout_.va_list_is_array ? array_of(state, 1) : state;
}

Type TypeTable::integer_of_size(std::uint64_t size, bool is_signed) const {
  for (const IntegerPair& pair : integer_pairs) {
    if ((*this)[pair.signed_type].size == size) return is_signed ? pair.signed_type : pair.unsigned_type;
  }
  return error_type;
}

std::uint32_t TypeTable::greatest_alignment() const {
  return std::max(alignment(long_long_type), alignment(long_double_type));
}

Type TypeTable::add(const TypeInfo& info) {
  if (entries_.size() == Type::entry_limit) throw InputError("the translation unit has too many types");
  entries_.push_back(info);
  return Type(entries_.size() - 1);
}

TypeInfo TypeTable::derived_from(Type base, Category category) const {
  return {.category = category,
          .is_variably_modified = (*this)[base].is_variably_modified,
          .depth = static_cast<std::uint16_t>((*this)[base].depth + 1),
          .breadth = (*this)[base].breadth,
          .base = base};
}

Type TypeTable::pointer_to(Type target) {
  if (target.is_error()) return error_type;
  for (Type known = (*this)[target].first_pointer; !known.is_error(); known = (*this)[known].next_pointer) {
    if ((*this)[known].base == target) return known;
  }
  TypeInfo info = derived_from(target, Category::pointer);
  info.scalar = layout_.pointer;
  info.size = layout_.size(layout_.pointer);
  info.alignment = layout_.alignment(layout_.pointer);
  info.next_pointer = (*this)[target].first_pointer;
  const Type pointer = add(info);
  entries_[target.entry()].first_pointer = pointer;
  return pointer;
}

Type TypeTable::array_of(Type element, std::optional<std::uint64_t> length) {
  TypeInfo info = derived_from(element.unqualified(), Category::array);
  info.is_complete = length.has_value();
  info.length = length.value_or(0);
  info.size = info.length * (*this)[element].size;
  info.alignment = alignment(element);
  return add(info).qualified(element.qualifiers());
}

Type TypeTable::variable_array_of(Type element, LocalId size_variable) {
  const Type array = array_of(element, 0);
  TypeInfo& info = entries_[array.entry()];
  info.is_variable_length = true;
  info.is_variably_modified = true;
  info.size_variable = size_variable;
  return array;
}

Type TypeTable::function(const FunctionShape& shape) {
  TypeInfo info = derived_from(shape.result, Category::function);
  info.is_complete = false;
  info.size = 1;
  info.has_prototype = shape.has_prototype;
  info.is_variadic = shape.is_variadic;
  info.length = shape.parameters.size();
  info.first_parameter = parameters_.size();
  for (const Type parameter : shape.parameters) {
    parameters_.push_back(parameter);
    info.depth = std::max<int>(info.depth, (*this)[parameter].depth + 1);
    info.breadth = std::min(info.breadth + (*this)[parameter].breadth + 1, breadth_limit + 1);
  }
  return add(info);
}

Type TypeTable::unsupported(std::string_view spelling, Extent extent) {
  return add({.category = Category::unsupported,
              .alignment = extent.alignment,
              .size = extent.size,
              .name = names_.intern(spelling)});
}

Type TypeTable::new_enum(Name tag) {
  const Type type = add({.name = tag});
  complete_enum(type, unsigned_type);
  entries_[type.entry()].is_complete = false;
  return type;
}

void TypeTable::complete_enum(Type type, Type underlying) {
  TypeInfo info = (*this)[underlying];
  info.is_enum = true;
  info.base = underlying;
  info.name = (*this)[type].name;
  info.first_pointer = (*this)[type].first_pointer;
  entries_[type.entry()] = info;
}

Type TypeTable::new_record(Name tag, bool is_union) {
  return add({.category = Category::record,
              .is_complete = false,
              .name = tag,
              .record = records_.add({.is_union = is_union})});
}

void TypeTable::complete_record(Type type, std::span<Member> members, const LayoutRules& rules) {
  const Extent extent = lay_out(members, rules, *this);
  TypeInfo& info = entries_[type.entry()];
  info.is_complete = true;
  info.size = extent.size;
  info.alignment = extent.alignment;

  Record& completed = record(type);
  completed.first_member = members_.next_id();
  completed.member_count = members.size();
  members_.insert(members_.end(), members.begin(), members.end());
  for (const Member& member : members) {
    Type inner = member.type;
    while ((*this)[inner].is_array()) inner = element(inner);
    completed.has_const_member |= inner.is_const() || record(inner).has_const_member;
    completed.has_unsupported_member |=
        (*this)[inner].category == Category::unsupported || record(inner).has_unsupported_member;
    if (!(*this)[inner].is_pointer()) info.depth = std::max<int>(info.depth, (*this)[member.type].depth + 1);
  }
  index_members(type);
}

void TypeTable::index_members(Type type) {
  Record& indexed = record(type);
  indexed.names.reserve(indexed.member_count);
  for (std::uint32_t position = 0; position < indexed.member_count; ++position) {
    const MemberId id = indexed.member(position);
    const Member& member = members_[id];
    if (member.name != no_name) indexed.names.push_back({member.name, id});
    if (!member.is_anonymous()) continue;
    for (const MemberName& inner : record(member.type).names) indexed.names.push_back({inner.name, id});
  }
  std::sort(indexed.names.begin(), indexed.names.end(), by_name);
}

MemberId TypeTable::find_member(Type type, Name name) const {
  const std::vector<MemberName>& names = record(type).names;
  const auto found = std::lower_bound(names.begin(), names.end(), MemberName{name, {}}, by_name);
  return found != names.end() && found->name == name ? found->member : MemberId::none;
}

Type TypeTable::part_of(Type whole, Type part, std::uint64_t offset) const {
  const std::uint64_t known = std::uint64_t{1} << std::countr_zero(alignment(whole) | offset);
  if (known < alignment(part)) part = part.aligned(known);
  return part.qualified(whole.qualifiers());
}

Type TypeTable::promoted(Type type) const {
  const TypeInfo& info = (*this)[type];
  if (!info.is_integer()) return type.plain();
  if (info.rank >= (*this)[int_type].rank) return info.is_enum ? info.base : type.plain();
  return info.is_signed || info.size < (*this)[int_type].size ? int_type : unsigned_type;
}

Type TypeTable::common(Type a, Type b) {
  if (a == b) return a;
  if ((*this)[a].is_complex() || (*this)[b].is_complex()) {
    const Type real = common(promoted(real_of(a)), promoted(real_of(b)));
    return (*this)[real].is_wide() ? error_type : complex_of(real);
  }
  if ((*this)[a].rank < (*this)[b].rank) std::swap(a, b);
  const TypeInfo& greater = (*this)[a];
  const TypeInfo& lesser = (*this)[b];
  if (greater.is_floating() || lesser.is_signed || greater.size > lesser.size) return a;
  return unsigned_of(a);
}

Type TypeTable::unsigned_of(Type promoted_type) const {
  for (const IntegerPair& pair : integer_pairs) {
    if (promoted_type.is(pair.signed_type)) return pair.unsigned_type;
  }
  return promoted_type.plain();
}

std::optional<ir::Op> TypeTable::conversion(Type from, Type to) const {
  const TypeInfo& source = (*this)[from];
  const TypeInfo& result = (*this)[to];
  if (source.scalar == result.scalar) return std::nullopt;
  const bool narrows = result.bit_width() < source.bit_width();
  if (source.is_floating() && result.is_floating()) return narrows ? ir::Op::ftrunc : ir::Op::fext;
  if (source.is_floating()) return result.is_signed ? ir::Op::ftoi : ir::Op::ftou;
  if (result.is_floating()) return source.is_signed ? ir::Op::itof : ir::Op::utof;
  if (narrows) return ir::Op::trunc;
  return source.is_signed || source.is_pointer() ? ir::Op::sext : ir::Op::zext;
}

}  // namespace tessera::c
