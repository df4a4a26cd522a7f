// How numbers and strings are written, in both directions.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/evaluate.hpp"

namespace tessera::ir::text {

/// An integer may be decimal or hexadecimal, and signed or unsigned. A float is as for `strtod`.
std::optional<Bits> parse_number(Type type, std::string_view text);
/// The shortest that parses back to the same bits. Some NaNs have none.
std::optional<std::string> print_number(Type type, Bits bits);

/// The bits of a float, as one hexadecimal number.
std::optional<Bits> parse_encoding(Type type, std::string_view text);
std::string print_encoding(Bits bits);

/// In double quotes, with the escapes `\n`, `\t`, `\0`, `\"`, `\\` and `\xHH`.
std::optional<std::string> parse_string(std::string_view text);
std::string print_string(std::string_view bytes);

/// Whether `@` and this text would stand for a symbol that has no name.
bool is_anonymous(std::string_view name);

}  // namespace tessera::ir::text
