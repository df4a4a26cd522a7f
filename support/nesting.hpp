#pragma once

#include <string>

#include "support/diagnostics.hpp"

namespace tessera {

/// Keeps a recursive parser from running out of stack.
class Nesting {
 public:
  static constexpr unsigned limit = 1000;

  explicit Nesting(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  /// Lives while the parser is one level deeper.
  class Level {
   public:
    using Owner = Nesting;

    Level(Nesting& owner, const auto& next_token) : owner_(owner) {
      if (++owner.depth_ <= limit) return;
      owner.diagnostics_.fatal(next_token.location,
                               "this is nested more than " + std::to_string(limit) + " deep");
    }
    Level(const Level&) = delete;
    ~Level() { --owner_.depth_; }

   private:
    Nesting& owner_;
  };

 private:
  Diagnostics& diagnostics_;
  unsigned depth_ = 0;
};

}  // namespace tessera
