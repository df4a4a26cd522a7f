#include "ir/builder.hpp"

#include <algorithm>
#include <bit>

#include "support/bits.hpp"

namespace tessera::ir {
namespace {

Access aligned_to(std::uint32_t alignment) {
  return {.log_alignment = static_cast<std::uint8_t>(std::countr_zero(alignment))};
}

}  // namespace

void Builder::begin_function(SymbolId symbol, SignatureId signature) {
  function_.symbol = symbol;
  function_.signature = signature;
  function_.nodes.clear();
  function_.blocks.clear();
  function_.order.clear();
  function_.variables.clear();
  function_.slots.clear();
  function_.lists.clear();
  function_.cases.clear();
  function_.wide_constants.clear();
  function_.positions.clear();
  current_ = BlockId::none;

  start(new_block());
  for (const Passed& parameter : module_.signatures[signature].parameters) block_parameter(parameter.type);
}

const Function& Builder::finish() {
  trap();
  if (!function_.positions.empty() && function_.positions.back().first == function_.nodes.next_id()) {
    function_.positions.pop_back();
  }
  return function_;
}

void Builder::end_function() {
  // The copy has no spare capacity, and the builder keeps its buffers.
  module_.functions.push_back(finish());
}

std::optional<std::int64_t> Builder::integer_of(Value value) const {
  const Node& node = function_.nodes[value];
  if (node.op != Op::constant || !is_integer(node.type)) return std::nullopt;
  return node.integer();
}

void Builder::set_position(Position position) {
  std::vector<PositionMark>& marks = function_.positions;
  if (!marks.empty() && marks.back().first == function_.nodes.next_id()) marks.pop_back();
  if (marks.empty() || marks.back().position != position)
    marks.push_back({function_.nodes.next_id(), position});
}

Value Builder::integer(Type type, std::int64_t value) {
  return append(constant_node(type, sign_extend(value, bit_width(type))));
}

Value Builder::constant(Type type, Bits bits) {
  if (is_integer(type)) return integer(type, bits.low);
  if (bit_width(type) <= 64) return append(constant_node(type, bits.low));
  function_.wide_constants.push_back(bits);
  return append(constant_node(type, function_.wide_constants.size() - 1));
}

Value Builder::address_of(SymbolId symbol) {
  return append({.op = Op::symbol, .type = pointer_type(), .in = {0, index(symbol)}});
}

Value Builder::unary(Op op, Value a) {
  if (const auto folded = fold(op, type_of(a), a, a)) return *folded;
  return append({.op = op, .type = type_of(a), .in = {index(a)}});
}

Value Builder::binary(Op op, Value a, Value b) {
  const Type operand_type = type_of(a);
  const Type type = is_comparison(op) ? Type::i32 : operand_type;
  if (function_.nodes[a].op == Op::constant) {
    if (const auto folded = fold(op, type, a, b)) return *folded;
    if (const auto other = swapped(op); other && is_integer(operand_type)) {
      op = *other;
      std::swap(a, b);
    }
  }
  if (const auto right = integer_of(b); right && type_of(b) == operand_type) {
    if (const auto simpler = simplify_with_constant(op, a, *right)) return *simpler;
  }
  const Type source = is_comparison(op) ? operand_type : Type::none;
  return append({.op = op, .type = type, .source = source, .in = {index(a), index(b)}});
}

Value Builder::exact_sum(Value a, std::int64_t number) {
  const Value b = integer(type_of(a), number);
  if (number == 0 || integer_of(a)) return binary(Op::add, a, b);
  return append({.op = Op::add, .type = type_of(a), .in = {index(a), index(b), 1}});
}

Value Builder::convert(Op op, Type type, Value a) {
  if (const auto folded = fold(op, type, a, a)) return *folded;
  if (const auto simpler = simplify_conversion(op, type, a)) return *simpler;
  return append({.op = op, .type = type, .source = type_of(a), .in = {index(a)}});
}

Value Builder::resize(Type type, Value a, bool is_signed) {
  if (type == type_of(a)) return a;
  if (bit_width(type) < bit_width(type_of(a))) return convert(Op::trunc, type, a);
  return convert(is_signed ? Op::sext : Op::zext, type, a);
}

Value Builder::select(Value condition, Value if_true, Value if_false) {
  if (const auto known = integer_of(condition)) return *known != 0 ? if_true : if_false;
  return append({.op = Op::select,
                 .type = type_of(if_true),
                 .in = {index(condition), index(if_true), index(if_false)}});
}

Value Builder::offset(Value address, std::int64_t bytes) {
  return bytes == 0 ? address : binary(Op::add, address, integer(pointer_type(), bytes));
}

Value Builder::get(VariableId variable) {
  return append({.op = Op::get, .type = function_.variables[variable], .in = {0, index(variable)}});
}

void Builder::set(VariableId variable, Value value) {
  append({.op = Op::set, .source = type_of(value), .in = {index(value), index(variable)}});
}

Value Builder::address_of(SlotId slot) {
  return append({.op = Op::slot, .type = pointer_type(), .in = {0, index(slot)}});
}

Value Builder::load(Type type, Value address, Access access) {
  return append({.op = Op::load, .type = type, .access = access, .in = {index(address)}});
}

void Builder::store(Value address, Value value, Access access) {
  append({.op = Op::store, .source = type_of(value), .access = access, .in = {index(address), index(value)}});
}

void Builder::copy_memory(Value destination, Value source, Value size, std::uint32_t alignment) {
  append({.op = Op::copy_memory,
          .access = aligned_to(alignment),
          .in = {index(destination), index(source), index(size)}});
}

void Builder::zero_memory(Value destination, Value size, std::uint32_t alignment) {
  append({.op = Op::zero_memory, .access = aligned_to(alignment), .in = {index(destination), index(size)}});
}

Value Builder::allocate(Value size, std::uint32_t alignment) {
  return append(
      {.op = Op::allocate, .type = pointer_type(), .access = aligned_to(alignment), .in = {index(size)}});
}

Value Builder::stack_save() {
  return append({.op = Op::stack_save, .type = pointer_type()});
}

void Builder::stack_restore(Value saved) {
  append({.op = Op::stack_restore, .in = {index(saved)}});
}

std::uint32_t Builder::add_list(std::span<const Value> values) {
  const std::uint32_t start = function_.lists.size();
  function_.lists.insert(function_.lists.end(), values.begin(), values.end());
  return start;
}

Value Builder::call(SignatureId signature, Value callee, std::span<const Value> arguments,
                    Value destination) {
  const Signature& called = module_.signatures[signature];
  function_.lists.push_back(static_cast<Value>(signature));
  const std::uint32_t start = add_list(arguments);
  if (destination != Value::none) function_.lists.push_back(destination);
  const std::uint32_t size = function_.lists.size() - start;

  const bool gives_scalars = !called.results.empty() && !called.returns_aggregate();
  const Type type = gives_scalars ? called.results[0].type : Type::none;
  const Value first = append({.op = Op::call, .type = type, .in = {index(callee), start, size}});
  for (std::size_t position = 1; position < called.results.size(); ++position) {
    append({.op = Op::result, .type = called.results[position].type});
  }
  return first;
}

void Builder::va_begin(Value list) {
  append({.op = Op::va_begin, .in = {index(list)}});
}

Value Builder::va_next(Type type, Value list) {
  return append({.op = Op::va_next, .type = type, .in = {index(list)}});
}

void Builder::va_aggregate(AggregateId aggregate, Value list, Value destination) {
  append({.op = Op::va_aggregate, .in = {index(list), index(destination), index(aggregate)}});
}

void Builder::start(BlockId block) {
  jump(block);
  function_.blocks[block].first = function_.nodes.size();
  function_.order.push_back(block);
  current_ = block;
}

Value Builder::block_parameter(Type type) {
  return append({.op = Op::parameter, .type = type});
}

void Builder::terminate(const Node& node) {
  if (!is_open()) return;
  function_.nodes.add(node);
  function_.blocks[current_].end = function_.nodes.size();
  current_ = BlockId::none;
}

void Builder::jump(BlockId target, std::span<const Value> arguments) {
  const std::uint32_t size = arguments.size();
  terminate({.op = Op::jump, .in = {index(target), add_list(arguments), size}});
}

void Builder::branch(Value condition, BlockId if_true, BlockId if_false) {
  if (const auto known = integer_of(condition)) return jump(*known != 0 ? if_true : if_false);
  terminate({.op = Op::branch, .in = {index(condition), index(if_true), index(if_false)}});
}

void Builder::multiway(Value value, std::span<const Case> cases, BlockId otherwise) {
  const unsigned width = bit_width(type_of(value));
  const auto greatest = static_cast<std::int64_t>(zero_extend(-1, width) >> 1);
  std::vector<Case>& all = function_.cases;
  all.push_back({0, 0, otherwise});
  const std::uint32_t start = all.size();
  for (const Case& item : cases) {
    const std::int64_t low = sign_extend(item.low, width);
    const std::int64_t high = sign_extend(item.high, width);
    if (low <= high) {
      all.push_back({low, high, item.target});
    } else {
      all.push_back({low, greatest, item.target});
      all.push_back({-greatest - 1, high, item.target});
    }
  }

  if (const auto known = integer_of(value)) {
    const auto taken = std::find_if(all.begin() + start, all.end(), [&](const Case& item) {
      return item.low <= *known && *known <= item.high;
    });
    return jump(taken == all.end() ? otherwise : taken->target);
  }
  std::sort(all.begin() + start, all.end(), [](const Case& a, const Case& b) { return a.low < b.low; });
  const std::uint32_t size = all.size() - start;
  terminate({.op = Op::multiway, .in = {index(value), start, size}});
}

void Builder::jump_indirect(Value address) {
  terminate({.op = Op::jump_indirect, .in = {index(address)}});
}

void Builder::ret(std::span<const Value> results) {
  const std::uint32_t size = results.size();
  terminate({.op = Op::ret, .in = {0, add_list(results), size}});
}

void Builder::trap() {
  terminate({.op = Op::trap});
}

}  // namespace tessera::ir
