#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tessera::cli::target_test {

/// The first instruction of a function in which two listings differ.
struct Difference {
  std::string function;
  /// Among the `count` instructions that the assembler made.
  std::size_t position;
  std::size_t count;
  std::string encoded;
  std::string assembled;
};

/// Compares two listings in the form of objdump's, of any machine. Addresses do not count, and so neither do
/// the lengths of equivalent encodings. Throws `Trouble` if the first shows none of the harness's functions.
std::vector<Difference> differences(std::string_view encoded, std::string_view assembled);

}  // namespace tessera::cli::target_test
