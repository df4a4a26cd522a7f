#include "mdesc/properties.hpp"

#include <algorithm>
#include <bit>

namespace tessera::mdesc {
namespace {

using Kind = Setting::Kind;
using Source = syntax::Expression;

constexpr unsigned any_count = 0;

struct Property {
  std::string_view name;
  std::string_view member;
  Kind kind;
  unsigned count;
  std::int64_t greatest;
  std::vector<std::string_view> placeholders;
};

const std::vector<Property>& properties() {
  static const std::vector<Property> all{
#define PROPERTY(name, member, kind, count, greatest, ...) \
  {#name, #member, Kind::kind, count, greatest, {__VA_ARGS__}},
#include "mdesc/properties.def"
#undef PROPERTY
  };
  return all;
}

std::string text_of(const Source& source, const Property& property) {
  if (source.kind != Source::Kind::string) fail(source.location, "'{}' takes a string", property.name);
  const std::vector<std::string_view>& placeholders = property.placeholders;
  std::string text;
  for (const Source& piece : source.operands) {
    if (piece.kind == Source::Kind::characters) {
      for (const char c : piece.text) text.append((c == '{' || c == '}') && !placeholders.empty() ? 2 : 1, c);
      continue;
    }
    const auto found = std::ranges::find(placeholders, piece.text);
    if (piece.kind != Source::Kind::name || found == placeholders.end()) {
      fail(piece.location, "'{}' has no such placeholder", property.name);
    }
    text += fmt::format("{{{}}}", found - placeholders.begin());
  }
  return text;
}

ir::Type type_of(const Source& source, const Property& property) {
  const auto type = ir::find_type(source.text);
  const bool wants_float = property.name == "long_double";
  if (source.kind != Source::Kind::name || !type || is_float(*type) != wants_float) {
    fail(source.location, "'{}' takes {} type", property.name, wants_float ? "a float" : "an integer");
  }
  return *type;
}

std::int64_t integer_of(const Source& source, const Property& property, ExpressionChecker& expressions) {
  const std::int64_t value = expressions.constant(source);
  if (value < 0 || value > property.greatest) {
    fail(source.location, "'{}' is from 0 to {}", property.name, property.greatest);
  }
  if (property.name.find("alignment") != std::string_view::npos &&
      !std::has_single_bit<std::uint64_t>(value)) {
    fail(source.location, "an alignment is a power of two");
  }
  return value;
}

}  // namespace

void check_property(const syntax::Values& source, ExpressionChecker& expressions, Grammar& grammar) {
  const syntax::Word& name = source.name;
  const auto property = std::ranges::find(properties(), name.text, &Property::name);
  if (property == properties().end()) {
    std::vector<std::string_view> names(properties().size());
    std::ranges::transform(properties(), names.begin(), &Property::name);
    fail(name.location, "there is no property named '{}'{}", name.text, suggestion(name.text, names));
  }
  if (!grammar.is_machine) fail(name.location, "only a 'machine' has properties");
  if (std::ranges::count(grammar.settings, property->member, &Setting::member) > 0) {
    fail(name.location, "'{}' is already set", name.text);
  }
  if (property->count != any_count && source.values.size() != property->count) {
    fail(name.location, "'{}' takes {} value{}", name.text, property->count, property->count == 1 ? "" : "s");
  }

  Setting setting{property->member, property->kind, property->count != 1};
  if (name.text == "alignments") setting.integers.push_back(1);  // That of `Type::none`.
  for (const Source& value : source.values) {
    if (property->kind == Kind::integers) {
      setting.integers.push_back(integer_of(value, *property, expressions));
    } else if (property->kind == Kind::type) {
      setting.texts.emplace_back(ir::name(type_of(value, *property)));
    } else if (property->kind == Kind::macros) {
      const std::string text = text_of(value, *property);
      const std::size_t equals = text.find('=');
      setting.texts.push_back(text.substr(0, equals));
      setting.texts.push_back(equals == std::string::npos ? "1" : text.substr(equals + 1));
    } else {
      setting.texts.push_back(text_of(value, *property));
    }
  }
  if (name.text == "pointer") grammar.pointer = type_of(source.values[0], *property);
  grammar.settings.push_back(std::move(setting));
}

}  // namespace tessera::mdesc
