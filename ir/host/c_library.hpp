// What a machine that runs programs inside this process must know of the host's C library.
#pragma once

#include <array>
#include <cstdarg>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/errors.hpp"

namespace tessera::ir {

using Address = std::uint64_t;

/// The interpreted program did what has no defined result, trapped, or ran out of stack.
struct RuntimeFault : InputError {
  using InputError::InputError;
};

/// Shared libraries to search after the modules, as `-l` and `-L` name them. C's own are always searched.
struct Libraries {
  std::vector<std::string> names{};
  std::vector<std::string> folders{};
};

/// A function of the C library that has to know of the machine's frames.
enum class Intrinsic { setjmp, sigsetjmp, longjmp, atexit, exit, start_thread };

inline constexpr auto intrinsics = std::to_array<std::pair<std::string_view, Intrinsic>>({
    {"setjmp", Intrinsic::setjmp},
    {"_setjmp", Intrinsic::setjmp},
    {"sigsetjmp", Intrinsic::sigsetjmp},
    {"__sigsetjmp", Intrinsic::sigsetjmp},
    {"longjmp", Intrinsic::longjmp},
    {"_longjmp", Intrinsic::longjmp},
    {"siglongjmp", Intrinsic::longjmp},
    {"__longjmp_chk", Intrinsic::longjmp},
    {"atexit", Intrinsic::atexit},
    {"exit", Intrinsic::exit},
    {"pthread_create", Intrinsic::start_thread},
    {"thrd_create", Intrinsic::start_thread},
});

/// The host's `va_list`. Its offsets start past the saved registers, so every argument comes from the stack.
struct HostList {
  std::uint32_t integer_offset = 1 << 16;
  std::uint32_t float_offset = 1 << 16;
  Address stack = 0;
  Address saved_registers = 0;
};
static_assert(sizeof(HostList) == sizeof(std::va_list));

}  // namespace tessera::ir
