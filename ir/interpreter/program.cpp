#include "ir/interpreter/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace tessera::ir::interpreter {
namespace {

std::uint64_t saturating_add(std::uint64_t a, std::uint64_t b) {
  return a + std::min(b, UINT64_MAX - a);
}

/// Enough for the data, and for one byte a symbol, which gives code an address where the host gives it none.
std::uint64_t data_size(const std::vector<Module>& modules) {
  std::uint64_t size = 0;
  for (const Module& module : modules) {
    if (module.layout != modules.front().layout) throw InputError("the modules have different layouts");
    size = saturating_add(size, module.symbols.size());
    for (const Data& data : module.data) {
      size = saturating_add(size, saturating_add(data.size, data.alignment));
    }
  }
  return size;
}

}  // namespace

Address LoadedModule::address_of(SymbolId symbol) const {
  if (addresses[symbol]) return *addresses[symbol];
  throw RuntimeFault(fmt::format("undefined reference to '{}'{}", module.symbols[symbol].name,
                                 matches_host(module.layout) ? "" : " (libraries need the host's layout)"));
}

Program::Program(std::vector<Module> modules, const Libraries& libraries, Entrance entrance)
    : memory_(modules.at(0).layout, data_size(modules)), host_(libraries), entrance_(std::move(entrance)) {
  for (Module& module : modules) load(modules_.emplace_back(LoadedModule{std::move(module)}));
  for (LoadedModule& loaded : modules_) resolve(loaded);
  for (const PlacedData& placed : placed_data_) initialise(placed);
}

void Program::load(LoadedModule& loaded) {
  loaded.addresses.resize(loaded.module.symbols.size());
  for (const Data& data : loaded.module.data) {
    const Address address = memory_.push(data.size, data.alignment);
    placed_data_.push_back({&loaded, &data, address});
    define(loaded, data.symbol, address);
  }
  for (const Function& code : loaded.module.functions) load(loaded, code);
  for (std::uint32_t id = 0; id < loaded.addresses.size(); ++id) {
    const SymbolId target = loaded.module.symbols[SymbolId{id}].alias_of;
    if (target != SymbolId::none) define(loaded, SymbolId{id}, loaded.address_of(target));
  }
}

void Program::load(LoadedModule& loaded, const Function& code) {
  LoadedFunction& function = functions_.emplace_back(LoadedFunction{loaded, code});
  for (const Slot& slot : code.slots) {
    function.slot_offsets.push_back(align_up(function.frame_size, slot.alignment));
    function.frame_size = saturating_add(function.slot_offsets.back(), slot.size);
    function.frame_alignment = std::max<std::uint64_t>(function.frame_alignment, slot.alignment);
  }

  const auto enter = [this, &function](std::span<const Bits> arguments, Address destination) {
    return entrance_(function, arguments, destination);
  };
  const Address address =
      memory_.is_host() ? host_.make_callback(loaded.module, code.signature, enter) : memory_.push(1, 1);
  if (loaded.module.symbols[code.symbol].code_alignment > 1)
    throw InputError(fmt::format("the interpreter cannot align function '{}'", function.name()));
  code_.emplace(address, &function);
  define(loaded, code.symbol, address);

  for (const BlockId block : code.order) {
    if (code.blocks[block].symbol == SymbolId::none) continue;
    const Address label = memory_.push(1, 1);
    code_.emplace(label, LoadedLabel{&function, block});
    define(loaded, code.blocks[block].symbol, label);
  }
}

void Program::define(LoadedModule& loaded, SymbolId id, Address address) {
  const Symbol& symbol = loaded.module.symbols[id];
  loaded.addresses[id] = address;
  if (symbol.linkage == Linkage::internal) return;
  const Export offered{address, symbol.linkage == Linkage::weak};
  const auto [entry, is_new] = exports_.emplace(symbol.name, offered);
  if (is_new || offered.is_weak) return;
  if (!entry->second.is_weak) throw InputError(fmt::format("'{}' is defined more than once", symbol.name));
  entry->second = offered;
}

void Program::resolve(LoadedModule& loaded) {
  for (std::uint32_t id = 0; id < loaded.addresses.size(); ++id) {
    const Symbol& symbol = loaded.module.symbols[SymbolId{id}];
    if (symbol.linkage != Linkage::internal) loaded.addresses[SymbolId{id}] = import(symbol);
  }
}

std::optional<Address> Program::import(const Symbol& symbol) {
  if (const auto known = exports_.find(symbol.name); known != exports_.end()) return known->second.address;

  Address address = memory_.is_host() ? host_.find(symbol.name) : 0;
  for (const auto& [name, intrinsic] : intrinsics) {
    if (name != symbol.name) continue;
    if (address == 0) address = memory_.push(1, 1);
    code_.emplace(address, intrinsic);
    exports_.emplace(name, Export{address, true});
  }
  return address != 0 || symbol.linkage == Linkage::weak ? std::optional(address) : std::nullopt;
}

void Program::initialise(const PlacedData& placed) {
  const Data& data = *placed.data;
  std::copy(data.bytes.begin(), data.bytes.end(), memory_.bytes(placed.address, data.bytes.size()));
  for (const DataAddress& pointer : data.addresses) {
    const Address target = placed.owner->address_of(pointer.symbol) + pointer.addend;
    memory_.store(memory_.layout().pointer, placed.address + pointer.offset, memory_.from_address(target));
  }
}

std::vector<Address> Program::table(std::string_view section) {
  // The number after a dot is a priority, and what has none comes last.
  std::multimap<std::uint64_t, const PlacedData*> by_priority;
  for (const PlacedData& placed : placed_data_) {
    const std::string& name = placed.owner->module.symbols[placed.data->symbol].section;
    if (name.substr(0, name.find('.', 1)) != section) continue;
    by_priority.emplace(name == section ? UINT64_MAX : std::strtoull(&name[section.size() + 1], nullptr, 10),
                        &placed);
  }
  std::vector<Address> entries;
  for (const auto& [priority, placed] : by_priority) {
    for (const DataAddress& entry : placed->data->addresses)
      entries.push_back(
          memory_.to_address(memory_.load(memory_.layout().pointer, placed->address + entry.offset)));
  }
  return entries;
}

const Code* Program::code_at(Address address) const {
  const auto code = code_.find(address);
  return code == code_.end() ? nullptr : &code->second;
}

const LoadedFunction& Program::function(std::string_view name) const {
  const auto exported = exports_.find(name);
  const Code* const code = exported == exports_.end() ? nullptr : code_at(exported->second.address);
  if (const auto* function = std::get_if<const LoadedFunction*>(code)) return **function;
  for (const LoadedFunction& function : functions_) {
    if (function.name() == name) return function;
  }
  throw InputError(fmt::format("the program has no function '{}'", name));
}

}  // namespace tessera::ir::interpreter
