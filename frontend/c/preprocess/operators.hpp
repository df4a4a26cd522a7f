// C's binary operators, as both `#if` and the parser see them.
#pragma once

#include "frontend/c/preprocess/token.hpp"

namespace tessera::c {

/// Higher binds tighter. 0 for assignments, the comma and all that is no binary operator.
constexpr int binary_precedence(TokenKind kind) {
  using enum TokenKind;
  switch (kind) {
    case star:
    case slash:
    case percent: return 10;
    case plus:
    case minus: return 9;
    case less_less:
    case greater_greater: return 8;
    case less:
    case greater:
    case less_equal:
    case greater_equal: return 7;
    case equal_equal:
    case exclaim_equal: return 6;
    case amp: return 5;
    case caret: return 4;
    case pipe: return 3;
    case amp_amp: return 2;
    case pipe_pipe: return 1;
    default: return 0;
  }
}

constexpr bool is_comparison(TokenKind kind) {
  return kind >= TokenKind::less && kind <= TokenKind::exclaim_equal;
}

}  // namespace tessera::c
