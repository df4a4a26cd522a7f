#include "frontend/c/sema/expressions/constants.hpp"

#include <algorithm>
#include <cstdlib>

// glibc has it, but declares it only for the compilers that it knows to have the type.
#if !__HAVE_FLOAT128
extern "C" __float128 strtof128(const char* text, char** end) noexcept;
#endif

namespace tessera::c {
namespace {

/// Rounds once, straight to the type.
ir::WidestFloat read_float(ir::Type type, const char* text, char** end) {
  switch (type) {
    case ir::Type::f32: return std::strtof(text, end);
    case ir::Type::f64: return std::strtod(text, end);
    case ir::Type::f80: return std::strtold(text, end);
    default: return strtof128(text, end);
  }
}

Type type_of_suffix(char suffix) {
  if (suffix == 'f' || suffix == 'F') return float_type;
  return suffix == 'l' || suffix == 'L' ? long_double_type : double_type;
}

}  // namespace

ExprId Constants::number(const Token& token) {
  const std::string_view text = text_of(token.name);
  const auto is_imaginary_suffix = [](char letter) {
    return (letter | 0x20) == 'i' || (letter | 0x20) == 'j';
  };
  const std::size_t suffix = std::ranges::find_if(text, is_imaginary_suffix) - text.begin();
  if (suffix == text.size()) return real(text, token.location);
  const ExprId imaginary = real(std::string(text).erase(suffix, 1), token.location);
  if (imaginary == ExprId::invalid) return imaginary;
  const Type part = type_of(imaginary);
  return build_.add(types_.complex_of(part), token.location,
                    expr::Pair{build_.zero(part, token.location), imaginary});
}

ExprId Constants::real(std::string_view text, Location location) {
  return is_floating_literal(text) ? floating(std::string(text), location) : integer(text, location);
}

ExprId Constants::integer(std::string_view text, Location location) {
  const IntegerLiteral literal = reader_.integer(text, location);
  const unsigned needed = std::bit_width(literal.value);
  static constexpr std::array by_length{int_type, long_type, long_long_type};
  for (const Type type : std::span(by_length).subspan(literal.long_count)) {
    const unsigned width = types_[type].bit_width();
    if (!literal.is_unsigned && needed < width) return build_.integer(type, literal.value, location);
    if ((literal.is_unsigned || !literal.is_decimal) && needed <= width) {
      return build_.integer(types_.unsigned_of(type), literal.value, location);
    }
  }
  warning(location, "the integer constant is so large that it is unsigned");
  return build_.integer(unsigned_long_long_type, literal.value, location);
}

ExprId Constants::floating(const std::string& text, Location location) {
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  if (is_hexadecimal && text.find_first_of("pP") == std::string::npos) {
    return error(location, "a hexadecimal floating constant needs an exponent");
  }

  const Type type = type_of_suffix(text.back());
  char* end = nullptr;
  const ir::WidestFloat value = read_float(types_[type].scalar, text.c_str(), &end);
  const std::string_view suffix = end;
  if (suffix.size() != (type == double_type ? 0 : 1)) {
    return error(location, "invalid suffix '{}' on a floating constant", {suffix});
  }
  if (__builtin_isinf(value)) warning(location, "the constant exceeds the range of '{}'", {type}, "overflow");
  return build_.floating(type, value, location);
}

Type Constants::unit_type(Encoding encoding) const {
  if (unit_size(encoding) == 1) return char_type;
  const bool is_signed = encoding == Encoding::wide && types_.layout().wchar_is_signed;
  return types_.integer_of_size(unit_size(encoding), is_signed);
}

ExprId Constants::character(const Token& token) {
  const std::string_view spelling = text_of(token.name);
  const Encoding encoding = encoding_of(spelling);
  const Type type = encoding == Encoding::plain ? int_type : unit_type(encoding);
  return build_.integer(type, reader_.character(spelling, token.location), token.location);
}

Encoding Constants::common_encoding(std::span<const Token> tokens) const {
  Encoding common = Encoding::plain;
  for (const Token& token : tokens) {
    const Encoding own = encoding_of(text_of(token.name));
    if (own == Encoding::plain || own == common) continue;
    if (common != Encoding::plain) {
      error(token.location, "cannot join string literals with different prefixes");
    }
    common = own;
  }
  return common;
}

GlobalId Constants::join(std::span<const Token> tokens) {
  const Encoding encoding = common_encoding(tokens);
  std::string bytes;
  for (const Token& token : tokens) {
    reader_.append_string(text_of(token.name), encoding, token.location, bytes);
  }
  bytes.append(unit_size(encoding), '\0');
  const Type type = types_.array_of(unit_type(encoding), bytes.size() / unit_size(encoding));
  return build_.literal(type, Image(std::move(bytes)));
}

ExprId Constants::strings(const Token& first, const Token& end) {
  const std::span<const Token> tokens(&first, &end);
  if (tokens.size() > 1) return build_.global(join(tokens), first.location);
  GlobalId& known = strings_by_spelling_[first.name];
  if (known == GlobalId::none) known = join(tokens);
  return build_.global(known, first.location);
}

}  // namespace tessera::c
