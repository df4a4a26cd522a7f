#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/module.hpp"
#include "ir/target_info.hpp"
#include "support/time_report.hpp"

namespace tessera {

/// The targets that Tessera was built with. The first is the default.
std::vector<const ir::TargetInfo*> known_targets();
/// By name, alias or triple; null if there is none.
const ir::TargetInfo* find_target(std::string_view name);

enum class Output { object, assembly };
enum class Matcher { tables, dp };

struct CompileOptions {
  Output output = Output::object;
  Matcher matcher = Matcher::tables;
  /// Whether the code may go into a shared library, where other objects can replace its exported symbols.
  bool for_shared_library = false;
  TimeReport* time_report = nullptr;
};

/// The contents of an ELF object or of an assembly file. `target` is one of `known_targets()`, and `module`
/// passes `verify`. Throws `InputError` if the module was built for another layout or needs what the target
/// lacks.
std::string compile(ir::Module module, const ir::TargetInfo& target, const CompileOptions& options);

}  // namespace tessera
