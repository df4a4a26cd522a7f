#pragma once

#include "cli/explain/subjects.hpp"
#include "generator/analysis/labeller.hpp"

namespace tessera::cli {

/// One use of a production.
struct Tile {
  generator::Goal goal;
  const mdesc::Production* production;
  unsigned depth;
  /// The position of the tile whose instruction it is a part of; its own if it starts one.
  std::size_t instruction;
  /// Those that its operators lie on. A chain rule has none.
  std::vector<std::uint32_t> nodes;
};

/// A subject with its labels and its cheapest cover.
class Cover {
 public:
  Cover(const Subject& subject, const DescribedTarget& described);

  const Subject& subject;
  const DescribedTarget& described;
  const mdesc::Grammar& grammar;
  generator::Labeller labeller;
  /// Each stands before those of its operands. Empty if the tree has no cover.
  std::vector<Tile> tiles;

  /// Such as "gpr=2 addr=0".
  std::string costs_at(std::uint32_t node) const;
  /// Such as "#3 (add.i32)".
  std::string name_of(std::uint32_t node) const;
  std::string place_of(const mdesc::Production& production) const {
    return described.place_of(grammar.rule_of(production));
  }

 private:
  void add_tiles(generator::Goal goal, unsigned depth, std::size_t instruction);
};

}  // namespace tessera::cli
