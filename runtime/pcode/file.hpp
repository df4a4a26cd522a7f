// P-code as bytes, for objects and linked programs alike.
#pragma once

#include "runtime/pcode/program.hpp"

namespace tessera::pcode {

std::string encode(const Program& program);
/// The result is valid. Throws `InputError`, with `name` in its message, if the bytes are not.
Program decode(std::string_view bytes, const std::string& name);
bool is_pcode(std::string_view bytes);

}  // namespace tessera::pcode
