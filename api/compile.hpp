#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "codegen/observer.hpp"
#include "codegen/target.hpp"
#include "ir/module.hpp"
#include "opt/optimise.hpp"
#include "support/time_report.hpp"

namespace tessera {

using codegen::MatcherKind;
using codegen::Target;

/// The targets that Tessera was built with. The first is the default.
std::vector<const Target*> known_targets();
/// By name, alias or triple; null if there is none.
const Target* find_target(std::string_view name);

/// Fills in what the optimiser needs to know of the target.
void optimise(ir::Module& module, const Target& target, opt::Options options);

enum class Output { object, assembly };

struct CompileOptions {
  Output output = Output::object;
  MatcherKind matcher = MatcherKind::tables;
  /// Whether the code may go into a shared library, where other objects can replace its exported symbols.
  bool for_shared_library = false;
  TimeReport* time_report = nullptr;
  codegen::Observer* observer = nullptr;
  /// These two are for functions that the optimiser has seen.
  bool runs_peephole = true;
  bool aligns_loops = true;
  bool checks_allocation = false;
};

/// The contents of an ELF object or of an assembly file. `module` passes `verify`. Throws `InputError` if it
/// was built for another layout or needs what the target lacks.
std::string compile(ir::Module module, const Target& target, const CompileOptions& options);

}  // namespace tessera
