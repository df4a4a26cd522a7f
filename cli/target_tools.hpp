// The commands that a target names: its assembler, its linker and its runner.
#pragma once

#include "api/compile.hpp"
#include "cli/tools.hpp"

namespace tessera::cli {

/// The first two throw `InputError` if the target names no such tool.
Words assembler_command(const Target& target, const std::string& input, const std::string& output);
Words linker_command(const Target& target, const Words& inputs, const std::string& output);
/// The program's path is still to follow. Empty if programs run directly.
Words runner_command(const Target& target);

/// A path in the description is relative to the folder of that file.
std::filesystem::path described_folder(const Target& target);

/// Adds the Debian package of the tool to the message, if the target names one.
InputError with_package(const MissingTool& missing, const Target& target);
/// A note on the package of the target's C library, if its headers are not installed; otherwise empty.
std::string note_on_missing_headers(const Target& target);

}  // namespace tessera::cli
