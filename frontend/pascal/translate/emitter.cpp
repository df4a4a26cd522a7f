#include "frontend/pascal/translate/emitter.hpp"

namespace tessera::pascal {

void Emitter::begin(ir::SymbolId symbol, const ir::Signature& signature) {
  begin_function(symbol, module().signatures.intern(signature));
  in_use_.clear();
  unused_.clear();
}

void Emitter::end() {
  for (const auto& [key, block] : std::exchange(failures_, {})) {
    start(block);
    mark_line(key.first);
    if (checks()) call_runtime("fail", {address_of_bytes(std::string(key.second)), number(key.first)});
    trap();
  }
  end_function();
}

void Emitter::move_to(const Node& node) {
  line_ = node.token->line;
  mark_line(line_);
}

void Emitter::mark_line(std::uint32_t line) {
  if (options_.records_positions) set_position({0, line, 0});
}

ir::Type Emitter::value_type(const Type* type) const {
  return type->is(Type::ordinal) ? ir::Type::i32 : type->is(Type::real) ? ir::Type::f64 : pointer_type();
}

ir::Type Emitter::stored_type(const Type* type) const {
  return type->is(Type::ordinal) ? ir::integer_type(type->size) : value_type(type);
}

Value Emitter::load_scalar(const Type* type, Value address) {
  const Value stored = load(stored_type(type), address);
  return type->is(Type::ordinal) ? resize(ir::Type::i32, stored, false) : stored;
}

void Emitter::store_scalar(const Type* type, Value address, Value value) {
  store(address, type->is(Type::ordinal) ? resize(stored_type(type), value, false) : value);
}

ir::SymbolId Emitter::add_data(std::string name, ir::Data data) {
  data.symbol = module().symbols.add({std::move(name)});
  return module().data.emplace_back(std::move(data)).symbol;
}

Value Emitter::address_of_bytes(const std::string& bytes, std::uint32_t alignment) {
  const auto [entry, is_new] = bytes_.try_emplace({bytes, alignment});
  if (is_new)
    entry->second =
        add_data({}, {.size = bytes.size() + 1, .alignment = alignment, .is_constant = true, .bytes = bytes});
  return address_of(entry->second);
}

Value Emitter::temporary(std::uint64_t size, std::uint32_t alignment) {
  const Shape shape{size, alignment};
  const auto unused = unused_.extract(shape);
  return address_of(in_use_.emplace_back(shape, unused ? unused.mapped() : new_slot(size, alignment)).second);
}

void Emitter::release_temporaries(std::size_t count) {
  for (; in_use_.size() > count; in_use_.pop_back()) unused_.insert(in_use_.back());
}

void Emitter::fail_if(Value condition, std::string_view cause) {
  if (!checks() || integer_of(condition) == 0) return;
  const BlockId next = new_block();
  branch(condition, failure(cause), next);
  start(next);
}

void Emitter::check_range(Value value, Range range, std::string_view cause) {
  if (!checks()) return;
  if (range.high == integer_range.high) return fail_if(with(Op::lt, value, range.low), cause);
  if (range.low == integer_range.low) return fail_if(with(Op::gt, value, range.high), cause);
  // At the width of an address, the optimiser can tell what a check that passed says of the value.
  if (range.low != 0 && bit_width(pointer_type()) > bit_width(type_of(value))) value = as_word(value);
  fail_if(with(Op::ugt, with(Op::add, value, -range.low), range.high - range.low), cause);
}

BlockId Emitter::failure(std::string_view cause) {
  const auto [entry, is_new] = failures_.try_emplace({line_, cause});
  if (is_new) entry->second = new_block();
  return entry->second;
}

ir::SymbolId Emitter::import(const std::string& name) {
  const auto [entry, is_new] = imports_.try_emplace(name);
  if (is_new) {
    entry->second = module().symbols.add({name, ir::SymbolKind::function, ir::Linkage::external});
    module().symbols.back().never_returns = name == "__pascal_fail" || name == "__pascal_halt";
  }
  return entry->second;
}

Value Emitter::call_c(const std::string& name, std::initializer_list<Value> arguments, ir::Type result) {
  ir::Signature signature;
  for (const Value argument : arguments) signature.parameters.push_back({type_of(argument)});
  if (result != ir::Type::none) signature.results.push_back({result});
  return call(module().signatures.intern(signature), address_of(import(name)), arguments);
}

}  // namespace tessera::pascal
