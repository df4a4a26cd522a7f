#include "frontend/c/sema/declarations/specifiers.hpp"

#include <algorithm>

namespace tessera::c {
namespace {

enum Keyword : std::uint16_t {
  kw_void = 1 << 0,
  kw_bool = 1 << 1,
  kw_char = 1 << 2,
  kw_short = 1 << 3,
  kw_int = 1 << 4,
  kw_long = 1 << 5,
  kw_second_long = 1 << 6,
  kw_int128 = 1 << 7,
  kw_float = 1 << 8,
  kw_double = 1 << 9,
  kw_signed = 1 << 10,
  kw_unsigned = 1 << 11,
  kw_complex = 1 << 12,
  kw_named = 1 << 13,  ///< A typedef name, a tag, `typeof` or `__auto_type`.
};

constexpr std::uint16_t signs = kw_signed | kw_unsigned;

/// The type that a set of keywords without `_Complex` names, or the error type.
Type basic_type(std::uint16_t keywords) {
  if ((keywords & signs) == signs) return error_type;
  const bool is_unsigned = (keywords & kw_unsigned) != 0;
  switch (keywords & ~(signs | kw_int)) {
    case 0: return is_unsigned ? unsigned_type : int_type;
    case kw_short: return is_unsigned ? unsigned_short_type : short_type;
    case kw_long: return is_unsigned ? unsigned_long_type : long_type;
    case kw_long | kw_second_long: return is_unsigned ? unsigned_long_long_type : long_long_type;
    default: break;
  }
  switch (keywords) {
    case kw_void: return void_type;
    case kw_bool: return bool_type;
    case kw_char: return char_type;
    case kw_char | kw_signed: return signed_char_type;
    case kw_char | kw_unsigned: return unsigned_char_type;
    case kw_float: return float_type;
    case kw_double: return double_type;
    case kw_double | kw_long: return long_double_type;
    default: return error_type;
  }
}

}  // namespace

SpecifierReader::SpecifierReader(SharedState& shared, AttributeReader& attributes, const Preprocessed& source)
    : Analyser(shared), attributes_(attributes), source_(source) {
  const bool has_quadruple = types_.layout().long_double == ir::Type::f128;
  predeclare("__builtin_va_list", types_.va_list_type());
  predeclare("__int128_t", wide_type);
  predeclare("__uint128_t", unsigned_wide_type);
  predeclare("__float128", has_quadruple ? long_double_type : types_.unsupported("__float128", {16, 16}));
}

void SpecifierReader::predeclare(std::string_view name, Type type) {
  const Name interned = shared_.program.names.intern(name);
  if (scopes_.can_bind(interned)) scopes_.bind({.name = interned, .meaning = type});
}

void SpecifierReader::begin(Specifiers& specifiers, const Token& first) {
  specifiers.location = first.location;
  const std::size_t position = &first - source_.tokens.data();
  const auto after = std::ranges::upper_bound(source_.visibility, position, {}, &VisibilityMark::first_token);
  if (after != source_.visibility.begin()) specifiers.is_hidden_by_pragma = std::prev(after)->is_hidden;
}

void SpecifierReader::add_keyword(Specifiers& specifiers, const Token& keyword) {
  switch (keyword.kind) {
    case TokenKind::kw_void: return add_type_keyword(specifiers, kw_void, keyword);
    case TokenKind::kw_bool: return add_type_keyword(specifiers, kw_bool, keyword);
    case TokenKind::kw_char: return add_type_keyword(specifiers, kw_char, keyword);
    case TokenKind::kw_short: return add_type_keyword(specifiers, kw_short, keyword);
    case TokenKind::kw_int: return add_type_keyword(specifiers, kw_int, keyword);
    case TokenKind::kw_int128: return add_type_keyword(specifiers, kw_int128, keyword);
    case TokenKind::kw_float: return add_type_keyword(specifiers, kw_float, keyword);
    case TokenKind::kw_double: return add_type_keyword(specifiers, kw_double, keyword);
    case TokenKind::kw_signed: return add_type_keyword(specifiers, kw_signed, keyword);
    case TokenKind::kw_unsigned: return add_type_keyword(specifiers, kw_unsigned, keyword);
    case TokenKind::kw_complex: return add_type_keyword(specifiers, kw_complex, keyword);
    case TokenKind::kw_long:
      return add_type_keyword(specifiers, (specifiers.keywords & kw_long) != 0 ? kw_second_long : kw_long,
                              keyword);
    case TokenKind::kw_auto_type:
      specifiers.is_inferred = true;
      return add_type(specifiers, {.location = keyword.location});
    case TokenKind::kw_typedef: return add_storage(specifiers, StorageClass::type_definition, keyword);
    case TokenKind::kw_extern: return add_storage(specifiers, StorageClass::external, keyword);
    case TokenKind::kw_static: return add_storage(specifiers, StorageClass::lasting, keyword);
    case TokenKind::kw_auto: return add_storage(specifiers, StorageClass::automatic, keyword);
    case TokenKind::kw_register: return add_storage(specifiers, StorageClass::in_register, keyword);
    case TokenKind::kw_thread_local: specifiers.is_thread_local = true; break;
    case TokenKind::kw_inline: specifiers.is_inline = true; break;
    case TokenKind::kw_atomic: specifiers.is_atomic = true; break;
    case TokenKind::kw_imaginary: error(keyword.location, "imaginary types are not supported"); break;
    default: specifiers.qualifiers |= qualifier_of(keyword.kind); break;
  }
}

void SpecifierReader::add_storage(Specifiers& specifiers, StorageClass storage, const Token& keyword) const {
  if (specifiers.storage != StorageClass::none) {
    error(keyword.location, "a declaration has only one storage class");
  }
  specifiers.storage = storage;
}

void SpecifierReader::add_type_keyword(Specifiers& specifiers, std::uint16_t bit,
                                       const Token& keyword) const {
  if ((specifiers.keywords & bit) != 0) error(keyword.location, "one '{}' too many", {keyword.kind});
  specifiers.keywords |= bit;
}

bool SpecifierReader::add_identifier(Specifiers& specifiers, const Token& name) {
  if (specifiers.keywords != 0) return false;
  const Binding* binding = scopes_.find(name.name);
  const Type* type = binding ? binding->as<Type>() : nullptr;
  if (!type) {
    const TokenKind next = (&name + 1)->kind;
    if (next != TokenKind::identifier && next != TokenKind::star) return false;
    error(name.location, "unknown type name '{}'", {name.name});
  }
  add_type(specifiers, {.type = type ? *type : error_type});
  return true;
}

void SpecifierReader::add_type(Specifiers& specifiers, const TypeName& name) {
  if ((specifiers.keywords & kw_named) != 0) {
    error(name.location, "two or more data types in one declaration");
  }
  specifiers.keywords |= kw_named;
  specifiers.type = name.type;
  specifiers.setup = name.setup;
}

void SpecifierReader::add_atomic_type(Specifiers& specifiers, const TypeName& name) {
  if (name.type.qualifiers() != 0) {
    error(name.location, "'_Atomic' is applied to qualified type '{}'", {name.type});
  }
  add_type(specifiers, name);
  specifiers.is_atomic = true;
}

void SpecifierReader::align_as_type(Specifiers& specifiers, const TypeName& name) {
  if (!require_complete(name.type, name.location, "the operand of '_Alignas'")) return;
  specifiers.alignment = std::max(specifiers.alignment, types_.alignment(name.type));
}

void SpecifierReader::align_as(Specifiers& specifiers, ExprId alignment) {
  specifiers.alignment = std::max(specifiers.alignment, attributes_.alignment_of(alignment));
}

Type SpecifierReader::type_of_keywords(const Specifiers& specifiers) {
  const std::uint16_t keywords = specifiers.keywords;
  if (keywords == kw_named) return specifiers.type;
  if (keywords == kw_int128 || keywords == (kw_int128 | kw_signed)) return wide_type;
  if (keywords == (kw_int128 | kw_unsigned)) return unsigned_wide_type;
  const Type type = keywords == kw_complex ? double_type : basic_type(keywords & ~kw_complex);
  const bool is_complex = (keywords & kw_complex) != 0;
  if (type.is_error() || (is_complex && (type == void_type || type == bool_type))) {
    error(specifiers.location, "two or more data types in one declaration");
    return error_type;
  }
  return is_complex ? types_.complex_of(type) : type;
}

void SpecifierReader::finish(Specifiers& specifiers) {
  Type type = type_of_keywords(specifiers);
  if (specifiers.is_atomic) {
    if (types_[type].is_array() || types_[type].is_function()) {
      error(specifiers.location, "'_Atomic' is applied to type '{}'", {type});
    }
    type = type.qualified(atomic_qualifier);
  }
  specifiers.type = qualify(type, specifiers.qualifiers, specifiers.location);
}

void SpecifierReader::assume_int(Declaration& declaration, const Token& first) {
  declaration.specifiers = {.location = first.location, .type = int_type};
}

Type SpecifierReader::qualify(Type type, Qualifiers qualifiers, Location location) const {
  if ((qualifiers & restrict_qualifier) != 0 && !type.is_error()) {
    Type inner = type;
    while (types_[inner].is_array()) inner = types_[inner].base;
    if (!types_[inner].is_pointer() || types_[types_[inner].base].is_function()) {
      error(location, "'restrict' needs a pointer to an object, not '{}'", {type});
    }
  }
  return types_[type].is_function() ? type : type.qualified(qualifiers);
}

}  // namespace tessera::c
