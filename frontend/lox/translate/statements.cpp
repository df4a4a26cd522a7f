// Functions, statements and variables.
#include "frontend/lox/translate/translation.hpp"

namespace tessera::lox {

void Translation::run() {
  if (routine().is_script()) {
    define(*image().program().clock,
           {call_runtime("start", {address(image().in_program(0))}), Form::permanent});
    execute_block(*routine().body);
    mark_line(routine().body->last->line);
    ret(call_runtime("finish", {}, module().layout.c_int));
  } else {
    receive_parameters();
    for (const Node* statement : routine().body->children) execute(*statement);
    mark_line(routine().body->last->line);
    if (is_open() && routine().body->falls_through) give({word(lox_nil), Form::permanent});
  }
  end();
}

void Translation::receive_parameters() {
  const Function& self = routine();
  unsigned position = self.is_sealed && !self.has_environment() ? 1 : 2;
  if (self.has_environment()) {
    const Address owner = image().in_program(offsetof(LoxProgram, owner));
    add_local(self.environment, {self.method_of ? load(Type::i64, address(owner)) : parameter(1)});
  }
  if (self.receiver) add_local(*self.receiver, {parameter(1)});
  for (const Variable* variable : self.parameters) {
    const Value value = parameter(position++);
    add_local(*variable, {value, type_of(value) == Type::f64 ? Form::number : Form::any});
  }
  for (const Variable* variable : self.parameters) put_in_box(*variable);
}

// Statements

void Translation::execute(const Node& node) {
  if (!is_open()) return;
  mark_line(node.first->line);
  switch (node.kind) {
    case Kind::print: call_runtime("print", {boxed(evaluate(node[0]))}, Type::none); break;
    case Kind::return_statement: give(evaluate(node[0])); break;
    case Kind::block: execute_block(node); break;
    case Kind::if_statement: execute_if(node); break;
    case Kind::loop: execute_loop(node); break;
    case Kind::function_declaration: declare_function(node); break;
    case Kind::class_declaration: declare_class(node); break;
    case Kind::variable_declaration: {
      const Operand value = evaluate(node[1]);
      move_to(node.last);
      define(*node[0].variable, value);
      break;
    }
    default: evaluate(node[0]);
  }
  if (!node.falls_through && is_open()) trap();
}

void Translation::execute_block(const Node& block) {
  const std::size_t roots = root_count();
  for (const Node* statement : block.children) execute(*statement);
  release(roots);
}

void Translation::execute_if(const Node& node) {
  Label yes = new_label();
  Label no = new_label();
  test(node[0], yes, no);
  arrive(yes);
  execute(node[1]);
  if (node.children.size() == 2) {
    go(no);
    return arrive(no);
  }
  Label after = new_label();
  go(after);
  arrive(no);
  execute(node[2]);
  go(after);
  arrive(after);
}

void Translation::execute_loop(const Node& node) {
  enter_loop(*node.loop);
  Label head = new_label();
  Label body = new_label();
  Label after = new_label();
  go(head);
  arrive(head);
  if (node[0].is(Kind::nothing)) {
    go(body);
  } else {
    test(node[0], body, after);
  }
  arrive(body);
  execute(node[2]);
  mark_line(node.first->line);
  if (is_open()) evaluate(node[1]);
  go(head);
  arrive(after);
}

void Translation::give(Operand result) {
  if (routine().is_initialiser) result = read(*routine().receiver);
  ret(routine().is_sealed && routine().gives_number ? unboxed(result) : boxed(result));
}

// Closures and classes. The variable is set before the captures are taken, since it may be one of them.

void Translation::fill(Value object, std::size_t start, const Captures& captures) {
  for (std::size_t number = 0; number < captures.variables.size(); ++number)
    store_at(object, start + 8 * number, boxed(content_of(*captures.variables[number])));
}

void Translation::declare_function(const Node& node) {
  const Variable& variable = *node[0].variable;
  const Function& declared = *node[1].function;
  move_to(node.first);
  if (declared.is_sealed && !declared.has_environment())
    return define(variable, {word(lox_nil), Form::permanent});
  if (variable.is_single())
    return define(variable, {address_of(image().permanent_closure(declared)), Form::permanent});

  define(variable, {word(lox_nil), Form::permanent});
  const auto count = static_cast<std::uint32_t>(declared.own_captures.variables.size());
  const Value closure = allocate_object(sizeof(LoxClosure) + std::size_t{8} * count,
                                        lox_closure_tag + declared.parameters.size());
  store_at(closure, offsetof(LoxClosure, code), address_of(image().code_of(declared)));
  store_at(closure, offsetof(LoxClosure, name), integer(Type::i32, image().name_number(variable.name)));
  store_at(closure, offsetof(LoxClosure, capture_count), integer(Type::i32, count));
  write(variable, {closure});
  fill(closure, sizeof(LoxClosure), declared.own_captures);
}

void Translation::declare_class(const Node& node) {
  const Variable& variable = *node[0].variable;
  const Class& declared = *node.declared_class;
  move_to(node.first);
  if (!variable.is_global()) define(variable, {word(lox_nil), Form::permanent});
  Value superclass = word(lox_undefined);
  if (declared.super) {
    superclass = boxed(evaluate(node[1]));
    move_to(node[1].last);
    define(*declared.super, {superclass});
  }
  save_roots();
  const Value made =
      call_at(add_site(), "make_class", {address_of(image().declaration_of(declared)), superclass});
  write(variable, {made});
  fill(made, sizeof(LoxClass), declared.captures);
}

// Variables

/// A global number that only the script uses can stay in a register.
bool Translation::is_in_data(const Variable& variable) {
  if (!variable.is_single()) return false;
  return variable.is_captured || (variable.is_global() && !Image::is_unboxed(variable));
}

void Translation::add_local(const Variable& variable, Operand value) {
  const bool is_plain_number = variable.is_number && !variable.is_boxed();
  const auto [entry, is_new] = locals_.try_emplace(&variable);
  Local& local = entry->second;
  if (is_new) {
    local.holder = new_variable(is_plain_number ? Type::f64 : Type::i64);
    local.root = is_plain_number ? no_root : add_root(variable, local.holder);
  }
  set(local.holder, is_plain_number ? unboxed(value) : boxed(value));
  if (!is_plain_number) note_change(local.root, value.form == Form::number);
}

void Translation::put_in_box(const Variable& variable) {
  if (!variable.is_boxed()) return;
  const Value box = allocate_object(sizeof(LoxBox), lox_box_tag);
  store_at(box, offsetof(LoxBox, value), get(locals_.at(&variable).holder));
  add_local(variable, {box});
}

void Translation::define(const Variable& variable, Operand value) {
  if (is_in_data(variable)) return write(variable, value);
  add_local(variable, value);
  put_in_box(variable);
}

Operand Translation::content_of(const Variable& variable) {
  const Function& self = routine();
  if (variable.owner != &self) {
    const Captures& captures = self.method_of ? self.method_of->captures : self.own_captures;
    const std::size_t start = self.method_of ? sizeof(LoxClass) : sizeof(LoxClosure);
    return {load_at(content_of(self.environment).value,
                    start + std::size_t{8} * captures.positions.at(&variable))};
  }
  const Local& local = locals_.at(&variable);
  const Value value = get(local.holder);
  if (local.root == no_root) return {value, Form::number};
  return holds_number(local.root) ? Operand{unboxed({value}), Form::number} : Operand{value};
}

Operand Translation::read(const Variable& variable) {
  if (is_in_data(variable)) {
    const Value home = address(image().home_of(variable));
    return Image::is_unboxed(variable) ? Operand{load(Type::f64, home), Form::number}
                                       : Operand{load(Type::i64, home)};
  }
  const Operand content = content_of(variable);
  if (variable.is_boxed()) return {load_at(content.value, offsetof(LoxBox, value))};
  return variable.owner->receiver == &variable ? Operand{content.value, Form::object} : content;
}

void Translation::write(const Variable& variable, Operand value) {
  if (is_in_data(variable)) {
    store(address(image().home_of(variable)), Image::is_unboxed(variable) ? unboxed(value) : boxed(value));
  } else if (variable.is_boxed()) {
    store_at(content_of(variable).value, offsetof(LoxBox, value), boxed(value));
  } else {
    add_local(variable, value);
  }
}

}  // namespace tessera::lox
