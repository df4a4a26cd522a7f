#include "frontend/c/sema/statements/statements.hpp"

#include <algorithm>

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
  if (const LocalId saved = jumps_.leave_regions(); saved != LocalId::none) {
    append(items, add(Location::none, stmt::Release{saved}));
  }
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

std::optional<std::int64_t> Statements::case_value(ExprId id) {
  if (!integer_constant(id, "a case label")) return std::nullopt;
  return build_.integer_of(build_.convert(id, type_of(switch_->value)));
}

void Statements::add_case(LabelId& label, const Token& keyword, ExprId low, ExprId high) {
  if (!begin_case(label, keyword)) return;
  const auto first = case_value(low);
  const auto last = high == ExprId::none ? first : case_value(high);
  if (!first || !last) return;
  const bool is_empty = info_of(switch_->value).is_signed
                            ? *first > *last
                            : static_cast<std::uint64_t>(*first) > static_cast<std::uint64_t>(*last);
  if (is_empty) return warning(keyword.location, "the case range is empty");
  tree_.cases.append(switch_->cases, {*first, *last, label, keyword.location});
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

StmtId Statements::switch_statement(const Token& keyword, const stmt::Switch& node) {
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
  return add(keyword.location, stmt::Return{value});
}

}  // namespace tessera::c
