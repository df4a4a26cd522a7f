#pragma once

#include <span>
#include <unordered_map>

#include "frontend/c/preprocess/literals.hpp"
#include "frontend/c/sema/analyser.hpp"

namespace tessera::c {

/// Gives numbers, character constants and string literals their types and nodes.
class Constants : public Analyser {
 public:
  explicit Constants(SharedState& shared) : Analyser(shared), reader_(types_.layout(), shared.diagnostics) {}

  ExprId number(const Token& token);
  ExprId character(const Token& token);
  /// The adjacent literals from `first` up to `end`.
  ExprId strings(const Token& first, const Token& end);

 private:
  ExprId real(std::string_view text, Location location);
  ExprId integer(std::string_view text, Location location);
  ExprId floating(const std::string& text, Location location);
  Type unit_type(Encoding encoding) const;
  Encoding common_encoding(std::span<const Token> tokens) const;
  GlobalId join(std::span<const Token> tokens);

  LiteralReader reader_;
  /// Equal literals share their storage.
  std::unordered_map<Name, GlobalId> strings_by_spelling_;
};

}  // namespace tessera::c
