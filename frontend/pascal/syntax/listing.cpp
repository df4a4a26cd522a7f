#include <fmt/core.h>

#include <array>

#include "frontend/pascal/syntax/tree.hpp"

namespace tessera::pascal {
namespace {

constexpr auto kind_names = std::to_array<std::string_view>({
#define NODE(kind) #kind,
#include "frontend/pascal/syntax/nodes.def"
#undef NODE
});

void list(const Node& node, std::size_t depth, std::string& text) {
  const bool is_leaf = node.kind >= Kind::name && node.kind <= Kind::string;
  const bool shows_token = is_leaf || node.is(Kind::operation) || node.is(Kind::heading) ||
                           node.is(Kind::signed_term) || node.is(Kind::signed_factor);
  text += fmt::format("{:{}}{}{}{}\n", "", 2 * depth, kind_names[static_cast<std::size_t>(node.kind)],
                      shows_token ? " " : "", shows_token ? node.text() : "");
  for (const Node& child : node.children()) list(child, depth + 1, text);
}

}  // namespace

std::string tree_listing(const Node& root) {
  std::string text;
  list(root, 0, text);
  return text;
}

}  // namespace tessera::pascal
