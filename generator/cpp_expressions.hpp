#pragma once

#include <set>
#include <span>
#include <string>

#include "generator/cpp_text.hpp"
#include "mdesc/grammar.hpp"

namespace tessera::generator {

/// Translates a description's expressions to C++, and the definitions that they call as it meets them.
class CppExpressions {
 public:
  /// A printer leaves out the encodings, and an encoder all text. Both have their output in `out`.
  enum class Purpose { guards, printer, encoder };

  CppExpressions(const mdesc::Grammar& grammar, Purpose purpose) : grammar_(grammar), purpose_(purpose) {}

  std::string translate(const mdesc::Expression& expression, std::span<const std::string> locals);
  /// Tests the tree under the variable `node`, whose nodes are in the array `nodes`.
  std::string translate(const mdesc::Guard& guard);

  /// The functions that the translations so far call.
  const std::string& definitions() const { return definitions_.text(); }

 private:
  std::string call(const mdesc::Expression& expression, std::span<const std::string> locals);
  std::string function_name(std::size_t function);
  bool is_left_out(mdesc::ValueType type) const;

  const mdesc::Grammar& grammar_;
  Purpose purpose_;
  std::set<std::size_t> defined_;
  CppText definitions_;
};

std::string cpp_type(mdesc::ValueType type, const mdesc::Grammar& grammar);
/// The index of the node at the end of a path, which is not empty, from `node`.
std::string index_at(const mdesc::Path& path);
std::string node_at(const mdesc::Path& path);

}  // namespace tessera::generator
