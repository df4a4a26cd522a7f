// Variadic arguments stand side by side on the stack, and a `va_list` points at the next one. With the host's
// layout the list is the host's own, so that `vprintf` can read it.
#pragma once

#include "ir/interpreter/memory.hpp"

namespace tessera::ir::interpreter {

class VariadicArguments {
 public:
  explicit VariadicArguments(Memory& memory);

  // For the caller. The arguments start at the address that `begin_pushing` gives.
  Address begin_pushing();
  void push(Type type, Bits value);
  void push(const Aggregate& aggregate, Address source);

  // For the callee
  void start(Address list, Address first);
  Bits next(Address list, Type type);
  void next(Address list, const Aggregate& aggregate, Address destination);

 private:
  struct Cell {
    std::uint64_t size;
    std::uint64_t alignment;
  };

  Cell cell_for(std::uint64_t size, std::uint64_t alignment) const;
  Cell cell_for(Type type) const;
  Address push(Cell cell);
  Address take(Address list, Cell cell);
  bool is_from_library(Address list) const;

  Memory& memory_;
  bool uses_host_list_;
};

}  // namespace tessera::ir::interpreter
