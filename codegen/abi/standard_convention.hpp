#pragma once

#include "codegen/abi/placement.hpp"
#include "codegen/calling_convention.hpp"

namespace tessera::codegen {

/// The registers of a convention.
struct Abi {
  Reg stack_pointer;
  std::vector<Reg> integer_arguments;
  std::vector<Reg> integer_results;
  std::vector<Reg> float_arguments{};
  std::vector<Reg> float_results{};
  RegMask preserved = 0;
  Reg static_link = Reg::none;
  /// Carries the address of a result in memory. Without it, that address is the first argument.
  Reg result_address = Reg::none;
  /// Whether that address comes back as the result.
  bool returns_result_address = false;
  /// Narrower integers are extended to this type; one that says nothing of its sign, by its sign.
  ir::Type extended_to = ir::Type::none;
  /// The room below the arguments on the stack, where a callee may keep those that came in registers.
  std::uint64_t home_size = 0;
};

/// The registers from `first` to `last`, in the order of the description.
std::vector<Reg> register_range(Reg first, Reg last);
RegMask mask_of_range(Reg first, Reg last);

/// Does all of a convention but choose the places. A `va_list` is a pointer that runs over the integer
/// registers, saved just below the arguments on the stack, and on over those; other conventions override
/// that.
class StandardConvention : public CallingConvention {
 public:
  StandardConvention(Forest& forest, Abi abi);

  RegMask preserved_registers() const override { return abi_.preserved; }
  void enter(const ir::Signature& signature, std::span<Tree> parameters) override;
  void leave(const ir::Signature& signature, std::span<const Tree> results) override;
  void call(const ir::Signature& signature, Tree callee, std::span<const Tree> arguments,
            std::span<Tree> results) override;
  bool tail_call(const ir::Signature& signature, Tree callee, std::span<const Tree> arguments) override;

  void start_variadic(Tree list) override;
  Tree next_variadic(Tree list, ir::Type type) override;
  void next_variadic(Tree list, ir::AggregateId aggregate, Tree destination) override;

 protected:
  /// Values that go to the machine's registers together, once all are computed.
  using Transfer = boost::container::small_vector<std::pair<Reg, Tree>, 16>;

  /// For a result the cursor has the result registers; one that needs more goes to memory.
  virtual void place(Placement& value, Cursor& cursor) const = 0;

  /// On entry to a variadic function, with what its fixed parameters left.
  virtual void save_variadic_registers(const Cursor& rest);
  /// Copies the next argument to `destination`. `value` is placed as if it were the first.
  virtual void fetch_variadic(Tree list, const Placement& value, Tree destination);
  virtual void before_variadic_call(const Plan&, Transfer&) {}
  virtual void send_piece(const Piece& piece, Tree value, Transfer& transfer);
  virtual Tree receive_piece(const Piece& piece) { return forest.reg(piece.reg, piece.type); }

  Tree load_at(ir::Type type, Tree address, std::int64_t offset) {
    return forest.load(type, forest.offset(address, offset));
  }
  void store_at(Tree address, std::int64_t offset, Tree value) {
    forest.store(forest.offset(address, offset), value);
  }
  Tree new_slot(std::uint64_t size, std::uint64_t alignment);
  /// An address among the arguments on the stack.
  Tree incoming(std::int64_t offset);
  /// Stores the registers side by side, as values of one type.
  void save_registers(std::span<const Reg> registers, ir::Type type, Tree address);
  /// `whole` is the held address of the value that the piece is a part of.
  void store_piece(const Piece& piece, const Placement& value, Tree whole, Tree bits);
  /// Copies an argument from the stack, and moves on the pointer to it that lies at `pointer`.
  void fetch_from_stack(Tree pointer, const Placement& value, Tree destination);

  Forest& forest;
  const Abi abi_;

 private:
  Placement describe(const ir::Passed& passed, Placement::Role role) const;
  Cursor argument_cursor() const;
  void place_next(const ir::Passed& passed, Placement::Role role, Cursor& cursor,
                  boost::container::small_vector_base<Placement>& placed) const;
  /// Calls `visit(position, offset)` for each scalar result in memory, and returns their size.
  template <class Visit>
  std::uint64_t for_each_result(const ir::Signature& signature, Visit visit) const;
  Plan make_plan(const ir::Signature& signature, bool with_parameters) const;
  void copy(Tree destination, Tree source, std::uint64_t size, std::uint64_t alignment);
  Tree aligned_down(Tree address, std::uint64_t alignment);
  std::int64_t padding_bits(const Piece& piece) const;

  Tree prepare(const ir::Passed& passed, const Placement& value, Tree given);
  void send_on_stack(const Placement& value, Tree prepared);
  void send_in_registers(const Placement& value, Tree prepared, Transfer& transfer);
  RegMask perform(const Transfer& transfer);
  Tree align_stack(const Plan& plan);

  Tree receive(const ir::Passed& passed, const Placement& value, Tree destination);
  Tree recast(ir::Type type, Tree value);
  Tree fetch(Tree list, const ir::Passed& passed, Tree destination);

  const ir::Module& module_;
  ir::Type word_;
  // Of the current function
  Tree result_address_ = Tree::none;
  std::int64_t first_variadic_ = 0;
};

}  // namespace tessera::codegen
