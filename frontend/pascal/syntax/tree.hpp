#pragma once

#include <memory_resource>
#include <span>

#include "frontend/pascal/syntax/lexer.hpp"

namespace tessera::pascal {

enum class Kind : std::uint8_t {
#define NODE(kind) kind,
#include "frontend/pascal/syntax/nodes.def"
#undef NODE
};

struct Node;
using Nodes = std::span<const Node>;

struct Node {
  Kind kind;
  std::uint32_t size;
  const Token* token;
  const Node* first;

  Nodes children() const { return {first, size}; }
  Nodes all_but_first() const { return children().subspan(1); }
  Nodes all_but_last() const { return children().first(size - 1); }
  const Node& operator[](std::size_t position) const { return first[position]; }
  const Node& last() const { return first[size - 1]; }
  bool is(Kind other) const { return kind == other; }
  bool starts_with(TokenKind other) const { return token->kind == other; }
  std::string_view text() const { return token->text; }
};

/// The nodes live in `arena`. Throws `ReportedError` at the first mistake.
Node parse(std::span<const Token> tokens, const Interner& names, std::pmr::memory_resource& arena,
           Diagnostics& diagnostics);

std::string tree_listing(const Node& root);

}  // namespace tessera::pascal
