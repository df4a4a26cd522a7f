#include "ir/interpreter/variadic.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstddef>
#include <cstring>

#include "ir/interpreter/interpreter.hpp"

namespace tessera::ir::interpreter {
namespace {

Bits next_from_library(std::va_list& list, Type type) {
  if (is_integer(type)) return integer_bits(type, va_arg(list, std::uint64_t));
  return float_bits(type, type == Type::f80 ? va_arg(list, long double) : va_arg(list, double));
}

}  // namespace

VariadicArguments::VariadicArguments(Memory& memory)
    : memory_(memory),
      uses_host_list_(memory.is_host() && memory.layout().va_list_size == sizeof(HostList)) {}

VariadicArguments::Cell VariadicArguments::cell_for(std::uint64_t size, std::uint64_t alignment) const {
  const std::uint64_t word = byte_width(memory_.layout().pointer);
  return {align_up(size, word), std::max(alignment, word)};
}

VariadicArguments::Cell VariadicArguments::cell_for(Type type) const {
  return cell_for(memory_.layout().size(type), memory_.layout().alignment(type));
}

Address VariadicArguments::push(Cell cell) {
  return memory_.push(cell.size, cell.alignment);
}

Address VariadicArguments::begin_pushing() {
  return push(cell_for(0, 1));
}

void VariadicArguments::push(Type type, Bits value) {
  // A whole word, for a reader that takes a narrow integer for a wider one.
  const Type pointer = memory_.layout().pointer;
  const bool is_widened = memory_.is_host() && is_integer(type);
  memory_.store(is_widened ? pointer : type, push(cell_for(type)), value);
}

void VariadicArguments::push(const Aggregate& aggregate, Address source) {
  memory_.copy(push(cell_for(aggregate.size, aggregate.alignment)), source, aggregate.size);
}

void VariadicArguments::start(Address list, Address first) {
  if (!uses_host_list_) return memory_.store(memory_.layout().pointer, list, memory_.from_address(first));
  const HostList host_list{.stack = first};
  std::memcpy(memory_.bytes(list, sizeof host_list), &host_list, sizeof host_list);
}

Address VariadicArguments::take(Address list, Cell cell) {
  const Type pointer = memory_.layout().pointer;
  const Address cursor = list + (uses_host_list_ ? offsetof(HostList, stack) : 0);
  const Address argument = align_up(memory_.to_address(memory_.load(pointer, cursor)), cell.alignment);
  memory_.store(pointer, cursor, memory_.from_address(argument + cell.size));
  return argument;
}

bool VariadicArguments::is_from_library(Address list) const {
  return uses_host_list_ &&
         memory_.load(memory_.layout().pointer, list + offsetof(HostList, saved_registers)).low != 0;
}

Bits VariadicArguments::next(Address list, Type type) {
  if (is_from_library(list)) return next_from_library(*reinterpret_cast<std::va_list*>(list), type);
  return memory_.load(type, take(list, cell_for(type)));
}

void VariadicArguments::next(Address list, const Aggregate& aggregate, Address destination) {
  if (is_from_library(list)) throw RuntimeFault("an aggregate cannot be read from a library's va_list");
  memory_.copy(destination, take(list, cell_for(aggregate.size, aggregate.alignment)), aggregate.size);
}

}  // namespace tessera::ir::interpreter
