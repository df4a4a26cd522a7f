#pragma once

#include <string>
#include <vector>

#include "cli/translator.hpp"

namespace tessera::cli {

/// A target without encodings goes through its assembler.
std::string object_of(ir::Module module, const Target& target, CompileOptions options);

void assemble(const Options& options, const std::string& input, const std::string& output);

/// Links the inputs in their order, with `objects` in the places of the source files.
void link(const Options& options, const std::vector<std::string>& objects, const std::string& output,
          TimeReport* time_report);

}  // namespace tessera::cli
