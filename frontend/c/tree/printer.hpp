#pragma once

#include <string>

#include "frontend/c/tree/program.hpp"

namespace tessera::c {

/// Prints each function as an indented tree, one node a line, and then the static objects.
class TreePrinter : public FunctionSink {
 public:
  explicit TreePrinter(const Program& program) : program_(program) {}

  void take(const FunctionDefinition& definition) override;
  std::string finish();

 private:
  const Program& program_;
  std::string text_;
};

}  // namespace tessera::c
