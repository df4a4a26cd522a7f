#pragma once

#include <algorithm>

#include "frontend/c/sema/analyser.hpp"

namespace tessera::c {

/// Holds the depth of the parser, and the height of the trees that it builds, to `nesting_limit`. Chains of
/// binary operators and of `else if` do not count: every phase walks them in a loop.
class Nesting {
 public:
  /// One level, for as long as it lives.
  class Level {
   public:
    using Owner = Nesting;

    Level(Nesting& nesting, const Token& next) : nesting_(nesting), outer_peak_(nesting.peak_) {
      nesting.peak_ = nesting.depth_;
      nesting.wrap(next);
      ++nesting.depth_;
    }
    Level(const Level&) = delete;
    ~Level() {
      --nesting_.depth_;
      nesting_.peak_ = std::max(nesting_.peak_, outer_peak_);
    }

   private:
    Nesting& nesting_;
    unsigned outer_peak_;
  };

  explicit Nesting(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  /// Puts all that the current level has read one level down, as a postfix operator does.
  void wrap(const Token& token) {
    if (++peak_ > nesting_limit) refuse(token);
  }

 private:
  [[gnu::cold, gnu::noinline]] void refuse(const Token& token) {
    diagnostics_.fatal(token.location,
                       "the code nests more than " + std::to_string(nesting_limit) + " levels deep");
  }

  Diagnostics& diagnostics_;
  unsigned depth_ = 0;
  unsigned peak_ = 0;  ///< The greatest depth within the current level.
};

}  // namespace tessera::c
