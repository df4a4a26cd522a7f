#include "frontend/lox/syntax/tree_builder.hpp"

#include <fmt/core.h>

#include "frontend/lox/lox.hpp"
#include "support/nesting.hpp"

namespace tessera::lox {
namespace {

using enum TokenKind;

constexpr std::size_t argument_limit = 255;
/// Later passes recurse, also through a chain such as `a + b + c`.
constexpr std::uint32_t height_limit = 5000;

bool starts_statement(TokenKind kind) {
  return kind == kw_class || kind == kw_fun || kind == kw_var || kind == kw_for || kind == kw_if ||
         kind == kw_while || kind == kw_print || kind == kw_return;
}

bool falls_through(const Node& node) {
  switch (node.kind) {
    case Kind::return_statement: return false;
    case Kind::function:
    case Kind::block: return std::ranges::all_of(node.children, &Node::falls_through);
    case Kind::if_statement:
      return node.children.size() < 3 || node[1].falls_through || node[2].falls_through;
    case Kind::loop:
      return !node[0].is(Kind::nothing) && !(node[0].is(Kind::literal) && node[0].first->kind == kw_true);
    default: return true;
  }
}

}  // namespace

TreeBuilder::TreeBuilder(Program& program) : program_(program), next_(program.tokens.data()) {
  push_function();
  program.init = program.names.intern("init");
  program.clock = &find(program.names.intern("clock"));
  program.clock->is_defined = true;
  if (next_->fault_line != 0) report(next_->fault_message());
}

void TreeBuilder::finish() {
  if (!errors_.empty()) throw Rejected(errors_);
  function().body = &program_.nodes.emplace_back(Node{Kind::block, program_.tokens.data(), next_, stack_});
}

// Tokens and errors

void TreeBuilder::advance() {
  if (next_->kind == end_of_file) return;
  if ((++next_)->fault_line != 0) report(next_->fault_message());
}

void TreeBuilder::report(std::string_view message) {
  if (!std::exchange(is_recovering_, true)) errors_ += message;
}

void TreeBuilder::report(const Token& token, std::string_view message) {
  const std::string place = token.kind == end_of_file ? "end" : fmt::format("'{}'", token.text);
  report(fmt::format("[line {}] Error at {}: {}\n", token.line, place, message));
}

void TreeBuilder::give_up(std::string_view message) {
  report(*next_, message);
  throw Rejected(errors_);
}

void TreeBuilder::recover() {
  if (!std::exchange(is_recovering_, false)) return;
  while (next_->kind != end_of_file && next_[-1].kind != semicolon && !starts_statement(next_->kind))
    advance();
}

void TreeBuilder::descend() {
  if (++depth_ > Nesting::limit) give_up(fmt::format("Can't nest more than {} deep.", Nesting::limit));
}

// Variables

void TreeBuilder::close_scope() {
  for (; locals_.size() > scope_starts_.back(); locals_.pop_back())
    bindings_[locals_.back()->name].pop_back();
  scope_starts_.pop_back();
}

Variable& TreeBuilder::add_variable(Name name) {
  Variable& variable = program_.variables.emplace_back(Variable{name, &function()});
  variable.function_depth = functions_.size() - 1;
  variable.loop_depth = functions_.back().loops.size();
  variable.scope_depth = scope_starts_.size();
  bindings_[name].push_back(&variable);
  return *locals_.emplace_back(&variable);
}

Variable& TreeBuilder::declare(Name name) {
  if (scope_starts_.empty()) {
    Variable& global = find(name);
    if (global.is_defined) global.assignments.push_back(next_ - 1);
    return global;
  }
  const std::vector<Variable*>& others = bindings_[name];
  if (!others.empty() && others.back()->scope_depth == scope_starts_.size())
    reject_last("Already a variable with this name in this scope.");
  return add_variable(name);
}

Variable& TreeBuilder::find(Name name) {
  if (const std::vector<Variable*>& locals = bindings_[name]; !locals.empty()) return *locals.back();
  Variable*& global = globals_[name];
  if (!global) global = &program_.variables.emplace_back(Variable{name, &program_.functions.front()});
  return *global;
}

void TreeBuilder::extend_life(Variable& variable) {
  const std::vector<Loop*>& loops = functions_[variable.function_depth].loops;
  variable.last_use = next_ - 1;
  if (loops.size() > variable.loop_depth) variable.last_loop = loops[variable.loop_depth];
}

void TreeBuilder::use(Variable& variable) {
  extend_life(variable);
  if (variable.owner != &function()) variable.is_captured = true;
  if (variable.is_single()) return;
  for (std::size_t depth = variable.function_depth + 1; depth < functions_.size(); ++depth) {
    Function& carrier = *functions_[depth].function;
    Captures& captures = carrier.method_of ? carrier.method_of->captures : carrier.own_captures;
    if (captures.positions.try_emplace(&variable, captures.variables.size()).second)
      captures.variables.push_back(&variable);
    extend_life(carrier.environment);
  }
}

Node* TreeBuilder::hidden_variable(TokenKind keyword) {
  Node& node = program_.nodes.emplace_back(Node{Kind::variable, next_ - 1, next_ - 1});
  node.variable = &find(name_of(keyword));
  use(*node.variable);
  return &node;
}

// Functions, classes and loops

Function& TreeBuilder::push_function() {
  Function& opened = program_.functions.emplace_back();
  opened.number = program_.functions.size() - 1;
  opened.environment.owner = &opened;
  opened.environment.function_depth = functions_.size();
  opened.environment.is_number.lives = 0;
  functions_.push_back({&opened});
  return opened;
}

void TreeBuilder::open_function() {
  Variable& variable = *stack_.back()->variable;
  variable.is_defined = true;
  variable.function = &push_function();
  function().name = next_ - 1;
  open_scope();
}

void TreeBuilder::open_method() {
  Function& method = push_function();
  method.name = next_ - 1;
  method.method_of = classes_.back();
  method.is_initialiser = method.name->name == program_.init;
  classes_.back()->methods[method.name->name] = &method;
  program_.properties[method.name->name].methods.push_back(&method);
  open_scope();
  method.receiver = &add_variable(name_of(kw_this));
  method.receiver->is_defined = true;
}

void TreeBuilder::limit_parameters() {
  if (function().parameters.size() >= argument_limit) report(*next_, "Can't have more than 255 parameters.");
}

void TreeBuilder::add_parameter() {
  function().parameters.emplace_back(&declare(next_[-1].name))->is_defined = true;
}

void TreeBuilder::count_argument() {
  if (height() - argument_starts_.back() > argument_limit) reject_last("Can't have more than 255 arguments.");
}

void TreeBuilder::open_class() {
  Variable& variable = *stack_.back()->variable;
  variable.is_defined = true;
  variable.declared_class = classes_.emplace_back(&program_.classes.emplace_back());
  classes_.back()->number = program_.classes.size() - 1;
  classes_.back()->name = variable.name;
  open_scope();
}

void TreeBuilder::inherit() {
  Class& subclass = *classes_.back();
  subclass.superclass = stack_.back();
  if (next_[-1].name == subclass.name) reject_last("A class can't inherit from itself.");
  subclass.super = &add_variable(name_of(kw_super));
  subclass.super->is_defined = true;
}

void TreeBuilder::open_loop() {
  functions_.back().loops.push_back(&program_.loops.emplace_back(Loop{next_}));
}

void TreeBuilder::check_super() {
  if (classes_.empty()) {
    reject_last("Can't use 'super' outside of a class.");
  } else if (!classes_.back()->super) {
    reject_last("Can't use 'super' in a class with no superclass.");
  }
}

void TreeBuilder::check_return() {
  if (function().is_script()) reject_last("Can't return from top-level code.");
}

void TreeBuilder::check_returned_value() {
  if (function().is_initialiser) reject_last("Can't return a value from an initializer.");
}

// Nodes

bool TreeBuilder::has_target() const {
  const Node& node = *stack_.back();
  return node.is(Kind::property) || (node.is(Kind::variable) && node.first->kind != kw_this);
}

void TreeBuilder::gather(Kind kind, const Token* first, std::size_t height) {
  const Token* const last = next_ == program_.tokens.data() ? next_ : next_ - 1;
  Node& node = program_.nodes.emplace_back(
      Node{kind, first, last, {stack_.data() + height, stack_.data() + stack_.size()}});
  stack_.resize(height);
  stack_.push_back(&node);
  for (const Node* child : node.children) {
    const bool is_link = node.is_operation() && child == node.children[0] && child->is_operation();
    node.height = std::max(node.height, child->height + (is_link ? 0 : 1));
  }
  if (node.height > height_limit)
    give_up(fmt::format("Can't chain more than {} calls and properties.", height_limit));
  node.falls_through = falls_through(node);
  ++function().size;
  complete(node);
}

void TreeBuilder::complete(Node& node) {
  std::vector<Loop*>& loops = functions_.back().loops;
  switch (node.kind) {
    case Kind::name: node.variable = &declare(node.last->name); break;
    case Kind::variable: complete_variable(node); break;
    case Kind::assignment: complete_assignment(node); break;
    case Kind::function: complete_function(node); break;
    case Kind::variable_declaration: node[0].variable->is_defined = true; break;
    case Kind::return_statement: node.function = &function(); break;
    case Kind::property: program_.properties.try_emplace(node.last->name); break;
    case Kind::inherited:
      program_.properties.try_emplace(node.last->name);
      node.children = {hidden_variable(kw_this), hidden_variable(kw_super)};
      node.declared_class = classes_.empty() ? nullptr : classes_.back();
      break;
    case Kind::call:
      argument_starts_.pop_back();
      node.children[0]->is_callee = true;
      function().has_calls = true;
      for (Loop* loop : loops) loop->has_calls = true;
      break;
    case Kind::loop:
      loops.back()->last = node.last;
      node.loop = loops.back();
      loops.pop_back();
      break;
    case Kind::class_declaration:
      close_scope();
      node.declared_class = classes_.back();
      classes_.pop_back();
      break;
    default: break;
  }
}

void TreeBuilder::complete_variable(Node& node) {
  if (node.last->kind == kw_this && classes_.empty()) reject_last("Can't use 'this' outside of a class.");
  Variable& variable = *(node.variable = &find(node.last->name));
  if (!variable.is_defined) {
    if (!variable.is_global()) reject_last("Can't read local variable in its own initializer.");
    node.is_early = variable.has_early_use = true;
  }
  use(variable);
}

void TreeBuilder::complete_assignment(Node& node) {
  Node& target = *node.children[0];
  if (target.is(Kind::variable)) {
    target.variable->assignments.push_back(node.last);
    // Its box is needed after the value is computed.
    use(*target.variable);
    return;
  }
  const Name name = target.last->name;
  program_.properties[name].is_field = true;
  const bool is_own = target[0].is(Kind::variable) && target[0].first->kind == kw_this && !classes_.empty();
  (is_own ? classes_.back()->fields : program_.outside_fields).insert(name);
}

void TreeBuilder::complete_function(Node& node) {
  node.first = function().name;
  node.function = &function();
  function().body = &node;
  if (function().is_initialiser) extend_life(*function().receiver);
  close_scope();
  functions_.pop_back();
}

}  // namespace tessera::lox
