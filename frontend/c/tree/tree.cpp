#include "frontend/c/tree/tree.hpp"

namespace tessera::c {

ExprId Tree::whole_object(ExprId id) const {
  while (const auto* access = expressions[id].as<expr::MemberAccess>()) id = access->record;
  return id;
}

bool Tree::is_lvalue(ExprId id) const {
  return expressions[whole_object(id)]
      .is<expr::LocalRef, expr::GlobalRef, expr::Initialize, expr::Dereference>();
}

LocalId Tree::local_of(ExprId id) const {
  const Expr& whole = expressions[whole_object(id)];
  if (const auto* reference = whole.as<expr::LocalRef>()) return reference->local;
  const auto* literal = whole.as<expr::Initialize>();
  return literal ? literal->local : LocalId::none;
}

Tree::Mark Tree::mark() const {
  return {expressions.size(), statements.size(), locals.size(), labels.size(), arguments.size(),
          elements.size(),    items.size(),      arms.size(),   cases.size()};
}

void Tree::rewind(const Mark& mark) {
  expressions.resize(mark.expressions);
  statements.resize(mark.statements);
  locals.resize(mark.locals);
  labels.resize(mark.labels);
  arguments.resize(mark.arguments);
  elements.resize(mark.elements);
  items.resize(mark.items);
  arms.resize(mark.arms);
  cases.resize(mark.cases);
}

}  // namespace tessera::c
