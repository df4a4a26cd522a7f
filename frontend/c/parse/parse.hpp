#pragma once

#include "frontend/c/preprocess/preprocessor.hpp"
#include "frontend/c/tree/program.hpp"

namespace tessera::c {

/// Reads a translation unit into `program`, and gives its functions to `sink` as they end. Throws
/// `ReportedError` if it is faulty.
void parse(const Preprocessed& source, Standard standard, Program& program, FunctionSink& sink,
           Diagnostics& diagnostics);

}  // namespace tessera::c
