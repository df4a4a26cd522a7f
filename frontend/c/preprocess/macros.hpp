#pragma once

#include <memory_resource>
#include <span>
#include <vector>

#include "frontend/c/preprocess/scanner.hpp"
#include "support/diagnostics.hpp"

namespace tessera::c {

/// A macro whose value the preprocessor computes.
enum class Builtin : std::uint8_t {
  none,
  line,
  file,
  file_name,
  base_file,
  include_level,
  counter,
  date,
  time,
  timestamp,
  pragma,
  has_include,
  has_include_next,
  has_attribute,
  has_builtin,
};

/// An element of a macro's body. The operators `#` and `##` are folded into their operands.
struct Piece {
  enum class Role : std::uint8_t {
    token,
    parameter,
    optional,  ///< `__VA_OPT__`, whose contents are the next pieces.
  };

  Token token;
  Role role = Role::token;
  bool is_stringified = false;
  bool pastes_next = false;
  std::uint32_t operand = 0;  ///< Which parameter, or how many pieces are optional.
};

struct Macro {
  Location location = Location::none;
  Builtin builtin = Builtin::none;
  bool is_function_like = false;
  bool is_variadic = false;  ///< The last parameter takes the remaining arguments.
  bool is_active = false;    ///< Its expansion is being rescanned.
  std::span<const Name> parameters{};
  std::span<const Piece> body{};
};

/// A macro stays valid after it is undefined.
class MacroTable {
 public:
  MacroTable(Scanner& scanner, Diagnostics& diagnostics);

  Macro* find(Name name) const { return index(name) < macros_.size() ? macros_[name] : nullptr; }
  /// Null undefines it.
  void bind(Name name, Macro* macro);
  void add_builtin(std::string_view name, Builtin builtin, bool takes_argument);

  /// Reads what follows the name in a `#define`. Gives null if that is faulty.
  Macro* parse(const Token& name, std::span<const Token> definition);

 private:
  class DefinitionReader;

  template <class T>
  std::span<T> keep(std::span<const T> elements);

  Scanner& scanner_;
  Diagnostics& diagnostics_;
  Name va_args_;
  Name va_opt_;
  IdVector<Name, Macro*> macros_;
  std::pmr::monotonic_buffer_resource storage_;
  std::vector<Name> parameters_;  ///< Of the definition being read.
  std::vector<Piece> body_;
};

/// Whether one may replace the other without a warning.
bool are_identical(const Macro& a, const Macro& b);

}  // namespace tessera::c
