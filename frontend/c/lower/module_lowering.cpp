#include "frontend/c/lower/module_lowering.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tessera::c {
namespace {

constexpr std::string_view phase = "lower to IR";

bool is_defined_here(const Global& global) {
  return (global.is_defined && !global.is_inline_only()) || global.alias_of != GlobalId::none;
}

}  // namespace

ModuleLowering::ModuleLowering(Program& program, Diagnostics& diagnostics, const SourceFiles* files,
                               TimeReport* time_report)
    : program_(program),
      time_report_(time_report),
      module_{program.types.layout()},
      state_{program, module_, diagnostics},
      functions_(state_, files ? &positions_.emplace(*files, module_) : nullptr) {}

void ModuleLowering::take(const FunctionDefinition& definition) {
  if (definition.is_inline) {
    inline_functions_[definition.global] = definition;
    return;
  }
  const PhaseTimer timer(time_report_, phase);
  inline_functions_.erase(definition.global);
  functions_.lower_function(definition);
}

ir::Module ModuleLowering::finish() {
  const PhaseTimer timer(time_report_, phase);
  for (std::size_t number = 0; number < program_.globals.size(); ++number) {
    const auto id = static_cast<GlobalId>(number);
    const Global& global = program_.globals[id];
    const bool is_wanted = global.linkage == Linkage::external || global.is_kept;
    if (is_wanted && is_defined_here(global)) state_.symbols.of(id);
  }
  // Each may add to the list.
  for (std::size_t done = 0; done != state_.symbols.used().size();) emit(state_.symbols.used()[done++]);
  state_.symbols.finish();
  for (std::size_t number = 0; number < program_.globals.size(); ++number) {
    const auto id = static_cast<GlobalId>(number);
    const Linking& linking = program_.globals[id].linking;
    if (linking.constructor) list_function(id, "constructor", ".init_array", *linking.constructor);
    if (linking.destructor) list_function(id, "destructor", ".fini_array", *linking.destructor);
  }
  return std::move(module_);
}

void ModuleLowering::emit(GlobalId id) {
  const Global& global = program_.globals[id];
  if (global.linking.alias != no_name) return emit_alias(id);
  if (!global.is_defined || global.kind == GlobalKind::label || global.is_inline_only()) return;
  if (global.kind != GlobalKind::function) return emit_data(id);
  const auto waiting = inline_functions_.find(id);
  if (waiting == inline_functions_.end()) return;
  const FunctionDefinition& function = waiting->second;
  if (function.assembly != Location::none) state_.diagnostics.fatal(function.assembly, assembly_refusal);
  functions_.lower_function(function);
}

void ModuleLowering::emit_alias(GlobalId id) {
  const Global& alias = program_.globals[id];
  if (alias.alias_of == GlobalId::none) return;
  const ir::SymbolId target = state_.symbols.of(alias.alias_of);
  if (!alias.is_weak_reference) module_.symbols[state_.symbols.define(id)].alias_of = target;
}

/// Puts its address in a table that the C library runs through.
void ModuleLowering::list_function(GlobalId id, std::string_view role, std::string_view section,
                                   std::uint16_t priority) {
  const Global& global = program_.globals[id];
  if (!is_defined_here(global) || global.linkage == Linkage::none) return;
  const ir::SymbolId function = state_.symbols.of(id);
  const ir::SymbolId entry = module_.symbols.add(
      {.name = fmt::format("{}.{}", module_.symbols[function].name, role),
       .is_kept = true,
       .section = priority == Linking::last_priority ? std::string(section)
                                                     : fmt::format("{}.{:05}", section, priority)});
  const unsigned size = byte_width(module_.layout.pointer);
  module_.data.push_back({.symbol = entry, .size = size, .alignment = size, .addresses = {{0, function}}});
}

/// Some ABIs let other units assume that a large array has the greatest alignment.
std::uint32_t ModuleLowering::alignment_of(const Global& object) const {
  const TypeTable& types = program_.types;
  const bool is_large_array =
      types[object.type].is_array() && types[object.type].size >= types.greatest_alignment();
  const bool is_raised = is_large_array && object.linkage == Linkage::external;
  return std::max(
      {types.alignment(object.type), object.requested_alignment, is_raised ? types.greatest_alignment() : 1});
}

void ModuleLowering::emit_data(GlobalId id) {
  Global& object = program_.globals[id];
  ir::Data data{.symbol = state_.symbols.define(id),
                .size = std::max(program_.types[object.type].size, object.initialized_size),
                .alignment = alignment_of(object),
                .is_constant = object.is_read_only(),
                .bytes = object.image.take_bytes()};
  data.addresses.reserve(object.image.addresses().size());
  for (const Image::Address& address : object.image.addresses()) {
    data.addresses.push_back(
        {address.offset, state_.symbols.of(address.target.global), address.target.addend});
  }
  module_.data.push_back(std::move(data));
}

}  // namespace tessera::c
