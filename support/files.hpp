#pragma once

#include <string>
#include <string_view>

namespace tessera {

/// Throws `InputError` if the file cannot be read.
std::string read_file(const std::string& path);

/// Writes the whole file or, throwing `InputError`, leaves none. The path "-" is the standard output.
void write_file(const std::string& path, std::string_view contents);

}  // namespace tessera
