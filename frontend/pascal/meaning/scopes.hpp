#pragma once

#include <fmt/core.h>

#include <optional>

#include "frontend/pascal/meaning/entities.hpp"

namespace tessera::pascal {

/// Ends the translation of a statement, or that of the program if it is in a declaration.
struct Mistake {
  Location location;
  std::string message;
};

template <class... Arguments>
[[noreturn]] void fail(const Node& node, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Mistake{node.token->location, fmt::format(format, std::forward<Arguments>(arguments)...)};
}

class Scopes {
 public:
  Scopes(Interner& names, bool is_strict) : names_(names), is_strict_(is_strict) {}

  void open();
  void close();
  /// A routine's parameters may use names that its block then declares anew.
  void forget_uses() { scopes_.back().start = ++clock_; }

  void declare(const Node& name, const Entity& entity);
  void declare(std::string_view name, const Entity& entity) { bind(names_.intern(name), entity); }
  Entity find(const Node& name);
  /// In the innermost scope alone.
  std::optional<Entity> find_here(Name name) const;

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  struct Binding {
    Name name;
    Entity entity;
    std::uint32_t hidden;
    std::uint64_t last_use = 0;
  };

  struct Scope {
    std::uint32_t first_binding;
    std::uint64_t start;
  };

  void bind(Name name, const Entity& entity);
  std::uint32_t visible(Name name) const { return index(name) < visible_.size() ? visible_[name] : none; }

  Interner& names_;
  bool is_strict_;
  std::vector<Binding> bindings_;
  IdVector<Name, std::uint32_t> visible_;
  std::vector<Scope> scopes_;
  std::uint64_t clock_ = 0;
};

}  // namespace tessera::pascal
