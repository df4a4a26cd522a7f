// Builds the IR for values, checks and the collector's roots.
//
// Each function gets a frame on a stack of the program's own. A local or a temporary that may be an object
// has a word there, which is written only before something that can collect, and only if it is still needed
// and has changed. Objects do not move, so the word is never read back.
#pragma once

#include <cstddef>

#include "frontend/lox/translate/image.hpp"

namespace tessera::lox {

using ir::BlockId;
using ir::Op;
using ir::Type;
using ir::Value;

enum class Form : std::uint8_t {
  any,
  object,
  permanent,  ///< No number, and nothing that the collector frees.
  number,     ///< An `f64`.
  truth,      ///< An `i32`, 0 or 1.
};

struct Operand {
  Value value;
  Form form = Form::any;
};

/// What is known at a place in the code. The masks have a bit for each of the frame's first words.
struct Knowledge {
  std::uint64_t saved = ~std::uint64_t{0};
  std::uint64_t numbers = ~std::uint64_t{0};
  bool has_checked_stack = true;
};

/// A block, and what holds on all ways to it so far.
struct Label {
  BlockId block;
  Knowledge known{};
};

class Emitter : public ir::Builder {
 protected:
  Emitter(Image& image, const Function& function);
  void end();

  // Values

  Value word(std::int64_t number) { return integer(Type::i64, number); }
  Value address(Address place) { return offset(address_of(place.symbol), place.offset); }
  Value load_at(Value base, std::size_t bytes, Type type = Type::i64);
  void store_at(Value base, std::size_t bytes, Value value);
  Value boxed(Operand operand);
  /// Without a check.
  Value unboxed(Operand operand);
  Value is_number(Value value);
  Value is_object(Operand operand);
  Value is_true(Operand operand);

  // Control

  Label new_label() { return {new_block()}; }
  void go(Label& label, std::span<const Value> arguments = {});
  void fork(Value condition, Label& yes, Label& no);
  void arrive(const Label& label);
  /// Gives up what the loop may change.
  void enter_loop(const Loop& loop);

  /// Goes on where the condition holds, and otherwise to `slow`.
  void guard(Value condition, BlockId slow);
  /// Ends the quick way with its results, and starts the slow one. Gives the block where they meet.
  BlockId begin_slow_way(BlockId slow, std::initializer_list<Value> quick_results);
  /// Gives the results of either way; they are consecutive values.
  Value end_slow_way(BlockId meeting, std::initializer_list<Value> slow_results);

  // The runtime

  /// What follows belongs to that token: for the line of an error, and for what is still needed.
  void move_to(const Token* place) {
    place_ = place;
    mark_line(place->line);
  }
  /// For a debugger alone.
  void mark_line(std::uint32_t line);
  void require(Value condition, LoxFailure failure, std::uint32_t name = lox_no_name);
  std::uint32_t add_site(std::uint32_t name = lox_no_name);
  Value call_with(Value code, std::span<const Value> arguments, Type result);
  Value call_runtime(const std::string& name, std::initializer_list<Value> arguments,
                     Type result = Type::i64);
  Value call_at(std::uint32_t site, const std::string& name, std::initializer_list<Value> arguments,
                Type result = Type::i64);
  Value allocate_object(std::size_t size, std::uint32_t tag);
  /// Saves the roots, and gives the frame for a call of Lox code.
  Value callee_frame(bool may_call_further);

  // Roots

  std::size_t root_count() const { return roots_.size(); }
  void hold(Operand operand);
  /// Gives the number of its word.
  std::size_t add_root(const Variable& variable, ir::VariableId holder);
  void release(std::size_t count) { roots_.resize(count); }
  void note_change(std::size_t root, bool is_a_number);
  void note_number(std::size_t root) { known_.numbers |= bit(root); }
  bool holds_number(std::size_t root) const { return (known_.numbers & bit(root)) != 0; }
  void save_roots();
  /// Comes before a quick way whose slow way saves the roots, so that not every slow way saves many.
  void limit_unsaved_roots();

  Image& image() { return image_; }
  const Function& routine() const { return function_; }

 private:
  struct Root {
    Value temporary = Value::none;
    const Variable* variable = nullptr;
    ir::VariableId holder = ir::VariableId::none;
  };

  static constexpr std::size_t tracked_roots = 64;
  static std::uint64_t bit(std::size_t root) { return root < tracked_roots ? std::uint64_t{1} << root : 0; }
  std::uint64_t unsaved_roots() const;
  void save(std::size_t root);
  std::uint32_t frame_words() const;

  Image& image_;
  const Function& function_;
  Value frame_;
  const Token* place_;
  std::vector<Root> roots_;
  Knowledge known_;
  Knowledge known_on_quick_way_;
  ir::SlotId stack_probe_ = ir::SlotId::none;
  /// By line, failure and name.
  std::map<std::tuple<std::uint32_t, LoxFailure, std::uint32_t>, std::pair<BlockId, std::uint32_t>> failures_;
};

}  // namespace tessera::lox
