// One test of a rule: a tree, the function around it, and the values to run that on.
//
// The function has no parameters. It reads and writes the *state*, a block of memory that the harness fills
// from a row before each run. The state starts with the result; the tree's loads and stores go to its *area*.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "ir/terminal.hpp"

namespace tessera::cli::target_test {

inline constexpr unsigned result_size = 16;
inline constexpr unsigned area_offset = result_size;
inline constexpr unsigned area_size = 64;

struct Term {
  ir::TypedOperator typed;
  /// A constant; the number of an input (`reg`); or the offset in the area of an address leaf.
  std::int64_t value = 0;
  std::vector<Term> kids{};

  bool is(ir::Op op) const { return typed.op == op; }
  bool is_address_leaf() const { return is(ir::Op::symbol) || is(ir::Op::slot) || is(ir::Op::import_symbol); }
  bool accesses_memory() const { return is(ir::Op::load) || is(ir::Op::store) || is(ir::Op::compare_swap); }
  /// Whether its first operand is the address of code.
  bool leads_to_code() const { return is(ir::Op::call) || is(ir::Op::jump_indirect); }
  ir::Type type() const { return typed.result(); }
};

/// Operands before their users.
template <class Tree, class Visit>
void for_each_term(Tree& term, const Visit& visit) {
  for (Tree& kid : term.kids) for_each_term(kid, visit);
  visit(term);
}

/// A value in the state.
struct Field {
  ir::Type type;
  unsigned offset = 0;
};

/// A value that the tree finds in a register.
struct Variable {
  ir::Type type;
  /// If it is wider than `type`, the register's upper bits are stale.
  Field home{};
  /// The function adds this many times the area's address, which no row can know.
  std::int64_t area_factor = 0;
  bool stays_live = false;
};

enum class Pressure {
  none,
  crowded,  ///< Every other register holds a value that is needed afterwards.
  spilled,  ///< The same, and the inputs give way first.
};

struct Case {
  Term tree;
  /// The rule that it was made for, if any.
  std::optional<unsigned> rule{};
  /// The registers are allocated in the order that the seed gives, turned by `rotation`.
  std::uint64_t order_seed = 0;
  unsigned rotation = 0;
  Pressure pressure = Pressure::none;

  /// The kind of address leaf that names the area.
  ir::Op area = ir::Op::symbol;
  bool has_area = false;
  unsigned frame_padding = 0;
  /// The stores that keep a branch from its label.
  std::vector<ir::Type> code_padding{};
  bool branches_backward = false;
  /// How a narrow result is widened, if it is, to show the upper bits that other rules may rely on.
  std::optional<ir::Op> widening{};

  std::vector<Variable> inputs{};
  std::vector<Field> bystanders{};
  /// What the tree loads and stores.
  std::vector<Field> cells{};
  unsigned state_size = result_size;
  bool gives_address = false;
  std::vector<std::string> rows{};
};

/// Code did not compile, assemble, link or run to its end.
struct Trouble : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace tessera::cli::target_test
