#include "codegen/symbols.hpp"

#include <algorithm>

namespace tessera::codegen {

Symbols::Symbols(ir::Module& module, bool for_shared_library)
    : module_(module), is_for_shared_library_(for_shared_library) {
  is_near_.reserve(module.symbols.size());
  for (const ir::Symbol& symbol : module.symbols) {
    is_near_.push_back(symbol.linkage == ir::Linkage::internal ||
                       (symbol.is_hidden && symbol.linkage == ir::Linkage::external) ||
                       (symbol.alias_of != ir::SymbolId::none && !for_shared_library));
  }
  if (for_shared_library) return;
  for (const ir::Function& function : module.functions) is_near_[index(function.symbol)] = true;
  for (const ir::Data& data : module.data) is_near_[index(data.symbol)] = true;
}

ir::SymbolId Symbols::routine(const std::string& name) {
  const auto [entry, is_new] = routines_.try_emplace(name);
  if (!is_new) return entry->second;

  const auto known = std::ranges::find(module_.symbols, name, &ir::Symbol::name);
  if (known != module_.symbols.end())
    return entry->second = static_cast<ir::SymbolId>(known - module_.symbols.begin());
  is_near_.resize(module_.symbols.size(), true);
  is_near_.push_back(false);
  return entry->second = module_.symbols.add({name, ir::SymbolKind::function, ir::Linkage::external});
}

ir::AggregateId Symbols::aggregate_of(ir::Type type) {
  const auto [entry, is_new] = aggregates_.try_emplace(type, module_.aggregates.next_id());
  if (is_new)
    module_.aggregates.add({module_.layout.size(type), module_.layout.alignment(type), {{0, type}}});
  return entry->second;
}

ir::Data& Symbols::new_constant_data(ir::Type element, std::size_t count) {
  return module_.data.emplace_back(ir::Data{.symbol = module_.symbols.add({}),
                                            .size = module_.layout.size(element) * count,
                                            .alignment = module_.layout.alignment(element),
                                            .is_constant = true});
}

ir::SymbolId Symbols::constant(ir::Type type, ir::Bits bits) {
  const auto [entry, is_new] = constants_.try_emplace({type, bits.low, bits.high});
  if (!is_new) return entry->second;

  ir::Data& data = new_constant_data(type, 1);
  data.bytes.resize(data.size);
  write_scalar(module_.layout, type, bits, data.bytes.data());
  return entry->second = data.symbol;
}

ir::SymbolId Symbols::address_table(std::span<const ir::SymbolId> entries) {
  const ir::Type pointer = module_.layout.pointer;
  ir::Data& data = new_constant_data(pointer, entries.size());
  for (const ir::SymbolId entry : entries)
    data.addresses.push_back({data.addresses.size() * byte_width(pointer), entry});
  return data.symbol;
}

}  // namespace tessera::codegen
