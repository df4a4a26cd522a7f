#pragma once

#include <algorithm>
#include <utility>

#include "frontend/c/preprocess/token.hpp"
#include "support/nesting.hpp"

namespace tessera::c {

/// Limits the depth of the parser, and also the height of its trees, which postfix operators raise without
/// any recursion. Chains of binary operators and of `else if` do not count: every phase walks them in a loop.
class TreeHeight {
 public:
  /// One level of nesting, for as long as it lives.
  class Level {
   public:
    using Owner = TreeHeight;

    Level(TreeHeight& owner, const Token& next)
        : depth_(owner.nesting_, next), owner_(owner), siblings_height_(std::exchange(owner.height_, 0)) {}
    Level(const Level&) = delete;
    ~Level() { owner_.height_ = std::max(owner_.height_ + 1, siblings_height_); }

   private:
    Nesting::Level depth_;
    TreeHeight& owner_;
    unsigned siblings_height_;
  };

  explicit TreeHeight(Diagnostics& diagnostics) : diagnostics_(diagnostics), nesting_(diagnostics) {}

  /// Puts a node on top of all that the current level has read.
  void raise(const Token& token) {
    if (++height_ > Nesting::limit) refuse(token);
  }

 private:
  [[gnu::cold]] void refuse(const Token& token) {
    diagnostics_.fatal(token.location,
                       "this is nested more than " + std::to_string(Nesting::limit) + " deep");
  }

  Diagnostics& diagnostics_;
  Nesting nesting_;
  unsigned height_ = 0;
};

}  // namespace tessera::c
