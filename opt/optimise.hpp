#pragma once

#include <functional>
#include <set>
#include <string>

#include "ir/module.hpp"
#include "ir/terminal.hpp"
#include "support/time_report.hpp"

namespace tessera::opt {

enum class Level : std::uint8_t {
  none,
  quick,  ///< -O1: no inlining but what is asked for or shrinks the code, and nothing on loops.
  small,  ///< -Os: all that does not make the code larger.
  full,   ///< -O2
  eager,  ///< -O3: more inlining.
};

struct Options {
  Level level = Level::full;
  /// Whether the machine computes the operator without a fallback.
  std::function<bool(ir::TypedOperator)> has_rule = [](ir::TypedOperator) { return false; };
  /// Whether it needs no instruction.
  std::function<bool(ir::TypedOperator)> is_free = [](ir::TypedOperator) { return false; };
  bool has_registers = true;
  bool prefers_zero_extension = false;
  bool allows_unaligned_access = false;
  /// Whether an imported `memcpy`, `sqrt` and the like are those of C.
  bool knows_c_library = true;
  /// Whether other objects can replace the module's exported symbols.
  bool for_shared_library = false;

  std::set<std::string, std::less<>> disabled_passes{};
  std::set<std::string, std::less<>> printed_passes{};
  /// Takes each function's IR after each of `printed_passes`.
  std::function<void(std::string_view)> print{};
  /// Checks the IR after each pass, and throws `InternalError` with the name of one that breaks it.
  bool verifies = false;
  TimeReport* time_report = nullptr;
};

/// Each once, in the order in which they first run.
std::vector<std::string_view> pass_names();

/// `module` passes `verify`.
void optimise(ir::Module& module, const Options& options);

}  // namespace tessera::opt
