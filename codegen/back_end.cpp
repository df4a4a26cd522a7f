#include "codegen/back_end.hpp"

#include <fmt/core.h>

#include "codegen/lower/expansion.hpp"
#include "support/errors.hpp"

namespace tessera::codegen {

BackEnd::BackEnd(const Target& target, ir::Module& module, const BackEndOptions& options)
    : target_(target),
      module_(module),
      time_report_(options.time_report),
      observer_(options.observer),
      runs_peephole_(options.runs_peephole),
      aligns_loops_(options.aligns_loops),
      checks_allocation_(options.checks_allocation || std::getenv("TESSERA_CHECK_ALLOCATION") != nullptr),
      symbols_(module, options.for_shared_library),
      selector_(target, function_, options.matcher, options.observer) {
  if (module.layout != target.info.layout) {
    throw InputError(fmt::format("the module's data layout is not that of target '{}'", target.info.name));
  }
}

void BackEnd::write_module(Writer& writer) {
  for (ir::Function& function : module_.functions) {
    const auto located = [&](const std::exception& error) {
      return fmt::format("in function '{}': {}", module_.symbols[function.symbol].name, error.what());
    };
    if (time_report_ != nullptr) time_report_->set_function(module_.symbols[function.symbol].name);
    try {
      compile(function, writer);
    } catch (const InputError& error) {
      throw InputError(located(error));
    } catch (const InternalError& error) {
      if (time_report_ != nullptr) throw;
      throw InternalError(located(error));
    }
    function = {};
  }
  if (time_report_ != nullptr) time_report_->set_function({});
  const PhaseTimer timer(time_report_, "emit");
  for (const ir::Data& data : module_.data) writer.add(data);
}

void BackEnd::compile(ir::Function& function, Writer& writer) {
  const auto step = [this](std::string_view phase, auto run) {
    const PhaseTimer timer(time_report_, phase);
    run();
  };
  step("cut trees", [&] { lower(function); });
  if (observer_ != nullptr) observer_->on_trees(forest_);
  step("label", [&] { selector_.label(forest_); });
  step("reduce", [&] { selector_.reduce(forest_); });
  step("allocate", [&] { allocate_registers(); });
  step("frame", [&] { frame_builder_.run(); });
  if (observer_ != nullptr) observer_->on_finished(function_);
  if (runs_peephole_ && function_.is_optimised()) {
    const auto is_volatile = [](const ir::Node& node) { return node.access.is_volatile; };
    step("peephole", [&] { peephole_.run(std::ranges::any_of(function.nodes, is_volatile), aligns_loops_); });
  }
  step("emit", [&] { writer.add(function_); });
}

const Forest& BackEnd::lower(ir::Function& function) {
  function_.reset(function.symbol);
  forest_.clear();
  expand_uncovered(function, target_, coverage_, symbols_);
  lowering_.lower(function);
  return forest_;
}

void BackEnd::allocate_registers() {
  forest_.clear();
  if (function_.registers.empty()) return;
  function_.frame.reserved_registers = frame_->reserved_registers(function_.frame);
  lifetimes_.analyse(target_, function_, preserved_);
  std::optional<AllocationChecker> checker;
  if (checks_allocation_) checker.emplace(function_);
  global_allocator_.run();
  local_allocator_.run(checker ? &*checker : nullptr);
  function_.frame.saved_registers = function_.has_landing ? preserved_ : lifetimes_.written & preserved_;
  if (checker) checker->check(function_, preserved_);
}

}  // namespace tessera::codegen
