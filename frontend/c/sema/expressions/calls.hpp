#pragma once

#include "frontend/c/sema/expressions/conversions.hpp"

namespace tessera::c {

class Calls : public Analyser {
 public:
  Calls(SharedState& shared, Conversions& conversions) : Analyser(shared), conversions_(conversions) {}

  void add_argument(List<ExprId>& arguments, ExprId argument) { tree_.arguments.append(arguments, argument); }
  ExprId call(ExprId callee, const Token& parenthesis, List<ExprId> arguments);

  /// Reports why no argument or result can have the type, if so. `what` names it.
  bool require_passable(Type type, Location location, std::string_view what) const;
  bool require_argument_count(std::size_t count, std::size_t least, bool takes_more, Location location) const;

 private:
  ExprId prefer_private_copy(ExprId callee);
  ExprId promote_argument(ExprId argument);
  std::optional<std::uint64_t> known_string_length(const expr::Call& call) const;

  Conversions& conversions_;
};

}  // namespace tessera::c
