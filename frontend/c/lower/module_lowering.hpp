#pragma once

#include <optional>
#include <unordered_map>

#include "frontend/c/lower/statements.hpp"
#include "support/time_report.hpp"

namespace tessera::c {

/// Builds the IR of a translation unit. A function is lowered as soon as it is read; an inline function and
/// data wait for the end, and are left out if nothing needs them.
class ModuleLowering : public FunctionSink {
 public:
  /// `files` is null unless the module should record positions.
  ModuleLowering(Program& program, Diagnostics& diagnostics, const SourceFiles* files,
                 TimeReport* time_report);

  void take(const FunctionDefinition& definition) override;
  /// Takes the contents of the program's globals.
  ir::Module finish();

 private:
  void emit(GlobalId id);
  void emit_alias(GlobalId id);
  void emit_data(GlobalId id);
  void list_function(GlobalId id, std::string_view role, std::string_view section, std::uint16_t priority);
  std::uint32_t alignment_of(const Global& object) const;

  Program& program_;
  TimeReport* time_report_;
  ir::Module module_;
  LoweringState state_;
  std::optional<Positions> positions_;
  StatementLowering functions_;
  std::unordered_map<GlobalId, FunctionDefinition> inline_functions_;
};

}  // namespace tessera::c
