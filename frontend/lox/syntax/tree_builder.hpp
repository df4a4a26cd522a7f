// The grammar's actions. Names are resolved as they are read, because an error in one takes part in recovery:
// after any error the parser goes on in silence to the end of the declaration, and then skips to the next.
#pragma once

#include "frontend/lox/tree.hpp"

namespace tessera::lox {

class TreeBuilder {
 public:
  explicit TreeBuilder(Program& program);
  /// Throws `Rejected` if there was an error.
  void finish();

  const Token* next() const { return next_; }
  void advance();
  void report(const Token& token, std::string_view message);
  void reject_last(std::string_view message) { report(next_[-1], message); }
  void recover();
  void descend();
  void ascend() { --depth_; }

  std::size_t height() const { return stack_.size(); }
  /// Makes the nodes from `height` on the children of a new one.
  void gather(Kind kind, const Token* first, std::size_t height);
  bool has_target() const;

  void open_scope() { scope_starts_.push_back(locals_.size()); }
  void close_scope();
  void open_loop();
  void open_function();
  void open_method();
  void open_class();
  void inherit();
  void limit_parameters();
  void add_parameter();
  void count_argument();
  void open_arguments() { argument_starts_.push_back(height()); }
  void check_super();
  void check_return();
  void check_returned_value();

 private:
  struct OpenFunction {
    Function* function;
    std::vector<Loop*> loops{};
  };

  Function& function() { return *functions_.back().function; }
  void report(std::string_view message);
  [[noreturn]] void give_up(std::string_view message);

  Function& push_function();
  Variable& add_variable(Name name);
  Variable& declare(Name name);
  Variable& find(Name name);
  void use(Variable& variable);
  void extend_life(Variable& variable);
  Node* hidden_variable(TokenKind keyword);

  void complete(Node& node);
  void complete_variable(Node& node);
  void complete_assignment(Node& node);
  void complete_function(Node& node);

  Program& program_;
  const Token* next_;
  std::string errors_;
  bool is_recovering_ = false;
  unsigned depth_ = 0;
  std::vector<Node*> stack_;
  std::vector<std::size_t> argument_starts_;

  std::vector<OpenFunction> functions_;
  std::vector<Class*> classes_;
  std::vector<std::size_t> scope_starts_;
  std::vector<Variable*> locals_;
  /// The locals of each name, the innermost last.
  std::unordered_map<Name, std::vector<Variable*>> bindings_;
  std::unordered_map<Name, Variable*> globals_;
};

}  // namespace tessera::lox
