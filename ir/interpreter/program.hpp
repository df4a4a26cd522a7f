#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <unordered_map>
#include <variant>

#include "ir/host/host.hpp"
#include "ir/interpreter/interpreter.hpp"
#include "ir/interpreter/memory.hpp"

namespace tessera::ir::interpreter {

struct LoadedModule {
  Module module;
  IdVector<SymbolId, std::optional<Address>> addresses{};  ///< Empty for a symbol that nothing defines.

  /// Throws `RuntimeFault` if nothing defines the symbol.
  Address address_of(SymbolId symbol) const;
};

struct LoadedFunction {
  const LoadedModule& owner;
  const Function& code;
  IdVector<SlotId, std::uint64_t> slot_offsets{};
  std::uint64_t frame_size = 0;
  std::uint64_t frame_alignment = 1;

  const Module& module() const { return owner.module; }
  const Signature& signature() const { return module().signatures[code.signature]; }
  const std::string& name() const { return module().symbols[code.symbol].name; }
};

struct LoadedLabel {
  const LoadedFunction* function;
  BlockId block;
};

/// What the address of some code leads to.
using Code = std::variant<const LoadedFunction*, LoadedLabel, Intrinsic>;

/// Modules that are linked with each other and with the host's libraries, and laid out in memory.
class Program {
 public:
  /// How a library's call enters an interpreted function. The rest is as for `Host::Handler`.
  using Entrance = std::function<Bits(const LoadedFunction&, std::span<const Bits>, Address)>;

  Program(std::vector<Module> modules, const Libraries& libraries, Entrance entrance);

  Memory& memory() { return memory_; }
  Host& host() { return host_; }

  /// Null for a library's function, and for what is no code.
  const Code* code_at(Address address) const;
  /// An exported function, or else an internal one. Throws `InputError` if there is none.
  const LoadedFunction& function(std::string_view name) const;
  /// The addresses that the data in a section such as `.init_array` holds, in the order that a linker gives.
  std::vector<Address> table(std::string_view section);

 private:
  struct Export {
    Address address;
    bool is_weak;
  };

  struct PlacedData {
    const LoadedModule* owner;
    const Data* data;
    Address address;
  };

  void load(LoadedModule& loaded);
  void load(LoadedModule& loaded, const Function& code);
  void define(LoadedModule& loaded, SymbolId id, Address address);
  void resolve(LoadedModule& loaded);
  std::optional<Address> import(const Symbol& symbol);
  void initialise(const PlacedData& placed);

  Memory memory_;
  Host host_;
  Entrance entrance_;
  std::deque<LoadedModule> modules_;
  std::deque<LoadedFunction> functions_;
  std::unordered_map<std::string_view, Export> exports_;
  std::unordered_map<Address, Code> code_;
  std::vector<PlacedData> placed_data_;
};

}  // namespace tessera::ir::interpreter
