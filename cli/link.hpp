#pragma once

#include <string>
#include <vector>

#include "cli/translator.hpp"

namespace tessera::cli {

/// A target without encodings goes through its assembler.
std::string object_of(ir::Module module, const Target& target, CompileOptions options);

/// The object of each input that is a source file.
std::vector<std::string> compile_sources(const Options& options, Translator& translator);

/// Links the inputs in their order, with `objects` in the places of the source files.
void link(const Options& options, const std::vector<std::string>& objects, const std::string& output,
          TimeReport* time_report);

}  // namespace tessera::cli
