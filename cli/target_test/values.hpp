// The numbers that tests are made of.
#pragma once

#include <random>
#include <span>
#include <vector>

#include "ir/evaluate.hpp"
#include "mdesc/grammar.hpp"

namespace tessera::cli::target_test {

/// Gives the same numbers with every standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  std::size_t below(std::size_t limit) { return bits() % limit; }
  bool one_in(unsigned count) { return below(count) == 0; }

  template <class Items>
  auto pick(const Items& items) {
    return items[below(items.size())];
  }

  template <class Item>
  void shuffle(std::vector<Item>& items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::mt19937_64 engine_;
};

/// An edge of the type, a random value, or a relative of one of the values that it will meet.
ir::Bits input_value(ir::Type type, std::span<const ir::Bits> others, Random& random);
/// A value that is unlikely to turn up by mistake.
ir::Bits distinct_value(ir::Type type, Random& random);

/// Chooses the constants that a description is most likely to be wrong about.
class Constants {
 public:
  explicit Constants(const mdesc::Grammar& grammar);

  /// Those that the leaf accepts: at the edges of its guard, of the description's fields, and of the type.
  std::vector<std::int64_t> for_leaf(const mdesc::Pattern& leaf, ir::Type type, Random& random) const;

 private:
  void scan(const mdesc::Expression& expression);

  const mdesc::Grammar& grammar_;
  std::vector<std::int64_t> field_edges_{-1, 0, 1, 2};
  std::vector<std::int64_t> candidates_;
};

}  // namespace tessera::cli::target_test
