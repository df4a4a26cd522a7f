#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "frontend/c/preprocess/inputs.hpp"
#include "frontend/c/preprocess/literals.hpp"

namespace tessera::c {

/// Whether the arguments of an `optimize` pragma or attribute name a flag that changes what a program means.
bool optimisation_changes_meaning(std::string_view arguments);

/// Carries out `#pragma` and `_Pragma`.
class Pragmas {
 public:
  Pragmas(Inputs& inputs, MacroTable& macros, Scanner& scanner, const LiteralReader& literals,
          Diagnostics& diagnostics, Preprocessed& output);

  /// `tokens` are those after the word `pragma`.
  void run(std::span<const Token> tokens, Location location);
  /// The same for the string literal in a `_Pragma`.
  void run_quoted(std::string_view literal, Location location);

 private:
  struct SavedPacking {
    std::optional<Name> label;
    std::uint32_t alignment;
  };

  bool run_own(std::string_view name, std::span<const Token> operands, Location location);
  void push_or_pop_macro(bool pushes, std::span<const Token> operands, Location location);
  bool pack(std::span<const Token> operands);
  bool set_visibility(std::span<const Token> operands);
  bool make_weak(std::span<const Token> operands, Location location);
  bool pop_packing(std::optional<Name> label);

  Inputs& inputs_;
  MacroTable& macros_;
  Scanner& scanner_;
  const LiteralReader& literals_;
  Diagnostics& diagnostics_;
  Preprocessed& output_;
  std::unordered_map<Name, std::vector<Macro*>> saved_macros_;
  std::vector<SavedPacking> saved_packings_;
  std::uint32_t packing_ = 0;
  std::vector<bool> visibilities_;  ///< Whether each that was pushed hides.
};

}  // namespace tessera::c
