#pragma once

#include <optional>
#include <span>

#include "ir/module.hpp"

namespace tessera::ir {

/// Builds the functions of a module, one at a time, in the order in which their nodes run.
///
/// A block falls through to the next one that is started, and what follows a terminator goes to a block that
/// nothing reaches. Operations on constants are folded where they are defined, and so are simple identities.
/// The builder trusts its caller's types: `verify` checks them.
class Builder {
 public:
  explicit Builder(Module& module) : module_(module) {}

  Module& module() { return module_; }
  Type pointer_type() const { return module_.layout.pointer; }

  void begin_function(SymbolId symbol, SignatureId signature);
  /// Adds the function to the module. An open last block ends in a trap.
  void end_function();
  /// Ends the function like `end_function`, but lends it to the caller until the next `begin_function`.
  const Function& finish();

  /// As far as it is built.
  const Function& function() const { return function_; }
  Value parameter(unsigned position) const { return static_cast<Value>(position); }
  Type type_of(Value value) const { return function_.nodes[value].type; }
  std::optional<std::int64_t> integer_of(Value value) const;
  /// Applies to the nodes built from now on.
  void set_position(Position position);

  // Values

  Value integer(Type type, std::int64_t value);
  Value floating(Type type, WidestFloat value) { return constant(type, float_bits(type, value)); }
  Value constant(Type type, Bits bits);
  Value address_of(SymbolId symbol);
  Value unary(Op op, Value a);
  /// Arithmetic or a comparison, on two values of one type.
  Value binary(Op op, Value a, Value b);
  /// An `add` that `is_exact`.
  Value exact_sum(Value a, std::int64_t number);
  Value convert(Op op, Type type, Value a);
  /// Truncates, extends or keeps an integer.
  Value resize(Type type, Value a, bool is_signed);
  Value select(Value condition, Value if_true, Value if_false);
  Value offset(Value address, std::int64_t bytes);

  // Variables, which have no address, and memory

  VariableId new_variable(Type type) { return function_.variables.add(type); }
  Value get(VariableId variable);
  void set(VariableId variable, Value value);

  SlotId new_slot(std::uint64_t size, std::uint32_t alignment) {
    return function_.slots.add({size, alignment});
  }
  Value address_of(SlotId slot);
  Value load(Type type, Value address, Access access = {});
  void store(Value address, Value value, Access access = {});
  void copy_memory(Value destination, Value source, Value size, std::uint32_t alignment);
  void zero_memory(Value destination, Value size, std::uint32_t alignment);
  /// `op` is `fence`, `light_fence` or `barrier`.
  void fence(Op op = Op::fence) { append({.op = op}); }
  Value compare_swap(Value address, Value expected, Value desired) {
    return append({.op = Op::compare_swap,
                   .type = type_of(desired),
                   .in = {index(address), index(expected), index(desired)}});
  }
  Value allocate(Value size, std::uint32_t alignment);
  Value stack_save();
  void stack_restore(Value saved);

  // Calls

  /// Gives the first scalar result; `result` gives the others. An aggregate result goes to `destination`,
  /// which the callee must have no other way to reach.
  Value call(SignatureId signature, Value callee, std::span<const Value> arguments,
             Value destination = Value::none);
  Value result(Value call, unsigned position) const { return static_cast<Value>(index(call) + position); }
  void va_begin(Value list);
  Value va_next(Type type, Value list);
  void va_aggregate(AggregateId aggregate, Value list, Value destination);

  // Control flow

  /// Says that the current block seldom runs.
  void mark_cold() { append({.op = Op::cold}); }
  BlockId new_block() { return function_.blocks.add({}); }
  void start(BlockId block);
  /// Only right after `start` or another `block_parameter`.
  Value block_parameter(Type type);
  /// Lets `jump_indirect` reach the block. `symbol` is an internal one of kind `label`.
  void name_block(BlockId block, SymbolId symbol) { function_.blocks[block].symbol = symbol; }
  /// Whether the current block still lacks its terminator.
  bool is_open() const { return current_ != BlockId::none; }

  void jump(BlockId target, std::span<const Value> arguments = {});
  /// Tests an integer against 0.
  void branch(Value condition, BlockId if_true, BlockId if_false);
  /// The cases are disjoint and in any order. Each runs upward from `low` to `high` in the value's type,
  /// signed or unsigned alike.
  void multiway(Value value, std::span<const Case> cases, BlockId otherwise);
  void jump_indirect(Value address);
  /// Gives 0, and later what a `jump_out` to the same room passes. Only memory is sure to last until then.
  Value landing(Value room) {
    return append({.op = Op::landing, .type = pointer_type(), .in = {index(room)}});
  }
  void jump_out(Value room, Value number) {
    append({.op = Op::jump_out, .in = {index(room), index(number)}});
    trap();
  }
  /// An aggregate is returned by its address.
  void ret(std::span<const Value> results = {});
  void ret(Value result) { ret({&result, 1}); }
  void trap();

  template <class Then, class Else>
  void if_else(Value condition, Then build_then, Else build_else) {
    const BlockId then_block = new_block();
    const BlockId else_block = new_block();
    const BlockId after = new_block();
    branch(condition, then_block, else_block);
    start(then_block);
    build_then();
    jump(after);
    start(else_block);
    build_else();
    start(after);
  }

  template <class Then>
  void if_then(Value condition, Then build_then) {
    if_else(condition, build_then, [] {});
  }

  /// `build_condition` returns the value to test before each round.
  template <class Condition, class Body>
  void while_loop(Condition build_condition, Body build_body) {
    const BlockId test = new_block();
    start(test);
    if_then(build_condition(), [&] {
      build_body();
      jump(test);
    });
  }

 private:
  Value append(const Node& node) {
    if (!is_open()) start(new_block());
    return function_.nodes.add(node);
  }
  void terminate(const Node& node);
  std::uint32_t add_list(std::span<const Value> values);

  std::optional<Value> fold(Op op, Type type, Value a, Value b);
  std::optional<Value> simplify_with_constant(Op op, Value a, std::int64_t b);
  std::optional<Value> simplify_conversion(Op op, Type type, Value a);

  Module& module_;
  Function function_;
  BlockId current_ = BlockId::none;
};

}  // namespace tessera::ir
