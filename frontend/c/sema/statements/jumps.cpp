#include "frontend/c/sema/statements/jumps.hpp"

namespace tessera::c {

LabelId Jumps::find(Name name) {
  if (const Binding* local = scopes_.find(name, NameSpace::label)) return *local->as<LabelId>();
  if (by_name_[name] == LabelId::none) by_name_[name] = tree_.labels.add({.name = name});
  return by_name_[name];
}

void Jumps::declare_local_label(const Token& name) {
  if (const Binding* previous = scopes_.find_in_innermost(name.name, NameSpace::label)) {
    return clash(name.location, "duplicate declaration of label '{}'", name.name, previous->location);
  }
  const LabelId label = tree_.labels.add({.name = name.name});
  scopes_.bind({.space = NameSpace::label, .name = name.name, .location = name.location, .meaning = label});
}

LabelId Jumps::define_label(const Token& name) {
  const LabelId id = find(name.name);
  LabelInfo& label = tree_.labels[id];
  if (label.definition != Location::none) {
    clash(name.location, "duplicate label '{}'", name.name, label.definition);
  }
  label.definition = name.location;
  label.region = region_;
  return id;
}

LabelId Jumps::use_label(const Token& name) {
  const LabelId id = find(name.name);
  if (tree_.labels[id].first_use == Location::none) tree_.labels[id].first_use = name.location;
  return id;
}

ExprId Jumps::label_address(const Token& name) {
  if (!in_function()) return error(name.location, "label '{}' is used outside any function", {name.name});
  const LabelId id = use_label(name);
  GlobalId& address = tree_.labels[id].address;
  if (address == GlobalId::none) {
    address = globals_.add({.kind = GlobalKind::label, .is_defined = true, .name = name.name});
  }
  return build_.add(types_.pointer_to(void_type), name.location, expr::AddressConstant{address, 0});
}

void Jumps::enter_region(Name name, LocalId saved_stack, StmtId cleanup) {
  region_ =
      regions_.add({region_, scopes_.depth(), name, saved_stack, shared_.function.alloca_count, cleanup});
}

StmtId Jumps::leave_regions() {
  const RegionId inner = region_;
  while (region_ != RegionId::none && regions_[region_].scope_depth >= scopes_.depth()) {
    Region& ended = regions_[region_];
    // As in gcc, what `alloca` gave outlives the block, and so keeps the arrays below it.
    if (ended.earlier_alloca_count != shared_.function.alloca_count) ended.saved_stack = LocalId::none;
    region_ = ended.parent;
  }
  return exit_between(inner, region_);
}

StmtId Jumps::exit_between(RegionId from, RegionId to, bool frees_stack) {
  List<StmtId> items;
  LocalId saved = LocalId::none;
  for (; from > to; from = regions_[from].parent) {
    if (regions_[from].cleanup != StmtId::none) tree_.items.append(items, regions_[from].cleanup);
    if (regions_[from].saved_stack != LocalId::none) saved = regions_[from].saved_stack;
  }
  if (frees_stack && saved != LocalId::none)
    tree_.items.append(items, tree_.statements.add({stmt::Release{saved}}));
  if (items.empty()) return StmtId::none;
  return items.size == 1 ? tree_.items.front(items) : tree_.statements.add({stmt::Block{items}});
}

void Jumps::check_entry(RegionId from, RegionId to, Location location) const {
  while (from > to) from = regions_[from].parent;
  if (from == to) return;
  if (regions_[to].name == no_name) {
    error(location, "jump into a statement expression");
  } else if (regions_[to].cleanup != StmtId::none) {
    error(location, "jump into the scope of '{}', which has a cleanup", {regions_[to].name});
  } else {
    error(location, "jump into the scope of '{}', which has a variably modified type", {regions_[to].name});
  }
}

void Jumps::finish_function(std::size_t first_label) {
  for (const LabelInfo& label : std::span(tree_.labels).subspan(first_label)) {
    if (label.name == no_name) continue;
    by_name_[label.name] = LabelId::none;
    if (label.definition == Location::none && label.first_use != Location::none) {
      error(label.first_use, "label '{}' is used but not defined", {label.name});
    }
  }
  for (const PendingGoto& pending : gotos_) {
    const LabelId label = tree_[pending.jump].as<stmt::Goto>()->label;
    const RegionId to = tree_.labels[label].region;
    check_entry(pending.from, to, tree_[pending.jump].location);
    const stmt::Goto jump{label, exit_between(pending.from, to)};
    tree_.statements[pending.jump].node = jump;
  }
  gotos_.clear();
  regions_.resize(1);
  region_ = RegionId::none;
}

}  // namespace tessera::c
