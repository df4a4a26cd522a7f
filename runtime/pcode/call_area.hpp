// A call passes everything in an area at the bottom of the caller's frame. Its start is the callee's `$0`.
#pragma once

#include <string>

#include "ir/module.hpp"

namespace tessera::pcode {

struct CallArea {
  static constexpr std::uint64_t alignment = 16;
  /// The way back stands before it. The results overwrite the static link and the arguments.
  static constexpr std::uint64_t first_result = 16;
  static constexpr std::uint64_t static_link = 16;
  static constexpr std::uint64_t first_argument = 24;

  /// The arguments lie as the host's lie on its stack, so that its `va_list` can walk them.
  CallArea(const ir::Module& module, const ir::Signature& signature);

  std::vector<std::uint64_t> arguments;
  std::vector<std::uint64_t> results;
  std::uint64_t arguments_end = first_argument;
  std::uint64_t size = 0;
};

/// The bytes that are passed.
std::uint64_t size_of(const ir::Module& module, const ir::Passed& passed);

/// As a listing writes it.
std::string spelling_of(const ir::Module& module, const ir::Signature& signature);

}  // namespace tessera::pcode
