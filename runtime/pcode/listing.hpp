// P-code as text.
#pragma once

#include <optional>

#include "runtime/pcode/program.hpp"
#include "support/diagnostics.hpp"

namespace tessera::pcode {

/// Reads and validates a listing. Throws `ReportedError` at the first mistake.
Program read_listing(const SourceFile& source, Diagnostics& diagnostics);
/// Adds it and its aggregates to `types`. Gives nothing if the text is no signature.
std::optional<ir::SignatureId> read_signature(std::string_view text, ir::Module& types);

std::string write_listing(const Program& program);
std::string spelling_of(const Instruction& instruction, const Unit& unit);
std::string mnemonic_of(const Definition& definition);

}  // namespace tessera::pcode
