#include "frontend/pascal/meaning/scopes.hpp"

#include "support/suggestion.hpp"

namespace tessera::pascal {

void Scopes::open() {
  scopes_.push_back({static_cast<std::uint32_t>(bindings_.size()), ++clock_});
}

void Scopes::close() {
  for (; bindings_.size() > scopes_.back().first_binding; bindings_.pop_back())
    visible_[bindings_.back().name] = bindings_.back().hidden;
  scopes_.pop_back();
}

void Scopes::declare(const Node& name, const Entity& entity) {
  if (find_here(name.token->name)) fail(name, "'{}' is already declared in this block", name.text());
  const std::uint32_t outer = visible(name.token->name);
  if (is_strict_ && outer != none && bindings_[outer].last_use >= scopes_.back().start)
    fail(name, "this block has used '{}' before it declares it", name.text());
  bind(name.token->name, entity);
}

void Scopes::bind(Name name, const Entity& entity) {
  bindings_.push_back({name, entity, visible(name)});
  visible_.resize(names_.size(), none);
  visible_[name] = bindings_.size() - 1;
}

Entity Scopes::find(const Node& name) {
  const std::uint32_t number = visible(name.token->name);
  if (number == none) {
    std::vector<std::string_view> known;
    known.reserve(bindings_.size());
    for (const Binding& binding : bindings_) known.push_back(names_.text(binding.name));
    fail(name, "'{}' is not declared{}", name.text(), suggestion(names_.text(name.token->name), known));
  }
  bindings_[number].last_use = clock_;
  return bindings_[number].entity;
}

std::optional<Entity> Scopes::find_here(Name name) const {
  const std::uint32_t number = visible(name);
  if (number == none || number < scopes_.back().first_binding) return std::nullopt;
  return bindings_[number].entity;
}

}  // namespace tessera::pascal
