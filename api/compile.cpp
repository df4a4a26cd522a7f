#include "api/compile.hpp"

#include <algorithm>

#include "codegen/back_end.hpp"
#include "targets/registry.hpp"

namespace tessera {

std::vector<const Target*> known_targets() {
  return targets::all();
}

const Target* find_target(std::string_view name) {
  for (const Target* target : known_targets()) {
    const ir::TargetInfo& info = target->info;
    if (info.name == name || info.triple == name || std::ranges::count(info.aliases, name) > 0) return target;
  }
  return nullptr;
}

void optimise(ir::Module& module, const Target& target, opt::Options options) {
  if (options.level == opt::Level::none) return;
  codegen::Coverage coverage(target);
  options.has_rule = [&](ir::TypedOperator op) { return coverage.covers(op); };
  options.is_free = [&](ir::TypedOperator op) { return coverage.is_free(op); };
  options.has_registers = target.class_of(target.info.layout.pointer).storage == codegen::Storage::registers;
  options.prefers_zero_extension = !coverage.is_free({ir::Op::sext, ir::Type::i64, ir::Type::i32});
  options.allows_unaligned_access = target.allows_unaligned_access;
  opt::optimise(module, options);
}

std::string compile(ir::Module module, const Target& target, const CompileOptions& options) {
  const auto writer = options.output == Output::object ? codegen::make_object_writer(target, module)
                                                       : codegen::make_assembly_writer(target, module);
  codegen::BackEnd(target, module,
                   {options.matcher, options.for_shared_library, options.time_report, options.observer,
                    options.runs_peephole, options.aligns_loops, options.checks_allocation})
      .write_module(*writer);
  const PhaseTimer timer(options.time_report, "emit");
  return writer->finish();
}

}  // namespace tessera
