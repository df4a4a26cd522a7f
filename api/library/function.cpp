// `Function`. Each member checks all its arguments before it builds anything.
#include <algorithm>
#include <bit>

#include "api/library/state.hpp"

namespace tessera {
namespace {

using api::FunctionState;
constexpr ir::Type any_integer = ir::Type::none;

/// By the public operator.
constexpr auto operators = [] {
  using enum ir::Op;
  return std::array{neg,
                    abs,
                    bit_not,
                    clz,
                    ctz,
                    popcount,
                    bswap,
                    add,
                    sub,
                    mul,
                    div,
                    rem,
                    udiv,
                    urem,
                    bit_and,
                    bit_or,
                    bit_xor,
                    shl,
                    shr,
                    sar,
                    eq,
                    ne,
                    lt,
                    le,
                    gt,
                    ge,
                    ult,
                    ule,
                    ugt,
                    uge,
                    unordered,
                    add_overflows,
                    sub_overflows,
                    mul_overflows,
                    umul_overflows,
                    sext,
                    zext,
                    trunc,
                    fext,
                    ftrunc,
                    itof,
                    utof,
                    ftoi,
                    ftou,
                    bitcast};
}();
static_assert(operators.size() == index(Op::bitcast) + 1);

/// `member` is the one that was called.
ir::Op operator_for(const FunctionState& f, std::string_view member, Op op) {
  f.require(index(op) < operators.size(), "{} is no operator", index(op));
  const ir::Op found = operators[index(op)];
  const std::string_view wanted = is_conversion(found)             ? "convert"
                                  : info(found).operand_count == 1 ? "unary"
                                                                   : "binary";
  f.require(member == wanted, "'{}' is an operator for '{}', not for '{}'", info(found).name, wanted, member);
  return found;
}

void check_type(const FunctionState& f, ir::Op op, ir::Type type) {
  f.require(accepts(op, type), "'{}' does not apply to {}", info(op).name, name(type));
}

void check_alignment(const FunctionState& f, std::uint32_t alignment) {
  f.require(std::has_single_bit(alignment), "the alignment {} is no power of two", alignment);
}

ir::Access access_of(const FunctionState& f, unsigned access) {
  f.require(access <= (is_volatile | is_unaligned), "{} is no kind of access", access);
  return {.is_volatile = (access & is_volatile) != 0, .is_unaligned = (access & is_unaligned) != 0};
}

/// Any integer will do as a size.
ir::Value as_size(FunctionState& f, Value size) {
  return f.out().resize(f.out().pointer_type(), f.value(size, any_integer, "the size"), false);
}

Value given(FunctionState& f, ir::Value value) {
  return f.handle<Value>(value);
}

ir::Value room_for(ir::Builder& out, ir::AggregateId id) {
  const ir::Aggregate& aggregate = out.module().aggregates[id];
  return out.address_of(out.new_slot(std::max<std::uint64_t>(aggregate.size, 1), aggregate.alignment));
}

/// Adds the types of the variadic ones to the signature.
std::vector<ir::Value> arguments_for(FunctionState& f, ir::Signature& signature,
                                     const std::vector<Value>& arguments) {
  const std::size_t fixed = signature.parameters.size();
  f.require(arguments.size() == fixed || (arguments.size() > fixed && signature.is_variadic()),
            "the call passes {} arguments to a function of {} parameters", arguments.size(), fixed);
  std::vector<ir::Value> values;
  values.reserve(arguments.size());
  for (const Value argument : arguments) {
    const ir::Type type = f.out().type_of(values.emplace_back(f.value(argument)));
    if (values.size() > fixed) {
      f.require(type != ir::Type::f32 && bit_width(type) >= bit_width(f.module().layout().c_int),
                "variadic argument {} is {}; widen it, as C does", values.size(), name(type));
      signature.parameters.push_back({type});
    }
    const ir::Type wanted = signature.parameters[values.size() - 1].type;
    f.require(type == wanted, "argument {} is {}, not {}", values.size(), name(type), name(wanted));
  }
  return values;
}

Value build_call(FunctionState& f, const ir::Signature& signature, ir::Value callee,
                 std::span<const ir::Value> arguments) {
  ir::Builder& out = f.out();
  const ir::Value room =
      signature.returns_aggregate() ? room_for(out, signature.results[0].aggregate) : ir::Value::none;
  const ir::Value first = out.call(out.module().signatures.intern(signature), callee, arguments, room);
  return signature.results.empty() ? Value{} : given(f, signature.returns_aggregate() ? room : first);
}

}  // namespace

Value Function::parameter(unsigned position) const {
  const std::size_t count = state_->signature().parameters.size();
  state_->require(position < count, "it has {} parameters, so none at position {}", count, position);
  return given(*state_, state_->out().parameter(position));
}

Type Function::type_of(Value value) const {
  const ir::Type type = state_->out().type_of(state_->value(value));
  return static_cast<Type>(std::ranges::find(ir::value_types, type) - ir::value_types.begin());
}

void Function::at(std::string_view file, unsigned line, unsigned column) const {
  state_->out().set_position({state_->module().source_file(file), line, column});
}

Value Function::integer(Type type, std::int64_t number) const {
  const ir::Type scalar = state_->module().scalar(type);
  state_->require(is_integer(scalar), "an integer cannot be {}", name(scalar));
  const unsigned width = bit_width(scalar);
  state_->require(fits_signed(number, width) || fits_unsigned(number, width), "{} does not fit in {}", number,
                  name(scalar));
  return given(*state_, state_->out().integer(scalar, number));
}

Value Function::floating(Type type, double number) const {
  const ir::Type scalar = state_->module().scalar(type);
  state_->require(is_float(scalar), "a float cannot be {}", name(scalar));
  return given(*state_, state_->out().floating(scalar, number));
}

Value Function::address_of(Symbol symbol) const {
  return given(*state_, state_->out().address_of(state_->module().id_of(symbol)));
}

Value Function::unary(Op op, Value a) const {
  const ir::Op found = operator_for(*state_, "unary", op);
  const ir::Value operand = state_->value(a);
  check_type(*state_, found, state_->out().type_of(operand));
  return given(*state_, state_->out().unary(found, operand));
}

Value Function::binary(Op op, Value a, Value b) const {
  const ir::Op found = operator_for(*state_, "binary", op);
  ir::Builder& out = state_->out();
  const ir::Value left = state_->value(a);
  const ir::Value right = state_->value(b);
  state_->require(out.type_of(left) == out.type_of(right),
                  "the operands of '{}' are {} and {}, not of one type", info(found).name,
                  name(out.type_of(left)), name(out.type_of(right)));
  check_type(*state_, found, out.type_of(left));
  return given(*state_, out.binary(found, left, right));
}

Value Function::convert(Op op, Type type, Value a) const {
  const ir::Op found = operator_for(*state_, "convert", op);
  const ir::Value operand = state_->value(a);
  const ir::Type from = state_->out().type_of(operand);
  const ir::Type to = state_->module().scalar(type);
  // What is a pointer's width depends on the target, so a change of width may be none.
  if (from == to && is_integer(to) && (op == Op::sext || op == Op::zext || op == Op::trunc)) return a;
  state_->require(accepts(found, to, from), "'{}' cannot convert {} to {}", info(found).name, name(from),
                  name(to));
  return given(*state_, state_->out().convert(found, to, operand));
}

Value Function::select(Value condition, Value if_true, Value if_false) const {
  ir::Builder& out = state_->out();
  const ir::Value test = state_->value(condition, any_integer, "the condition");
  const ir::Value first = state_->value(if_true);
  return given(*state_,
               out.select(test, first, state_->value(if_false, out.type_of(first), "the second choice")));
}

Variable Function::variable(Type type) const {
  return state_->handle<Variable>(state_->out().new_variable(state_->module().scalar(type)));
}

Value Function::get(Variable variable) const {
  return given(*state_, state_->out().get(state_->variable(variable)));
}

void Function::set(Variable variable, Value value) const {
  ir::Builder& out = state_->out();
  const ir::VariableId id = state_->variable(variable);
  out.set(id, state_->value(value, out.function().variables[id], "the variable's new value"));
}

Value Function::slot(std::uint64_t size, std::uint32_t alignment) const {
  check_alignment(*state_, alignment);
  return given(*state_, state_->out().address_of(state_->out().new_slot(size, alignment)));
}

Value Function::allocate(Value size, std::uint32_t alignment) const {
  check_alignment(*state_, alignment);
  return given(*state_, state_->out().allocate(as_size(*state_, size), alignment));
}

Value Function::load(Type type, Value address, std::int64_t offset, unsigned access) const {
  ir::Builder& out = state_->out();
  const ir::Type scalar = state_->module().scalar(type);
  const ir::Access how = access_of(*state_, access);
  return given(*state_, out.load(scalar, out.offset(state_->address(address), offset), how));
}

void Function::store(Value value, Value address, std::int64_t offset, unsigned access) const {
  ir::Builder& out = state_->out();
  const ir::Value stored = state_->value(value);
  const ir::Access how = access_of(*state_, access);
  out.store(out.offset(state_->address(address), offset), stored, how);
}

void Function::copy_memory(Value destination, Value source, Value size) const {
  const ir::Value to = state_->address(destination);
  const ir::Value from = state_->address(source);
  state_->out().copy_memory(to, from, as_size(*state_, size), 1);
}

void Function::zero_memory(Value destination, Value size) const {
  const ir::Value to = state_->address(destination);
  state_->out().zero_memory(to, as_size(*state_, size), 1);
}

Value Function::call(Symbol function, const std::vector<Value>& arguments) const {
  const ir::SymbolId id = state_->module().id_of(function);
  ir::Signature signature = state_->out().module().signatures[state_->module().signature_of(id)];
  const std::vector<ir::Value> values = arguments_for(*state_, signature, arguments);
  return build_call(*state_, signature, state_->out().address_of(id), values);
}

Value Function::call(const Signature& signature, Value address, const std::vector<Value>& arguments) const {
  ir::Signature called = state_->module().signature_of(signature);
  const std::vector<ir::Value> values = arguments_for(*state_, called, arguments);
  return build_call(*state_, called, state_->address(address), values);
}

Value Function::result(Value first, unsigned position) const {
  ir::Builder& out = state_->out();
  const ir::Value call = state_->value(first);
  const ir::Node& node = out.function().nodes[call];
  state_->require(node.op == ir::Op::call &&
                      position < out.module().signatures[out.function().signature_of(node)].results.size(),
                  "this is not from a call with a result at position {}", position);
  return given(*state_, out.result(call, position));
}

Value Function::variadic_arguments() const {
  state_->require(state_->signature().is_variadic(), "it is not variadic");
  const ir::DataLayout& layout = state_->module().layout();
  const Value list = slot(layout.va_list_size, layout.alignment(layout.pointer));
  state_->out().va_begin(state_->value(list));
  return list;
}

Value Function::next_argument(Type type, Value list) const {
  ir::Builder& out = state_->out();
  const ir::Passed wanted = state_->module().passed(type);
  const ir::Value address = state_->address(list);
  if (wanted.passing != ir::Passing::aggregate) return given(*state_, out.va_next(wanted.type, address));
  const ir::Value room = room_for(out, wanted.aggregate);
  out.va_aggregate(wanted.aggregate, address, room);
  return given(*state_, room);
}

Block Function::block() const {
  return state_->handle<Block>(state_->out().new_block());
}

void Function::start(Block block) const {
  const ir::BlockId id = state_->block(block);
  // The entry's terminator stands before any other block.
  state_->require(index(id) > 0 && state_->out().function().blocks[id].first == 0,
                  "this block is already started");
  state_->out().start(id);
}

void Function::cold() const {
  state_->out().mark_cold();
}

void Function::jump(Block target) const {
  state_->out().jump(state_->block(target));
}

void Function::branch(Value condition, Block if_true, Block if_false) const {
  state_->out().branch(state_->value(condition, any_integer, "the condition"), state_->block(if_true),
                       state_->block(if_false));
}

void Function::multiway(Value value, const std::vector<Case>& cases, Block otherwise) const {
  const ir::Value selector = state_->value(value, any_integer, "the value of 'multiway'");
  const unsigned width = bit_width(state_->out().type_of(selector));
  std::vector<ir::Case> all;
  for (const auto& [number, target] : cases) {
    state_->require(fits_signed(number, width) || fits_unsigned(number, width),
                    "the case {} does not fit in {} bits", number, width);
    all.push_back({sign_extend(number, width), sign_extend(number, width), state_->block(target)});
  }
  std::ranges::sort(all, {}, &ir::Case::low);
  const auto twin = std::ranges::adjacent_find(all, {}, &ir::Case::low);
  if (twin != all.end()) state_->require(false, "the case {} is there twice", twin->low);
  state_->out().multiway(selector, all, state_->block(otherwise));
}

void Function::ret(const std::vector<Value>& results) const {
  const auto& wanted = state_->signature().results;
  state_->require(results.size() == wanted.size(), "it returns {} values, not {}", wanted.size(),
                  results.size());
  std::vector<ir::Value> values;
  values.reserve(results.size());
  for (const Value result : results)
    values.push_back(state_->value(result, wanted[values.size()].type, "the result"));
  state_->out().ret(values);
}

void Function::trap() const {
  state_->out().trap();
}

Value Function::landing(Value room) const {
  return given(*state_, state_->out().landing(state_->address(room)));
}

void Function::jump_out(Value room, Value number) const {
  const ir::Value address = state_->address(room);
  state_->out().jump_out(address, as_size(*state_, number));
}

}  // namespace tessera
