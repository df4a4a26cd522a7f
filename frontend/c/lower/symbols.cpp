#include "frontend/c/lower/symbols.hpp"

namespace tessera::c {
namespace {

ir::SymbolKind symbol_kind(GlobalKind kind) {
  if (kind == GlobalKind::function) return ir::SymbolKind::function;
  return kind == GlobalKind::label ? ir::SymbolKind::label : ir::SymbolKind::data;
}

ir::Inlining inlining_of(const Inlining& inlining) {
  if (inlining.is_forbidden) return ir::Inlining::never;
  return inlining.is_forced    ? ir::Inlining::always
         : inlining.is_welcome ? ir::Inlining::welcome
                               : ir::Inlining::automatic;
}

}  // namespace

ir::SymbolId Symbols::create(GlobalId id) {
  const Global& global = program_.globals[id];
  by_global_.resize(program_.globals.size(), ir::SymbolId::none);
  by_name_.resize(program_.names.size(), ir::SymbolId::none);
  used_.push_back(id);

  ir::Symbol symbol{.name = {}, .kind = symbol_kind(global.kind), .is_thread_local = global.is_thread_local};
  if (global.linkage != Linkage::none) {
    if (by_name_[global.symbol] != ir::SymbolId::none) return by_global_[id] = by_name_[global.symbol];
    by_name_[global.symbol] = module_.symbols.next_id();
    symbol.name = program_.names.text(global.symbol);
    symbol.linkage = ir::Linkage::external;
  } else if (global.name != no_name && global.kind != GlobalKind::label) {
    symbol.name =
        std::string(program_.names.text(global.name)) + "." + std::to_string(module_.symbols.size());
  }
  definers_.push_back(GlobalId::none);
  return by_global_[id] = module_.symbols.add(std::move(symbol));
}

ir::SymbolId Symbols::define(GlobalId id) {
  const ir::SymbolId symbol = of(id);
  if (std::exchange(definers_[symbol], id) != GlobalId::none) {
    diagnostics_.fatal(program_.globals[id].location,
                       "symbol '" + module_.symbols[symbol].name + "' is already defined");
  }
  module_.symbols[symbol].kind = symbol_kind(program_.globals[id].kind);
  return symbol;
}

void Symbols::finish() {
  IdVector<ir::SymbolId, std::uint8_t> is_named_directly(module_.symbols.size());
  for (const GlobalId id : used_) {
    if (!program_.globals[id].is_weak_reference) is_named_directly[by_global_[id]] = 1;
  }
  for (const GlobalId id : used_) {
    const Global& global = program_.globals[id];
    ir::Symbol& symbol = module_.symbols[by_global_[id]];
    if (global.is_weak_reference && is_named_directly[by_global_[id]] != 0) continue;
    const bool is_definition = definers_[by_global_[id]] == id;
    if (is_definition && global.linking.section != no_name)
      symbol.section = program_.names.text(global.linking.section);
    if (is_definition && global.kind == GlobalKind::function)
      symbol.code_alignment = std::max(global.requested_alignment, 1U);
    symbol.returns_twice |= global.returns_twice;
    symbol.never_returns |= global.never_returns;
    symbol.is_kept |= global.is_kept;
    symbol.inlining = std::max(symbol.inlining, inlining_of(global.inlining));
    if (program_.globals[definers_[by_global_[id]]].linkage == Linkage::internal) {
      symbol.linkage = ir::Linkage::internal;
    } else if (global.linkage != Linkage::none) {
      symbol.is_hidden |= global.linking.is_hidden.value_or(is_definition && program_.hides_definitions);
      if (global.is_weak) symbol.linkage = ir::Linkage::weak;
    }
  }
}

}  // namespace tessera::c
