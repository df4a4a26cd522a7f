// Where a convention puts arguments and results.
#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>
#include <optional>
#include <span>

#include "codegen/registers.hpp"
#include "ir/module.hpp"

namespace tessera::codegen {

/// The `size` bytes at `offset` in a value, held by one register as a `type`. An integer piece that is larger
/// than its bytes holds them as a load of its whole size would.
struct Piece {
  ir::Type type;
  unsigned offset;
  unsigned size;
  Reg reg = Reg::none;
};

/// One argument or result, and then its place: in registers, on the stack, or starting in one and ending in
/// the other.
// NOLINTNEXTLINE(bugprone-exception-escape): a static_vector has room for any other of its type.
struct Placement {
  enum Role : std::uint8_t { fixed, variadic, result };

  Role role;
  /// `none` for an aggregate. An integer that the convention extends has its extended type.
  ir::Type type;
  const ir::Aggregate* aggregate;
  std::uint64_t size;
  std::uint64_t alignment;

  /// Then the caller makes a copy, and the members above describe its address.
  bool is_by_reference = false;
  boost::container::static_vector<Piece, 4> pieces{};
  /// Of the bytes that follow the last piece.
  std::optional<std::uint64_t> stack_offset{};
  std::uint64_t stack_alignment = 1;

  bool is_opaque() const { return aggregate != nullptr && aggregate->is_opaque; }
  std::uint64_t bytes_in_registers() const {
    return pieces.empty() ? 0 : pieces.back().offset + pieces.back().size;
  }
};

/// What is left to hand out, from left to right.
struct Cursor {
  ir::Type word;
  std::span<const Reg> integers{};
  std::span<const Reg> floats{};
  std::uint64_t stack_size = 0;
  /// Whether the function has a `...`. Some conventions then place its fixed arguments differently too.
  bool is_variadic = false;

  /// Turns the value into the address of a copy, which is still to be placed.
  void refer_to(Placement& value) const;
  /// Puts the piece in the next register of its kind. There must be one.
  void take_register(Placement& value, Piece piece);
  /// Puts as many words of the value in integer registers as there are left. Returns whether that was all.
  bool take_integers(Placement& value);
  /// Puts what is not in registers in whole words of the stack.
  void take_stack(Placement& value, std::uint64_t alignment);
  /// Leaves out one integer register if an odd number of them is left.
  void skip_to_pair() { integers = integers.subspan(integers.size() % 2); }
};

/// The places of a signature's parameters and results.
// NOLINTNEXTLINE(bugprone-exception-escape): a small_vector that is moved needs no memory.
struct Plan {
  boost::container::small_vector<Placement, 8> parameters{};
  boost::container::small_vector<Placement, 2> results{};
  /// Set if the results go to memory that the caller names. Several lie there like the members of a struct.
  std::optional<Placement> result_address{};
  Cursor rest;
};

}  // namespace tessera::codegen
