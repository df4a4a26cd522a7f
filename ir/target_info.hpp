#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "ir/type.hpp"
#include "support/bits.hpp"

namespace tessera::ir {

/// The sizes and the byte order that a module was built for.
struct DataLayout {
  Type pointer = Type::i64;
  bool big_endian = false;
  /// By `index(type)`.
  std::array<std::uint8_t, type_count> alignments{1, 1, 2, 4, 8, 4, 8, 16, 16};

  Type c_int = Type::i32;
  Type c_long = Type::i64;
  Type long_double = Type::f64;
  bool char_is_signed = true;
  bool wchar_is_signed = true;
  bool unnamed_bit_fields_align = false;  ///< Whether they count toward the alignment of their struct.

  std::uint8_t va_list_size = 8;  ///< It is aligned like a pointer.
  bool va_list_is_array = false;

  unsigned alignment(Type type) const { return alignments[index(type)]; }
  /// With padding: the distance between the elements of an array.
  unsigned size(Type type) const { return align_up(byte_width(type), alignment(type)); }

  bool operator==(const DataLayout&) const = default;
};

/// All that a front end or a driver may know of a machine.
struct TargetInfo {
  std::string name;
  std::vector<std::string> aliases;
  std::string triple;
  DataLayout layout;
  /// The macros that name the machine and its system. Those that follow from the layout are not listed.
  std::vector<std::pair<std::string, std::string>> macros;
  std::vector<std::string> include_folders;
  /// The command that assembles and links, with gcc's flags.
  std::vector<std::string> linker;
  /// The command that runs the machine's programs; empty if they run directly.
  std::vector<std::string> runner;
};

}  // namespace tessera::ir
