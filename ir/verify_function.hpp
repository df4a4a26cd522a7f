// What the two halves of the verifier share. They throw the first `Violation` that they find.
#pragma once

#include <fmt/core.h>

#include <vector>

#include "ir/verify.hpp"

namespace tessera::ir {

class Checker {
 protected:
  explicit Checker(const Module& module) : module_(module) {}

  template <class... Arguments>
  void require(bool holds, fmt::format_string<const Arguments&...> cause,
               const Arguments&... arguments) const {
    if (!holds) fail(fmt::format(cause, arguments...));
  }

  [[noreturn]] void fail(std::string cause) const {
    throw Violation{std::move(cause), place_.symbol, place_.node, place_.aggregate};
  }

  void check_signature(const Signature& signature) const;
  /// A symbol that is used is defined here, or can be imported.
  void check_use(SymbolId symbol, const std::vector<bool>& is_defined) const;

  const Module& module_;
  Violation place_;
};

/// `is_defined` is by symbol.
void check_function(const Module& module, const Function& function, const std::vector<bool>& is_defined);

}  // namespace tessera::ir
