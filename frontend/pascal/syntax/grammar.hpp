// What the parts of the grammar share. It takes the extensions too; the translator refuses them if it must.
#pragma once

#include "frontend/pascal/syntax/tree.hpp"
#include "support/nesting.hpp"
#include "support/token_parser.hpp"

namespace tessera::pascal::grammar {

using namespace parsing;
using x3::eps;
using x3::rule;

struct State {
  template <class>
  Nesting& get() {
    return nesting;
  }
  /// Makes the nodes from `height` on the children of a new one.
  void gather(Kind kind, const Token* token, std::size_t height);

  const Interner& names;
  std::pmr::memory_resource& arena;
  Nesting nesting;
  std::vector<Node> stack{};
};

using Iterator = const Token*;
using Context = parsing::Context<State>;

#define TOKEN(identifier, spelling) inline constexpr OfKind<Token> identifier{TokenKind::identifier};
#include "frontend/pascal/syntax/tokens.def"
#undef TOKEN

template <Kind kind, std::size_t least_children>
struct Gathering {
  static bool around(State& state, const Token* first, auto parse_subject) {
    const std::size_t height = state.stack.size();
    if (!parse_subject()) return false;
    if (state.stack.size() >= height + least_children) state.gather(kind, first, height);
    return true;
  }
};

/// `node<kind>[p]` makes a node of those that `p` makes.
template <Kind kind>
inline constexpr Directive<Gathering<kind, 0>> node{};
/// The same, unless there is only one.
template <Kind kind>
inline constexpr Directive<Gathering<kind, 2>> if_several{};

inline constexpr auto nested = within<Nesting::Level>;

template <TokenKind... kinds>
constexpr auto any_of(const char* description) {
  return x3::omit[OfClass<Token, is_one_of<kinds...>>(description)];
}

inline constexpr auto name = node<Kind::name>[any_of<TokenKind::identifier>("a name")];
inline constexpr auto integer = node<Kind::integer>[any_of<TokenKind::integer_literal>("a number")];
inline constexpr auto string = node<Kind::string>[string_literal];

// expressions.cpp
inline constexpr rule<class ExpressionRule> expression{"an expression"};
inline constexpr rule<class SimpleExpressionRule> simple_expression{"an expression"};
inline constexpr rule<class DesignatorRule> designator{"a name"};

// statements.cpp
inline constexpr rule<class CompoundRule> compound{"'begin'"};
inline constexpr rule<class CasesRule> cases{"a constant"};

BOOST_SPIRIT_DECLARE(decltype(expression), decltype(simple_expression), decltype(designator),
                     decltype(compound), decltype(cases))

}  // namespace tessera::pascal::grammar
