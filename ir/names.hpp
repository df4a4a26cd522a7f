// What front ends need to know of names.
#pragma once

#include <algorithm>
#include <string_view>

namespace tessera::ir {

/// Whether the C library's function of this name returns twice, like `setjmp`.
inline bool library_function_returns_twice(std::string_view name) {
  name.remove_prefix(std::min(name.find_first_not_of('_'), name.size()));
  return name == "setjmp" || name == "sigsetjmp" || name == "savectx" || name == "vfork" ||
         name == "getcontext";
}

/// Whether it stays text between an assembler's quotes.
inline bool is_section_name(std::string_view name) {
  return std::ranges::all_of(name, [](unsigned char c) { return c >= ' ' && c != '"' && c != '\\'; });
}

}  // namespace tessera::ir
