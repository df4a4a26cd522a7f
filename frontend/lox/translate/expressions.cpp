#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <deque>

#include "frontend/lox/translate/translation.hpp"

namespace tessera::lox {
namespace {

Op operator_of(TokenKind kind) {
  switch (kind) {
    case TokenKind::plus: return Op::add;
    case TokenKind::minus: return Op::sub;
    case TokenKind::star: return Op::mul;
    case TokenKind::slash: return Op::div;
    case TokenKind::less: return Op::lt;
    case TokenKind::greater: return Op::gt;
    case TokenKind::less_or_equal: return Op::le;
    case TokenKind::greater_or_equal: return Op::ge;
    case TokenKind::equal: return Op::eq;
    default: return Op::ne;
  }
}

bool may_be_number(Operand operand) {
  return operand.form == Form::any || operand.form == Form::number;
}

}  // namespace

Operand Translation::evaluate(const Node& node) {
  const auto settled = [&](const Node& source, Operand operand) {
    return source.is_number ? Operand{unboxed(operand), Form::number} : operand;
  };
  std::vector<const Node*> operations;
  const Node* first = &node;
  for (; first->is_operation(); first = first->children[0]) operations.push_back(first);
  Operand left = settled(*first, evaluate_by_kind(*first));
  for (; !operations.empty(); operations.pop_back()) {
    const Node& next = *operations.back();
    left = settled(next, next.is(Kind::logical) ? logical(next, left) : operate(next, left));
  }
  return left;
}

Operand Translation::evaluate_by_kind(const Node& node) {
  switch (node.kind) {
    case Kind::literal: return literal(*node.first);
    case Kind::variable: check_defined(node, node.last); return read(*node.variable);
    case Kind::group: return evaluate(node[0]);
    case Kind::assignment: return node[0].is(Kind::property) ? set_property(node) : assign(node);
    case Kind::property: return get_property(node);
    case Kind::inherited: return bind_inherited(node);
    case Kind::call: return evaluate_call(node);
    case Kind::unary: break;
    default: return {word(lox_nil), Form::permanent};
  }
  const Operand operand = evaluate(node[0]);
  if (node.first->kind == TokenKind::bang)
    return {binary(Op::eq, is_true(operand), integer(Type::i32, 0)), Form::truth};
  return {unary(Op::neg, number_of(node[0], operand, node, lox_operand_is_no_number)), Form::number};
}

void Translation::test(const Node& condition, Label& yes, Label& no) {
  if (condition.is(Kind::group)) return test(condition[0], yes, no);
  if (condition.is(Kind::unary) && condition.first->kind == TokenKind::bang)
    return test(condition[0], no, yes);
  if (!condition.is(Kind::logical)) return fork(is_true(evaluate(condition)), yes, no);

  struct Link {
    const Node& right;
    Label undecided;
    Label& yes;
    Label& no;
  };
  std::deque<Link> links;
  const Node* left = &condition;
  Label* left_yes = &yes;
  Label* left_no = &no;
  for (; left->is(Kind::logical); left = left->children[0]) {
    Link& link = links.emplace_back(Link{(*left)[1], new_label(), *left_yes, *left_no});
    (left->first->kind == TokenKind::kw_and ? left_yes : left_no) = &link.undecided;
  }
  test(*left, *left_yes, *left_no);
  for (; !links.empty(); links.pop_back()) {
    arrive(links.back().undecided);
    test(links.back().right, links.back().yes, links.back().no);
  }
}

Operand Translation::literal(const Token& token) {
  switch (token.kind) {
    case TokenKind::number:
      return {floating(Type::f64, std::strtod(std::string(token.text).c_str(), nullptr)), Form::number};
    case TokenKind::string: {
      std::string text(token.text.substr(1, token.text.size() - 2));
      boost::replace_all(text, "\r\n", "\n");
      return {address_of(image().string(text)), Form::permanent};
    }
    case TokenKind::kw_nil: return {word(lox_nil), Form::permanent};
    default: return {integer(Type::i32, token.kind == TokenKind::kw_true), Form::truth};
  }
}

void Translation::check_defined(const Node& variable, const Token* place) {
  if (!variable.is_early) return;
  move_to(place);
  static_assert(lox_undefined == 0);
  require(read(*variable.variable).value, lox_variable_is_undefined,
          image().name_number(variable.variable->name));
}

Operand Translation::assign(const Node& node) {
  const Operand value = evaluate(node[1]);
  check_defined(node[0], node.last);
  write(*node[0].variable, value);
  return value;
}

Operand Translation::logical(const Node& node, Operand left) {
  Label decided = new_label();
  Label undecided = new_label();
  Label after = new_label();
  const bool is_and = node.first->kind == TokenKind::kw_and;
  fork(is_true(left), is_and ? undecided : decided, is_and ? decided : undecided);
  arrive(decided);
  go(after, {{boxed(left)}});
  arrive(undecided);
  go(after, {{boxed(evaluate(node[1]))}});
  arrive(after);
  return {block_parameter(Type::i64)};
}

Value Translation::number_of(const Node& node, Operand operand, const Node& operation, LoxFailure failure) {
  if (operand.form == Form::number) return operand.value;
  move_to(operation.last);
  require(is_number(boxed(operand)), failure);
  const auto local = node.is(Kind::variable) ? locals_.find(node.variable) : locals_.end();
  if (local != locals_.end() && !node.variable->is_boxed() &&
      !node.variable->is_assigned_within(node.last, operation.last))
    note_number(local->second.root);
  return unboxed(operand);
}

Operand Translation::operate(const Node& node, Operand left) {
  const std::size_t roots = root_count();
  hold(left);
  const Operand right = evaluate(node[1]);
  release(roots);
  move_to(node.last);

  const Op op = operator_of(node.first->kind);
  if (op == Op::eq) return {are_equal(left, right), Form::truth};
  if (op == Op::ne) return {binary(Op::eq, are_equal(left, right), integer(Type::i32, 0)), Form::truth};
  if (op == Op::add && left.form != Form::number && right.form != Form::number)
    return add_unknown(left, right);
  const LoxFailure failure = op == Op::add ? lox_operands_do_not_add : lox_operands_are_no_numbers;
  const Value a = number_of(node[0], left, node, failure);
  const Value b = number_of(node[1], right, node, failure);
  return {binary(op, a, b), is_comparison(op) ? Form::truth : Form::number};
}

/// What is no number unboxes to a NaN, which equals nothing.
Value Translation::are_equal(Operand left, Operand right) {
  if (!may_be_number(left) || !may_be_number(right)) return binary(Op::eq, boxed(left), boxed(right));
  if (left.form == Form::number || right.form == Form::number)
    return binary(Op::eq, unboxed(left), unboxed(right));
  const BlockId numbers = new_block();
  const BlockId others = new_block();
  const BlockId after = new_block();
  branch(is_number(left.value), numbers, others);
  start(numbers);
  jump(after, {{binary(Op::eq, unboxed(left), unboxed(right))}});
  start(others);
  jump(after, {{binary(Op::eq, left.value, right.value)}});
  start(after);
  return block_parameter(Type::i32);
}

Operand Translation::add_unknown(Operand left, Operand right) {
  const auto concatenate = [&] {
    save_roots();
    return call_at(add_site(), "concatenate", {boxed(left), boxed(right)});
  };
  if (!may_be_number(left) || !may_be_number(right)) return {concatenate(), Form::object};
  limit_unsaved_roots();
  const BlockId slow = new_block();
  guard(is_number(left.value), slow);
  guard(is_number(right.value), slow);
  const BlockId meeting =
      begin_slow_way(slow, {boxed({binary(Op::add, unboxed(left), unboxed(right)), Form::number})});
  return {end_slow_way(meeting, {concatenate()})};
}

}  // namespace tessera::lox
