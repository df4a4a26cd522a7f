#pragma once

#include <stdexcept>

namespace tessera {

/// Faulty or unsupported input that has no place in a source file.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Ends the work on an input whose errors are already in its `Diagnostics`.
struct ReportedError : std::exception {};

/// A fault of Tessera's own, or of a target.
struct InternalError : std::logic_error {
  using std::logic_error::logic_error;
};

}  // namespace tessera
