#include "frontend/c/sema/builtins/library.hpp"

#include <algorithm>

namespace tessera::c {
namespace {

/// `real` is `double`, or the type that a suffix `f` or `l` on the function's name chooses.
enum Kind : std::uint8_t {
  nothing,
  integer,
  long_integer,
  longest_integer,
  size,
  real,
  pointer,
  const_pointer,
  string,
  const_string,
  integer_pointer,
  real_pointer,
  argument_list,
  ellipsis,
};

/// Functions of one type.
struct Family {
  Kind result;
  std::array<Kind, 4> parameters;
  std::string_view names;
};

constexpr auto families = std::to_array<Family>({
    {nothing, {}, "abort"},
    {nothing, {integer}, "exit _exit _Exit"},
    {pointer, {size}, "malloc"},
    {pointer, {size, size}, "calloc aligned_alloc"},
    {pointer, {pointer, size}, "realloc"},
    {nothing, {pointer}, "free"},
    {integer,
     {integer},
     "abs putchar tolower toupper isalnum isalpha isascii isblank iscntrl isdigit isgraph"},
    {integer, {integer}, "islower isprint ispunct isspace isupper isxdigit"},
    {long_integer, {long_integer}, "labs"},
    {longest_integer, {longest_integer}, "llabs"},

    {pointer, {pointer, const_pointer, size}, "memcpy memmove mempcpy"},
    {pointer, {pointer, integer, size}, "memset"},
    {pointer, {const_pointer, integer, size}, "memchr"},
    {integer, {const_pointer, const_pointer, size}, "memcmp bcmp"},
    {nothing, {const_pointer, pointer, size}, "bcopy"},
    {nothing, {pointer, size}, "bzero"},
    {size, {const_string}, "strlen"},
    {size, {const_string, size}, "strnlen"},
    {size, {const_string, const_string}, "strspn strcspn"},
    {integer, {const_string, const_string}, "strcmp strcasecmp"},
    {integer, {const_string, const_string, size}, "strncmp strncasecmp"},
    {string, {string, const_string}, "strcpy stpcpy strcat"},
    {string, {string, const_string, size}, "strncpy stpncpy strncat"},
    {string, {const_string}, "strdup"},
    {string, {const_string, size}, "strndup"},
    {string, {const_string, integer}, "strchr strrchr index rindex"},
    {string, {const_string, const_string}, "strstr strpbrk"},

    {integer, {const_string}, "puts"},
    {integer, {const_string, pointer}, "fputs"},
    {integer, {integer, pointer}, "fputc putc"},
    {size, {const_pointer, size, size, pointer}, "fwrite"},
    {integer, {const_string, ellipsis}, "printf scanf"},
    {integer, {pointer, const_string, ellipsis}, "fprintf fscanf"},
    {integer, {string, const_string, ellipsis}, "sprintf"},
    {integer, {const_string, const_string, ellipsis}, "sscanf"},
    {integer, {string, size, const_string, ellipsis}, "snprintf"},
    {integer, {const_string, argument_list}, "vprintf"},
    {integer, {pointer, const_string, argument_list}, "vfprintf"},
    {integer, {string, const_string, argument_list}, "vsprintf"},
    {integer, {string, size, const_string, argument_list}, "vsnprintf"},

    {real, {real}, "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor"},
    {real,
     {real},
     "lgamma log log10 log1p log2 logb nearbyint rint round sin sinh sqrt tan tanh tgamma trunc"},
    {real, {real, real}, "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder"},
    {real, {real, real, real}, "fma"},
    {real, {real, integer}, "ldexp scalbn"},
    {real, {real, integer_pointer}, "frexp"},
    {real, {real, real_pointer}, "modf"},
    {integer, {real}, "ilogb"},
    {long_integer, {real}, "lrint lround"},
    {longest_integer, {real}, "llrint llround"},
});

bool lists(std::string_view names, std::string_view name) {
  for (std::size_t at = names.find(name); at != std::string_view::npos; at = names.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    if ((at == 0 || names[at - 1] == ' ') && (end == names.size() || names[end] == ' ')) return true;
  }
  return false;
}

Type type_of(TypeTable& types, Kind kind, Type real_type) {
  switch (kind) {
    case integer: return int_type;
    case long_integer: return long_type;
    case longest_integer: return long_long_type;
    case size: return types.size_type();
    case real: return real_type;
    case pointer: return types.pointer_to(void_type);
    case const_pointer: return types.pointer_to(void_type.qualified(const_qualifier));
    case string: return types.pointer_to(char_type);
    case const_string: return types.pointer_to(char_type.qualified(const_qualifier));
    case integer_pointer: return types.pointer_to(int_type);
    case real_pointer: return types.pointer_to(real_type);
    case argument_list: {
      const Type list = types.va_list_type();
      return types[list].is_array() ? types.pointer_to(types.element(list)) : list;
    }
    default: return void_type;
  }
}

Type function_type(TypeTable& types, const Family& family, Type real_type) {
  std::vector<Type> parameters;
  bool is_variadic = false;
  for (const Kind kind : family.parameters) {
    is_variadic |= kind == ellipsis;
    if (kind != nothing && kind != ellipsis) parameters.push_back(type_of(types, kind, real_type));
  }
  return types.function({type_of(types, family.result, real_type), parameters, true, is_variadic});
}

/// The family that has the name, or null, and the type that `real` then stands for.
std::pair<const Family*, Type> find_family(std::string_view name) {
  const bool has_suffix = name.size() > 1 && (name.ends_with('f') || name.ends_with('l'));
  for (const Family& family : families) {
    if (lists(family.names, name)) return {&family, double_type};
    if (has_suffix && family.parameters[0] == real && lists(family.names, name.substr(0, name.size() - 1))) {
      return {&family, name.ends_with('f') ? float_type : long_double_type};
    }
  }
  return {};
}

}  // namespace

bool is_library_function(std::string_view name) {
  return find_family(name).first != nullptr;
}

std::optional<Type> library_function_type(TypeTable& types, std::string_view name) {
  const auto [family, real_type] = find_family(name);
  return family ? std::optional(function_type(types, *family, real_type)) : std::nullopt;
}

}  // namespace tessera::c
