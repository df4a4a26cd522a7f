#include "frontend/c/sema/declarations/attributes.hpp"

#include <algorithm>

#include "frontend/c/preprocess/pragmas.hpp"
#include "ir/names.hpp"

namespace tessera::c {
namespace {

constexpr std::uint64_t alignment_limit = 1 << 28;

struct FlagName {
  std::string_view name;
  Attributes::Flag flag;
};

constexpr auto flag_names = std::to_array<FlagName>({
    {"always_inline", Attributes::always_inline},
    {"gnu_inline", Attributes::gnu_inline},
    {"noinline", Attributes::noinline},
    {"noipa", Attributes::noinline},
    {"noreturn", Attributes::noreturn},
    {"packed", Attributes::packed},
    {"returns_twice", Attributes::returns_twice},
    {"transparent_union", Attributes::transparent_union},
    {"used", Attributes::used},
    {"weak", Attributes::weak},
});

/// They bear only on warnings and on optimisation. The commonest come first.
constexpr auto harmless = std::to_array<std::string_view>({
    "nothrow",
    "const",
    "nonnull",
    "pure",
    "leaf",
    "format",
    "malloc",
    "unused",
    "deprecated",
    "warn_unused_result",
    "access",
    "alloc_align",
    "alloc_size",
    "artificial",
    "assume_aligned",
    "cdecl",
    "cold",
    "designated_init",
    "error",
    "externally_visible",
    "fallthrough",
    "flatten",
    "format_arg",
    "gcc_struct",
    "hot",
    "may_alias",
    "no_icf",
    "no_instrument_function",
    "no_profile_instrument_function",
    "no_sanitize",
    "no_sanitize_address",
    "no_sanitize_thread",
    "no_sanitize_undefined",
    "no_split_stack",
    "no_stack_protector",
    "noclone",
    "nocommon",
    "nonstring",
    "noplt",
    "optimize",
    "returns_nonnull",
    "sentinel",
    "sysv_abi",
    "target",
    "tls_model",
    "unavailable",
    "warn_if_not_aligned",
    "warning",
});

constexpr auto refused = std::to_array<std::string_view>({
    "common",
    "copy",
    "force_align_arg_pointer",
    "ifunc",
    "interrupt",
    "ms_abi",
    "ms_hook_prologue",
    "ms_struct",
    "naked",
    "no_caller_saved_registers",
    "no_reorder",
    "noinit",
    "patchable_function_entry",
    "persistent",
    "retain",
    "scalar_storage_order",
    "simd",
    "stack_protect",
    "symver",
    "target_clones",
    "zero_call_used_regs",
});

constexpr auto with_expression = std::to_array<std::string_view>(
    {"aligned", "vector_size", "alias", "weakref", "section", "constructor", "destructor", "cleanup"});

bool lists(std::span<const std::string_view> names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

struct Mode {
  std::string_view name;
  Category category;
  std::uint8_t size;  ///< 0 for that of a pointer. Of a complex type, that of a part.
};

constexpr auto modes = std::to_array<Mode>({
    {"QI", Category::integer, 1},
    {"byte", Category::integer, 1},
    {"HI", Category::integer, 2},
    {"SI", Category::integer, 4},
    {"DI", Category::integer, 8},
    {"TI", Category::integer, 16},
    {"word", Category::integer, 0},
    {"pointer", Category::integer, 0},
    {"unwind_word", Category::integer, 0},
    {"SF", Category::floating, 4},
    {"DF", Category::floating, 8},
    {"XF", Category::floating, 10},
    {"TF", Category::floating, 16},
    {"SC", Category::complex, 4},
    {"DC", Category::complex, 8},
    {"XC", Category::complex, 10},
    {"TC", Category::complex, 16},
});

/// `__name__` and `name` are one.
std::string_view without_underscores(std::string_view text) {
  const bool is_wrapped = text.size() > 4 && text.starts_with("__") && text.ends_with("__");
  return is_wrapped ? text.substr(2, text.size() - 4) : text;
}

/// 0 if there is none.
std::uint16_t flag_named(std::string_view name) {
  for (const FlagName& known : flag_names) {
    if (known.name == name) return known.flag;
  }
  return 0;
}

bool takes_word(std::string_view name) {
  return name == "mode" || name == "visibility";
}

}  // namespace

bool supports_attribute(std::string_view name) {
  name = without_underscores(name);
  return lists(harmless, name) || flag_named(name) != 0 || takes_word(name) ||
         (lists(with_expression, name) && name != "vector_size");
}

std::string_view AttributeReader::bare(const Token& word) const {
  return word.kind == TokenKind::kw_const ? "const" : without_underscores(text_of(word.name));
}

bool AttributeReader::takes_expression(const Token* next) const {
  return is_word(next->kind) && lists(with_expression, bare(*next));
}

std::uint32_t AttributeReader::alignment_of(ExprId argument) const {
  const std::uint64_t value = integer_constant(argument, "the alignment").value_or(0);
  if (value == 0 || (std::has_single_bit(value) && value <= alignment_limit)) return value;
  error(location_of(argument), "an alignment must be a power of 2, and at most {}", {alignment_limit});
  return 0;
}

Name AttributeReader::string_argument(const Token& name, ExprId argument) const {
  const Global* string = build_.string_of(argument);
  const std::string_view text =
      string && info_of(argument).base.is(char_type) ? string->image.bytes().c_str() : "";
  if (!text.empty() && ir::is_section_name(text)) return shared_.program.names.intern(text);
  error(name.location,
        "attribute '{}' needs a name in a string, without quotes, backslashes or control characters",
        {bare(name)});
  return no_name;
}

std::uint16_t AttributeReader::priority_of(ExprId argument) const {
  if (argument == ExprId::none) return Linking::last_priority;
  const std::uint64_t value = integer_constant(argument, "the priority").value_or(0);
  if (value > Linking::last_priority)
    error(location_of(argument), "a priority must be from 0 to {}", {std::uint64_t{Linking::last_priority}});
  return value;
}

GlobalId AttributeReader::function_argument(const Token& name, ExprId argument) const {
  const auto* reference = tree_[argument].as<expr::GlobalRef>();
  if (reference && info_of(argument).is_function()) return reference->global;
  if (argument != ExprId::invalid)
    error(name.location, "attribute '{}' needs the name of a function", {bare(name)});
  return GlobalId::none;
}

void AttributeReader::add_with_expression(Attributes& attributes, const Token& name, ExprId argument) {
  attributes.flags |= Attributes::present;
  const std::string_view text = bare(name);
  Linking& linking = attributes.linking;
  if (text == "aligned" || text == "vector_size") {
    const std::uint32_t value =
        argument == ExprId::none ? types_.greatest_alignment() : alignment_of(argument);
    std::uint32_t& field = text == "aligned" ? attributes.alignment : attributes.vector_size;
    field = std::max(field, value);
  } else if (text == "constructor" || text == "destructor") {
    (text == "constructor" ? linking.constructor : linking.destructor) = priority_of(argument);
  } else if (text == "cleanup") {
    attributes.cleanup = function_argument(name, argument);
  } else if (text == "section") {
    linking.section = string_argument(name, argument);
  } else {
    if (text == "weakref") attributes.flags |= Attributes::weak_reference;
    if (text == "alias" || argument != ExprId::none) linking.alias = string_argument(name, argument);
  }
}

void AttributeReader::refuse_linking(const Declared& declared) const {
  const Linking& linking = declared.attributes.linking;
  if (linking.section != no_name || linking.alias != no_name || linking.constructor || linking.destructor) {
    error(declared.location, "'{}' has an attribute that only a function or a static object can have",
          {declared.name});
  }
}

void AttributeReader::ignore_cleanup(const Declared& declared) const {
  if (declared.attributes.cleanup == GlobalId::none) return;
  warning(declared.location, "'{}' is no automatic variable, so its 'cleanup' is ignored", {declared.name},
          "attributes");
}

void AttributeReader::check_optimisation(const Token& name) const {
  for (const Token* next = &name + 1; next->kind == TokenKind::l_paren || next->kind == TokenKind::string ||
                                      next->kind == TokenKind::number || next->kind == TokenKind::comma;
       ++next) {
    if (next->kind != TokenKind::string || !optimisation_changes_meaning(text_of(next->name))) continue;
    error(next->location, "attribute 'optimize' cannot change what a function means");
  }
}

void AttributeReader::add(Attributes& attributes, const Token& name) {
  attributes.flags |= Attributes::present;
  const std::string_view text = bare(name);
  if (text == "optimize") check_optimisation(name);
  if (lists(harmless, text)) return;
  if (const std::uint16_t flag = flag_named(text)) {
    attributes.flags |= flag;
    return;
  }

  const Token* const after = &name + 1;
  // gcc names a machine's other procedure call standards in this way.
  if (lists(refused, text) || text.ends_with("_pcs")) {
    error(name.location, "attribute '{}' is not supported", {text});
  } else if (!takes_word(text)) {
    warning(name.location, "unknown attribute '{}' is ignored", {text}, "attributes");
  } else if (after->kind != TokenKind::l_paren) {
    error(name.location, "attribute '{}' needs an argument", {text});
  } else if (text == "mode") {
    attributes.mode = after + 1;
  } else {
    add_visibility(attributes, after[1]);
  }
}

void AttributeReader::add_visibility(Attributes& attributes, const Token& argument) {
  const std::string_view text = text_of(argument.name);
  attributes.linking.is_hidden = text == R"("hidden")" || text == R"("internal")";
  if (!*attributes.linking.is_hidden && text != R"("default")") {
    error(argument.location, "visibility {} is not supported", {text});
  }
}

Type AttributeReader::apply_sizes(Type type, const Attributes& attributes, Location location) {
  if (type.is_error()) return type;
  Type result = attributes.mode ? apply_mode(type, *attributes.mode) : type;
  if (const std::uint32_t size = attributes.vector_size) {
    if (!types_[result].is_arithmetic()) {
      error(location, "vector types are not supported");
      return error_type;
    }
    const std::string spelling =
        spell(types_, shared_.program.names, result.plain()) + " vector_size(" + std::to_string(size) + ")";
    result = types_.unsupported(spelling, {size, std::min(size, types_.greatest_alignment())});
  }
  return result.qualified(type.qualifiers());
}

Type AttributeReader::apply_mode(Type type, const Token& mode) {
  const std::string_view name = bare(mode);
  const auto* known = std::find_if(modes.begin(), modes.end(), [&](const Mode& m) { return m.name == name; });
  if (known == modes.end()) {
    error(mode.location, "machine mode '{}' is not supported", {name});
    return error_type;
  }
  const TypeInfo info = types_[type];
  const std::uint32_t size = known->size != 0 ? known->size : byte_width(types_.layout().pointer);
  if (info.is_pointer() && known->category == Category::integer && size == info.size) return type;
  if (info.category != known->category) {
    error(mode.location, "mode '{}' does not suit type '{}'", {name, type});
    return error_type;
  }

  const Type integer = types_.integer_of_size(size, info.is_signed);
  if (info.is_integer() && !integer.is_error()) return integer;
  for (const Type floating : {float_type, double_type, long_double_type}) {
    if (info.is_integer() || byte_width(types_[floating].scalar) != size) continue;
    return info.is_complex() ? types_.complex_of(floating) : floating;
  }
  const std::uint32_t alignment = std::bit_ceil(size);
  return types_.unsupported("mode(" + std::string(name) + ")",
                            {info.is_complex() ? 2 * alignment : alignment, alignment});
}

}  // namespace tessera::c
