#pragma once

#include "frontend/lox/translate/emitter.hpp"

namespace tessera::lox {

/// Translates one function, or the script.
class Translation : Emitter {
 public:
  Translation(Image& image, const Function& function) : Emitter(image, function) {}
  void run();

 private:
  static constexpr std::size_t no_root = SIZE_MAX;

  /// It holds an `f64` if it has no root, and otherwise a value or a box.
  struct Local {
    ir::VariableId holder;
    std::size_t root;
  };

  using Operands = std::vector<Operand>;

  // statements.cpp
  void receive_parameters();
  void execute(const Node& node);
  void execute_block(const Node& block);
  void execute_if(const Node& node);
  void execute_loop(const Node& node);
  void give(Operand result);
  void declare_function(const Node& node);
  void declare_class(const Node& node);
  void fill(Value object, std::size_t start, const Captures& captures);

  static bool is_in_data(const Variable& variable);
  void add_local(const Variable& variable, Operand value);
  void put_in_box(const Variable& variable);
  void define(const Variable& variable, Operand value);
  /// The value of a local or a capture, or its box.
  Operand content_of(const Variable& variable);
  Operand read(const Variable& variable);
  void write(const Variable& variable, Operand value);

  // expressions.cpp
  Operand evaluate(const Node& node);
  Operand evaluate_by_kind(const Node& node);
  void test(const Node& condition, Label& yes, Label& no);
  Operand literal(const Token& token);
  void check_defined(const Node& variable, const Token* place);
  Operand assign(const Node& node);
  Operand logical(const Node& node, Operand left);
  Operand operate(const Node& node, Operand left);
  Value number_of(const Node& node, Operand operand, const Node& operation, LoxFailure failure);
  Value are_equal(Operand left, Operand right);
  Operand add_unknown(Operand left, Operand right);

  // calls.cpp
  Value cached(std::uint32_t site, std::size_t offset, Type type);
  /// Gives the slow way, for other shapes than the site's.
  BlockId guard_shape(Operand object, std::uint32_t site, LoxFailure failure);
  Operand get_property(const Node& node);
  Operand set_property(const Node& node);
  Operand bind_inherited(const Node& node);

  Operand evaluate_call(const Node& call);
  /// Holds them all.
  Operands evaluate_arguments(const Node& call);
  Operand call_known(const Function& callee, Value self, const Operands& arguments);
  Operand call_code(Value code, Value self, const Operands& arguments);
  Operand call_method(const Node& call);
  Operand call_inherited(const Node& call);
  Value instantiate(Value class_object);
  Value prepared_receiver();

  std::unordered_map<const Variable*, Local> locals_;
};

}  // namespace tessera::lox
