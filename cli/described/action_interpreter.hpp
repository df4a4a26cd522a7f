#pragma once

#include <optional>
#include <vector>

#include "codegen/emit/encoder.hpp"
#include "codegen/emit/printer.hpp"
#include "mdesc/grammar.hpp"

namespace tessera::cli {

/// Does what a description's generated printer and encoder do, straight from the grammar.
class ActionInterpreter {
 public:
  explicit ActionInterpreter(const mdesc::Grammar& grammar);

  void run(codegen::Printer& out, codegen::Form form) const;
  void run(codegen::Encoder& out, codegen::Form form) const;

 private:
  const mdesc::Grammar& grammar_;
  /// By rule: the one that stands in for it when its register's value was spilled.
  std::vector<std::optional<unsigned>> spill_rules_;
};

}  // namespace tessera::cli
