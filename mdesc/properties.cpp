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
  unsigned count = 1;
  std::int64_t greatest = 1;
  /// For a directive: what may stand in braces. The setting is then a format for {fmt}.
  std::vector<std::string_view> placeholders{};
};

Property directive(std::string_view name, std::string_view member,
                   std::vector<std::string_view> placeholders) {
  return {name, member, Kind::texts, 1, 0, std::move(placeholders)};
}

const std::vector<Property>& properties() {
  static const std::vector<Property> all{
      {"aliases", "info.aliases", Kind::texts, any_count},
      {"triple", "info.triple", Kind::texts},
      {"macros", "info.macros", Kind::macros, any_count},
      {"include_folders", "info.include_folders", Kind::texts, any_count},
      {"linker", "info.linker", Kind::texts, any_count},
      {"runner", "info.runner", Kind::texts, any_count},

      {"pointer", "info.layout.pointer", Kind::type},
      {"int", "info.layout.c_int", Kind::type},
      {"long", "info.layout.c_long", Kind::type},
      {"long_double", "info.layout.long_double", Kind::type},
      {"alignments", "info.layout.alignments", Kind::integers, ir::value_types.size(), 16},
      {"big_endian", "info.layout.big_endian", Kind::integers},
      {"char_is_signed", "info.layout.char_is_signed", Kind::integers},
      {"wchar_is_signed", "info.layout.wchar_is_signed", Kind::integers},
      {"va_list_size", "info.layout.va_list_size", Kind::integers, 1, UINT8_MAX},
      {"va_list_is_array", "info.layout.va_list_is_array", Kind::integers},

      {"unaligned_access", "allows_unaligned_access", Kind::integers},
      {"stack_alignment", "stack_alignment", Kind::integers, 1, 4096},
      {"function_alignment", "function_alignment", Kind::integers, 1, 4096},
      {"elf_machine", "elf.machine", Kind::integers, 1, UINT16_MAX},
      {"elf_flags", "elf.flags", Kind::integers, 1, UINT32_MAX},
      {"elf_address_relocation", "elf.address_relocation", Kind::integers, 1, UINT32_MAX},
      {"padding_byte", "elf.padding_byte", Kind::integers, 1, UINT8_MAX},

      {"spell_register_prefix", "spelling.register_prefix", Kind::texts},
      {"spell_private_prefix", "spelling.private_prefix", Kind::texts},
      {"spell_file_start", "spelling.file_start", Kind::texts},
      {"spell_file_end", "spelling.file_end", Kind::texts},
      {"spell_sections", "spelling.sections", Kind::texts, 5},
      directive("spell_label", "spelling.label", {"name"}),
      directive("spell_global", "spelling.global", {"name"}),
      directive("spell_weak", "spelling.weak", {"name"}),
      directive("spell_hidden", "spelling.hidden", {"name"}),
      directive("spell_function", "spelling.function", {"name"}),
      directive("spell_object", "spelling.object", {"name"}),
      directive("spell_end", "spelling.end", {"name"}),
      directive("spell_align", "spelling.align", {"bytes", "log2"}),
      directive("spell_bytes", "spelling.bytes", {"values"}),
      directive("spell_zeros", "spelling.zeros", {"count"}),
      directive("spell_address", "spelling.address", {"value", "bytes"}),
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
  if (property == properties().end()) fail(name.location, "there is no property named '{}'", name.text);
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
    } else {
      setting.texts.push_back(text_of(value, *property));
    }
  }
  if (name.text == "pointer") grammar.pointer = type_of(source.values[0], *property);
  grammar.settings.push_back(std::move(setting));
}

}  // namespace tessera::mdesc
