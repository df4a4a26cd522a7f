// An automaton as flat arrays of numbers. `label_with` in ir/matching.hpp shows how they are read.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "generator/states.hpp"

namespace tessera::generator {

/// The least value of a leaf that indexes its row directly.
inline constexpr std::int64_t least_small_value = -256;

struct TableLayout {
  using Row = std::vector<std::uint32_t>;

  struct Terminal {
    std::uint32_t rows = 0;
    std::uint32_t value_limit = 0;
  };

  /// An operator some of whose transitions depend on its tests or on its third operand.
  struct Undecided {
    OperatorGroup group;
    std::vector<std::uint64_t> outcomes;
    std::uint32_t third_views;  ///< Where `rows` has the third operand's view of each state.
  };

  unsigned state_count = 0;
  Row choices{};  ///< A production for each nonterminal, row after row.
  Row rows{};
  Row transitions{};
  Row outcomes{};
  std::vector<Terminal> terminals{};
  std::vector<Undecided> undecided{};
};

/// Nothing if the states do not close, or the tables would be too large.
std::optional<TableLayout> lay_out_tables(const mdesc::Grammar& grammar);

}  // namespace tessera::generator
