#pragma once

#include <optional>
#include <string>

#include "ir/module.hpp"

namespace tessera::ir {

/// A rule of the IR that a module breaks, and where, as far as that applies.
struct Violation {
  std::string cause;
  SymbolId symbol = SymbolId::none;  ///< Of the function or the data.
  Value node = Value::none;
  AggregateId aggregate = AggregateId::none;
};

/// The first one, if there is any.
std::optional<Violation> find_violation(const Module& module);

/// The same for a function that is not yet a part of the module, all of whose symbols are taken to be
/// defined.
std::optional<Violation> find_violation(const Function& function, const Module& module);

/// The cause, with the name of the function or the data.
std::string describe(const Violation& violation, const Module& module);

/// Throws `InputError` if there is a violation.
void verify(const Module& module);

}  // namespace tessera::ir
