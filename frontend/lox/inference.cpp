// Finds what is always a number, over the whole program. Everything is guessed to be one; what plainly is not
// is refuted, and so is all that it flows into. An operation that fails gives no value, so `a + 1` is a
// number.
#include "frontend/lox/tree.hpp"

namespace tessera::lox {
namespace {

class Inference {
 public:
  explicit Inference(Program& program) : program_(program) {}

  void run() {
    seal_functions();
    for (Node& node : program_.nodes) constrain(node);
    for (Function& function : program_.functions) constrain(function);
    for (auto& [name, property] : program_.properties) constrain(property);
    for (const Class& declared : program_.classes) {
      if (declared.super) refute(declared.super->is_number);
    }
    refute(program_.clock->is_number);

    while (!refuted_.empty()) {
      const Guess& guess = *refuted_.back();
      refuted_.pop_back();
      for (std::uint32_t at = guess.first_link; at != Guess::no_link; at = links_[at].next)
        refute(*links_[at].to);
    }
  }

 private:
  struct Link {
    Guess* to;
    std::uint32_t next;
  };

  void refute(Guess& guess) {
    if (guess.lives > 0 && --guess.lives == 0) refuted_.push_back(&guess);
  }

  void flow(Guess& from, Guess& to) {
    links_.push_back({&to, from.first_link});
    from.first_link = links_.size() - 1;
  }

  void seal_functions() {
    for (const Variable& variable : program_.variables) {
      if (variable.function) variable.function->is_sealed = variable.is_constant();
    }
    for (const Node& node : program_.nodes) {
      Function* const function = known_function(node.is(Kind::call) ? node[0] : node);
      if (!function) continue;
      if (node.is(Kind::call) ? node.argument_count() != function->parameters.size() : !node.is_callee)
        function->is_sealed = false;
    }
  }

  void constrain(Function& function) {
    if (function.is_initialiser || function.body->falls_through) refute(function.gives_number);
    if (function.receiver) refute(function.receiver->is_number);
    if (function.is_sealed) return;
    for (Variable* parameter : function.parameters) refute(parameter->is_number);
  }

  void constrain(Property& property) {
    if (property.is_field) refute(property.gives_number);
    for (Function* method : property.methods) {
      refute(property.is_number);
      flow(method->gives_number, property.gives_number);
    }
  }

  Guess& guess_of_place(const Node& node) {
    return node.is(Kind::property) ? program_.properties.at(node.last->name).is_number
                                   : node.variable->is_number;
  }

  void constrain(Node& node) {
    const auto take_children = [&] {
      for (Node* child : node.children) flow(child->is_number, node.is_number);
    };
    switch (node.kind) {
      case Kind::variable:
      case Kind::property: return flow(guess_of_place(node), node.is_number);
      case Kind::group:
      case Kind::logical: return take_children();
      case Kind::call: return constrain_call(node);
      case Kind::assignment: flow(node.children[1]->is_number, node.is_number); [[fallthrough]];
      case Kind::variable_declaration: return flow(node.children[1]->is_number, guess_of_place(node[0]));
      case Kind::function_declaration:
      case Kind::class_declaration: return refute(guess_of_place(node[0]));
      case Kind::return_statement: return flow(node.children[0]->is_number, node.function->gives_number);
      case Kind::literal:
      case Kind::unary:
      case Kind::binary: break;
      default: return refute(node.is_number);
    }
    switch (node.first->kind) {
      case TokenKind::plus: node.is_number.lives = 2; return take_children();
      case TokenKind::number:
      case TokenKind::minus:
      case TokenKind::star:
      case TokenKind::slash: return;
      default: return refute(node.is_number);
    }
  }

  void constrain_call(Node& call) {
    const Node& callee = call[0];
    if (Function* const function = known_function(callee)) {
      flow(function->gives_number, call.is_number);
      for (std::size_t number = 0; function->is_sealed && number < call.argument_count(); ++number)
        flow(call.children[number + 1]->is_number, function->parameters[number]->is_number);
    } else if (callee.is(Kind::property) || callee.is(Kind::inherited)) {
      flow(program_.properties.at(callee.last->name).gives_number, call.is_number);
    } else if (callee.variable != program_.clock || !program_.clock->is_constant()) {
      refute(call.is_number);
    }
  }

  Program& program_;
  std::vector<Link> links_;
  std::vector<Guess*> refuted_;
};

}  // namespace

void infer(Program& program) {
  Inference(program).run();
}

}  // namespace tessera::lox
