// The trees to explain, with the instructions that the real back end makes of them.
#pragma once

#include <optional>

#include "cli/described/described_target.hpp"
#include "cli/explain/typed_tree.hpp"

namespace tessera::cli {

struct Subject {
  std::string title;
  generator::Nodes nodes;               ///< Its own, with the root last.
  std::vector<std::string> node_texts;  ///< By node.
  unsigned goal = 0;
  std::vector<std::string> instructions{};

  std::uint32_t root() const { return nodes.size() - 1; }
};

struct Subjects {
  std::vector<Subject> trees;
  /// Why there are no instructions, if the back end gave up.
  std::optional<std::string> failure;
};

/// Those of the named function, or of all. Throws `InputError` if there is none of that name.
Subjects subjects_of(ir::Module module, const std::optional<std::string>& function,
                     const DescribedTarget& described);
Subjects subjects_of(const TypedTree& tree, const DescribedTarget& described);

}  // namespace tessera::cli
