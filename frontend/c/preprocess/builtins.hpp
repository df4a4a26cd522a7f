#pragma once

#include "frontend/c/preprocess/expander.hpp"
#include "frontend/c/preprocess/inputs.hpp"
#include "frontend/c/preprocess/pragmas.hpp"

namespace tessera::c {

/// The macros whose values are computed, such as `__LINE__` and `__has_include`.
class Builtins {
 public:
  Builtins(const PreprocessOptions& options, Inputs& inputs, Expander& expander, Pragmas& pragmas,
           Scanner& scanner, const Workspace& workspace)
      : options_(options),
        inputs_(inputs),
        expander_(expander),
        pragmas_(pragmas),
        scanner_(scanner),
        workspace_(workspace) {}

  static void define_all(MacroTable& macros);

  /// `argument` is as it was written.
  std::optional<Token> evaluate(Builtin builtin, const Token& use, std::span<const Token> argument);

 private:
  bool has_include(const Token& use, std::span<const Token> argument, bool is_next);
  bool has_feature(bool (*knows)(std::string_view), const Token& use, std::span<const Token> argument);
  void run_pragma(const Token& use, std::span<const Token> argument);
  Tokens expanded(std::span<const Token> argument);

  const PreprocessOptions& options_;
  Inputs& inputs_;
  Expander& expander_;
  Pragmas& pragmas_;
  Scanner& scanner_;
  const Workspace& workspace_;
  std::uint64_t counter_ = 0;
};

}  // namespace tessera::c
