// What a program is linked with: its language's runtime, and what its target lacks of a C library or libgcc.
#pragma once

#include "cli/options.hpp"
#include "cli/tools.hpp"

namespace tessera::cli {

/// Writes the objects into `folder`, and gives their paths: the start-up file's first, and then the
/// runtime's.
Words make_support_objects(const Target& target, const TemporaryFolder& folder);

/// Whether the contents of an object, or of assembly text, name the start of Pascal's runtime.
bool needs_pascal_runtime(std::string_view contents);
ir::Module pascal_runtime(const Target& target, opt::Level level);
/// Gives the path of its object.
std::string make_pascal_runtime(const Target& target, const TemporaryFolder& folder);

/// Compiles a C file of Tessera's own. Its functions give way to a program's, where the assembler can say so.
void make_library_object(const Target& target, const std::filesystem::path& source,
                         const std::string& output);

}  // namespace tessera::cli
