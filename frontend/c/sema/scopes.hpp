#pragma once

#include <array>
#include <span>
#include <variant>
#include <vector>

#include "frontend/c/preprocess/token.hpp"
#include "frontend/c/tree/statement.hpp"

namespace tessera::c {

enum class NameSpace : std::uint8_t { ordinary, tag, label };

struct Enumerator {
  Type type;
  std::int64_t value;
};

struct Binding {
  /// A `Type` is that of a typedef or of a tag.
  using Meaning = std::variant<Type, LocalId, GlobalId, Enumerator, LabelId>;

  NameSpace space = NameSpace::ordinary;
  Name name{};
  Location location = Location::none;
  std::uint32_t hidden = 0;  ///< The binding that shows again when this one's scope ends.
  Meaning meaning{};

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&meaning);
  }
};

/// What each name means at the current point: a stack of bindings, and for each name the topmost.
class Scopes {
 public:
  /// A scope that lasts as long as this object, and ends those opened in it.
  class Inner {
   public:
    using Owner = Scopes;

    Inner(Scopes& scopes, const Token&) : scopes_(scopes), depth_(scopes.depth()) { scopes.open(); }
    Inner(const Inner&) = delete;
    ~Inner() { scopes_.close_to(depth_); }

   private:
    Scopes& scopes_;
    std::size_t depth_;
  };

  explicit Scopes(std::size_t name_count) : topmost_(name_count), bindings_(1), starts_{1} {}

  /// A name that is younger than the scopes is in no token, and so needs no binding.
  bool can_bind(Name name) const { return index(name) < topmost_.size(); }

  void open() { starts_.push_back(bindings_.size()); }
  /// 0 at file scope.
  std::size_t depth() const { return starts_.size() - 1; }
  bool at_file_scope() const { return depth() == 0; }

  /// The result lasts until the next `bind`.
  Binding* find(Name name, NameSpace space = NameSpace::ordinary) {
    const std::uint32_t at = topmost_[name][index(space)];
    return at == 0 ? nullptr : &bindings_[at];
  }

  Binding* find_in_innermost(Name name, NameSpace space = NameSpace::ordinary) {
    return topmost_[name][index(space)] >= starts_.back() ? find(name, space) : nullptr;
  }

  bool names_type(const Token& token) {
    const Binding* binding = token.kind == TokenKind::identifier ? find(token.name) : nullptr;
    return binding && binding->as<Type>();
  }

  std::span<const Binding> innermost() const { return std::span(bindings_).subspan(starts_.back()); }

  void bind(Binding binding) {
    binding.hidden = std::exchange(topmost_[binding.name][index(binding.space)], bindings_.size());
    bindings_.push_back(binding);
  }

 private:
  void close_to(std::size_t depth) {
    for (; bindings_.size() > starts_[depth + 1]; bindings_.pop_back()) {
      const Binding& binding = bindings_.back();
      topmost_[binding.name][index(binding.space)] = binding.hidden;
    }
    starts_.resize(depth + 1);
  }

  IdVector<Name, std::array<std::uint32_t, 3>> topmost_;
  std::vector<Binding> bindings_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace tessera::c
