// What the compiler knows of the C library without any header.
#pragma once

#include <optional>
#include <string_view>

#include "frontend/c/types/type_table.hpp"

namespace tessera::c {

inline constexpr std::string_view builtin_prefix = "__builtin_";

bool is_library_function(std::string_view name);
/// The type of a function that has a `__builtin_` form, which an implicit declaration gets too.
std::optional<Type> library_function_type(TypeTable& types, std::string_view name);

}  // namespace tessera::c
