// Says where Tessera was when it met a fault of its own.
#pragma once

#include "support/time_report.hpp"

namespace tessera::cli {

/// The one that this program's compilations report to.
TimeReport& progress();

/// While it lasts, a crash prints the function and the pass, and exits with status 70.
void catch_crashes(const char* program);
/// For when a user's program runs in this process.
void leave_crashes();

/// As in "function 'f', pass 'values': ". It is empty outside a compilation.
std::string place_of_fault();

}  // namespace tessera::cli
