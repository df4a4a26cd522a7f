#include "frontend/c/sema/statements/statements.hpp"

#include <algorithm>

#include "frontend/c/sema/expansions/steps.hpp"

namespace tessera::c {

Statements::LoopBody::LoopBody(Statements& owner, const Token&)
    : owner_(owner),
      outer_break_(std::exchange(owner.break_label_, owner.jumps_.new_label())),
      outer_continue_(std::exchange(owner.continue_label_, owner.jumps_.new_label())) {}

Statements::LoopBody::~LoopBody() {
  owner_.break_label_ = outer_break_;
  owner_.continue_label_ = outer_continue_;
}

Statements::SwitchBody::SwitchBody(Statements& owner, const Token&)
    : owner_(owner),
      outer_break_(std::exchange(owner.break_label_, owner.jumps_.new_label())),
      outer_switch_(owner.switch_) {}

Statements::SwitchBody::~SwitchBody() {
  owner_.break_label_ = outer_break_;
  owner_.switch_ = outer_switch_;
}

StmtId Statements::sequence(List<StmtId> items) {
  Entries entries = 0;
  for (const StmtId item : tree_.items[items]) entries |= tree_[item].entries;
  return add(Location::none, stmt::Block{items}, entries);
}

StmtId Statements::block(List<StmtId> items) {
  append(items, jumps_.leave_regions());
  return items.size == 1 ? tree_.items.front(items) : sequence(items);
}

void Statements::begin_statement_expression(const Token& brace) {
  if (!in_function()) {
    shared_.diagnostics.fatal(brace.location, "a statement expression needs a function around it");
  }
  jumps_.enter_region(no_name, LocalId::none);
}

ExprId Statements::statement_expression(const Token& brace, List<StmtId> items) {
  ExprId result = ExprId::none;
  if (!items.empty()) {
    auto* last = std::get_if<stmt::Evaluate>(&tree_.statements[tree_.items.back(items)].node);
    if (last) result = std::exchange(last->expression, ExprId::none);
  }
  const StmtId body = sequence(items);
  const Type type = result == ExprId::none ? void_type : type_of(result).plain();
  return build_.add(type, brace.location, expr::Statements{body, result, block({})});
}

StmtId Statements::if_statement(const Token& keyword, const stmt::If& chain) {
  Entries entries = tree_[chain.otherwise].entries;
  for (const stmt::Arm& arm : tree_.arms[chain.arms]) entries |= tree_[arm.body].entries;
  return add(keyword.location, chain, entries);
}

void Statements::set_body(stmt::Loop& loop, StmtId body) {
  loop.body = body;
  loop.break_label = break_label_;
  loop.continue_label = continue_label_;
}

StmtId Statements::loop(const Token& keyword, stmt::Loop loop) {
  loop.tests_first = keyword.kind != TokenKind::kw_do;
  return add(keyword.location, loop, tree_[loop.body].entries);
}

void Statements::set_switch_value(stmt::Switch& node, ExprId value) {
  node.value = conversions_.promote(value);
  if (node.value != ExprId::invalid && !info_of(node.value).is_integer()) {
    node.value = error(location_of(value), "a switch needs an integer, not '{}'", {type_of(value)});
  }
}

void Statements::begin_switch(stmt::Switch& node) {
  node.break_label = break_label_;
  switch_ = &node;
}

bool Statements::begin_case(LabelId& label, const Token& keyword) {
  if (!switch_) {
    error(keyword.location, "'{}' is not within a switch", {keyword.kind});
    return false;
  }
  jumps_.check_entry(tree_.labels[switch_->break_label].region, jumps_.region(), keyword.location);
  if (label == LabelId::none) label = jumps_.new_label();
  return true;
}

ExprId Statements::case_value(ExprId id) {
  if (!build_.wide_of(id) && !integer_constant(id, "a case label")) return ExprId::invalid;
  return build_.convert(id, type_of(switch_->value));
}

void Statements::add_case(LabelId& label, const Token& keyword, ExprId low, ExprId high) {
  if (!begin_case(label, keyword)) return;
  low = case_value(low);
  high = high == ExprId::none ? low : case_value(high);
  if (low == ExprId::invalid || high == ExprId::invalid) return;
  const ir::Op above = info_of(low).is_signed ? ir::Op::gt : ir::Op::ugt;
  if (low != high && build_.truth_of(build_.binary(above, int_type, low, high, keyword.location)) == true) {
    return warning(keyword.location, "the case range is empty");
  }
  const auto number = [&](ExprId id) {
    return info_of(id).is_wide() ? index(id) : build_.integer_of(id).value_or(0);
  };
  tree_.cases.append(switch_->cases, {number(low), number(high), label, keyword.location});
}

/// The cases of a switch on an `__int128` hold their expressions at first. This gives them their ranks
/// instead, and has the switch compute the rank of the case that holds.
void Statements::narrow(stmt::Switch& node) {
  const bool is_signed = info_of(node.value).is_signed;
  const auto key = [&](std::int64_t bound) {
    return build_.wide_of(static_cast<ExprId>(bound)).value_or(0) ^ (is_signed ? WideBits{1} << 127 : 0);
  };
  std::vector<WideBits> keys;
  for (const stmt::Case& item : tree_.cases[node.cases])
    keys.insert(keys.end(), {key(item.low), key(item.high)});
  std::ranges::sort(keys);

  Steps steps(build_, location_of(node.value));
  const ExprId value = steps.saved(node.value);
  const ExprId chosen = steps.variable(steps.number(long_type, -1));
  for (stmt::Case& item : tree_.cases[node.cases]) {
    const ir::Op order = is_signed ? ir::Op::le : ir::Op::ule;
    const ExprId is_within =
        build_.logical(true, steps.apply(order, static_cast<ExprId>(item.low), value),
                       steps.apply(order, value, static_cast<ExprId>(item.high)), item.location);
    for (std::int64_t* bound : {&item.low, &item.high})
      *bound = std::ranges::lower_bound(keys, key(*bound)) - keys.begin();
    steps.evaluate(steps.choose(is_within, steps.assign(chosen, steps.number(long_type, item.low)), chosen));
  }
  node.value = steps.finish(chosen);
}

void Statements::add_default(LabelId& label, const Token& keyword) {
  if (!begin_case(label, keyword)) return;
  if (switch_->default_label != LabelId::none) error(keyword.location, "the switch has a second 'default'");
  switch_->default_label = label;
}

void Statements::check_distinct(const stmt::Switch& node) const {
  std::vector<stmt::Case> cases;
  cases.reserve(node.cases.size);
  for (const stmt::Case& item : tree_.cases[node.cases]) cases.push_back(item);
  const std::uint64_t bias = info_of(node.value).is_signed ? std::uint64_t{1} << 63 : 0;
  const auto rank = [bias](std::uint64_t value) { return value ^ bias; };
  std::sort(cases.begin(), cases.end(),
            [&](const auto& a, const auto& b) { return rank(a.low) < rank(b.low); });
  for (std::size_t at = 1; at < cases.size(); ++at) {
    if (rank(cases[at].low) > rank(cases[at - 1].high)) continue;
    const auto [earlier, later] = std::minmax(cases[at - 1].location, cases[at].location);
    error(later, "duplicate case value");
    note(earlier, "it was used here");
  }
}

StmtId Statements::switch_statement(const Token& keyword, stmt::Switch node) {
  if (info_of(node.value).is_wide()) narrow(node);
  check_distinct(node);
  return add(keyword.location, node, tree_[node.body].entries & by_goto);
}

StmtId Statements::jump(Location location, LabelId label) {
  const StmtId id = add(location, stmt::Goto{label});
  jumps_.record(id);
  return id;
}

StmtId Statements::goto_address(const Token& star, ExprId address) {
  address = conversions_.value(address);
  if (address != ExprId::invalid && !info_of(address).is_pointer() && !build_.is_null_pointer(address)) {
    error(star.location, "a computed goto needs a pointer, not '{}'", {type_of(address)});
    return StmtId::none;
  }
  return add(star.location, stmt::ComputedGoto{build_.convert(address, types_.pointer_to(void_type))});
}

StmtId Statements::break_or_continue(const Token& keyword) {
  const bool is_break = keyword.kind == TokenKind::kw_break;
  const LabelId label = is_break ? break_label_ : continue_label_;
  if (label != LabelId::none) return jump(keyword.location, label);
  error(keyword.location, "'{}' is not within a loop{}", {keyword.kind, is_break ? " or a switch" : ""});
  return StmtId::none;
}

StmtId Statements::return_value(const Token& keyword, ExprId value) {
  const Type result = types_[globals_[shared_.function.global].type].base;
  if (value == ExprId::none) {
    if (!result.is(void_type) && !result.is_error() && shared_.standard.year >= 1999) {
      warning(keyword.location, "'return' has no value, in a function that returns '{}'", {result},
              "return-type");
    }
  } else if (result.is(void_type)) {
    value = conversions_.value(value);
    if (value != ExprId::invalid && !info_of(value).is_void()) {
      warning(keyword.location, "'return' has a value, in a function that returns 'void'", {}, "return-type");
    }
    value = build_.convert(value, void_type);
  } else {
    value = conversions_.convert_implicitly(value, result, "'return'");
  }
  return leave(keyword.location, value);
}

/// The value is computed before the cleanups run.
StmtId Statements::leave(Location location, ExprId value) {
  const StmtId exit = jumps_.leave_function();
  if (exit == StmtId::none) return add(location, stmt::Return{value});
  if (value != ExprId::none) {
    return add(location, stmt::Return{build_.add(type_of(value).plain(), location,
                                                 expr::Statements{StmtId::none, value, exit})});
  }
  List<StmtId> items = tree_.items.single(exit);
  append(items, add(location, stmt::Return{value}));
  return sequence(items);
}

}  // namespace tessera::c
