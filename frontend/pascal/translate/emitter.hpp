#pragma once

#include "frontend/pascal/meaning/environment.hpp"
#include "frontend/pascal/pascal.hpp"
#include "ir/builder.hpp"

namespace tessera::pascal {

using ir::BlockId;
using ir::Op;
using ir::Value;

/// Builds the IR that all parts of the translation need: constants, checks, and calls of the runtime.
/// An ordinal value is an `i32`, however it is stored.
class Emitter : public ir::Builder {
 public:
  Emitter(ir::Module& module, const Options& options) : Builder(module), options_(options) {}

  void begin(ir::SymbolId symbol, const ir::Signature& signature);
  void end();
  /// What is built from now on comes from there.
  void move_to(const Node& node);
  /// The same for a debugger alone: run-time errors keep their line.
  void mark_line(std::uint32_t line);

  ir::Type value_type(const Type* type) const;
  ir::Type stored_type(const Type* type) const;
  Value number(std::int64_t value) { return integer(ir::Type::i32, value); }
  Value word(std::int64_t value) { return integer(pointer_type(), value); }
  Value as_word(Value ordinal) { return resize(pointer_type(), ordinal, true); }
  Value with(Op op, Value a, std::int64_t b) { return binary(op, a, integer(type_of(a), b)); }
  Value line() { return number(line_); }
  Value load_scalar(const Type* type, Value address);
  void store_scalar(const Type* type, Value address, Value value);

  ir::SymbolId add_data(std::string name, ir::Data data);
  /// With a zero after them.
  Value address_of_bytes(const std::string& bytes, std::uint32_t alignment = 1);

  /// It lasts until `release_temporaries` goes below the present `temporary_count`.
  Value temporary(std::uint64_t size, std::uint32_t alignment);
  std::size_t temporary_count() const { return in_use_.size(); }
  void release_temporaries(std::size_t count);

  bool checks() const { return options_.checks; }
  /// Stops the program if the condition holds. `cause` is a literal.
  void fail_if(Value condition, std::string_view cause);
  void check_range(Value value, Range range, std::string_view cause);
  /// Leads to such a stop, or to nothing sensible without checks.
  BlockId failure(std::string_view cause);

  ir::SymbolId import(const std::string& name);
  Value call_c(const std::string& name, std::initializer_list<Value> arguments,
               ir::Type result = ir::Type::none);
  /// The runtime's `__pascal_NAME`.
  Value call_runtime(std::string_view name, std::initializer_list<Value> arguments,
                     ir::Type result = ir::Type::none) {
    return call_c("__pascal_" + std::string(name), arguments, result);
  }

 private:
  using Shape = std::pair<std::uint64_t, std::uint32_t>;

  const Options& options_;
  std::uint32_t line_ = 0;
  std::map<std::string, ir::SymbolId> imports_;
  std::map<std::pair<std::string, std::uint32_t>, ir::SymbolId> bytes_;

  std::map<std::pair<std::uint32_t, std::string_view>, BlockId> failures_;
  std::vector<std::pair<Shape, ir::SlotId>> in_use_;
  std::multimap<Shape, ir::SlotId> unused_;
};

}  // namespace tessera::pascal
