#include "random_module.hpp"

#include <random>

#include "ir/builder.hpp"
#include "ir/terminal.hpp"

namespace tessera::testing {
namespace {

using namespace ir;

constexpr std::int64_t memory_size = 256;

std::vector<TypedOperator> arithmetic_giving(Type type) {
  std::vector<TypedOperator> operators;
  for (Terminal terminal = 0; terminal < terminal_count; ++terminal) {
    const TypedOperator typed = split(terminal);
    const bool is_arithmetic =
        info(typed.op).typing == Typing::uniform || is_comparison(typed.op) || is_conversion(typed.op);
    if (is_arithmetic && !has(typed.op, tree_only) && !has(typed.op, optional) &&
        accepts(typed.op, typed.type, typed.source) && typed.result() == type) {
      operators.push_back(typed);
    }
  }
  return operators;
}

class ModuleMaker {
 public:
  ModuleMaker(Module& module, unsigned seed) : module_(module), build_(module), random_(seed) {
    for (const Type type : value_types) operators_[index(type)] = arithmetic_giving(type);
    memory_ = module.symbols.add({"memory"});
    module.data.push_back({.symbol = memory_, .size = memory_size, .alignment = 16});
  }

  void add_function(const std::string& name, const Signature& signature) {
    const Callee made{module_.symbols.add({name, SymbolKind::function, Linkage::external}),
                      module_.signatures.intern(signature)};
    build_.begin_function(made.symbol, made.signature);
    variables_.clear();
    kept_.clear();
    for (unsigned position = 0; position < signature.parameters.size(); ++position)
      add_variable(build_.parameter(position));
    for (unsigned count = below(2) == 0 ? below(60) : below(8); count > 0; --count)
      add_variable(leaf(any_type()));
    statements(3);

    Value sum = build_.integer(Type::i64, 0);
    for (const Variable& variable : variables_) kept_.push_back(build_.get(variable.id));
    for (const Value value : kept_) sum = build_.binary(Op::add, with(Op::mul, sum, 31), as_word(value));
    const Type result = signature.results[0].type;
    build_.ret(is_float(result) ? build_.convert(Op::itof, result, sum) : build_.resize(result, sum, false));
    build_.end_function();
    callees_.push_back(made);
  }

  Signature any_signature() {
    Signature signature{.results = {{any_type()}}};
    for (unsigned count = below(18); count > 0; --count) signature.parameters.push_back({any_type()});
    return signature;
  }

 private:
  struct Variable {
    VariableId id;
    Type type;
  };
  struct Callee {
    SymbolId symbol;
    SignatureId signature;
  };

  unsigned below(std::size_t limit) { return random_() % limit; }
  Type any_type() { return value_types[below(3) == 0 ? below(value_types.size()) : 2 + below(2)]; }
  Value with(Op op, Value a, std::int64_t number) {
    return build_.binary(op, a, build_.integer(build_.type_of(a), number));
  }

  void add_variable(Value value) {
    variables_.push_back({build_.new_variable(build_.type_of(value)), build_.type_of(value)});
    build_.set(variables_.back().id, value);
  }

  /// Machines differ in the bits of the NaNs that they make.
  Value without_nan(Value value) {
    return build_.select(build_.binary(Op::eq, value, value), value,
                         build_.floating(build_.type_of(value), 7));
  }

  Value as_word(Value value) {
    const Type type = build_.type_of(value);
    if (is_integer(type)) return build_.resize(Type::i64, value, true);
    if (type != Type::f64)
      value = build_.convert(type == Type::f32 ? Op::fext : Op::ftrunc, Type::f64, value);
    return build_.convert(Op::bitcast, Type::i64, without_nan(value));
  }

  Value constant(Type type) {
    const std::int64_t power = std::uint64_t{1} << below(64);
    const std::array<std::uint64_t, 6> choices{below(10),
                                               -std::uint64_t{below(200)},
                                               random_(),
                                               static_cast<std::uint64_t>(power),
                                               static_cast<std::uint64_t>(power) - 1,
                                               0};
    const std::int64_t number = choices[below(choices.size())];
    return is_float(type) ? build_.floating(type, static_cast<WidestFloat>(number) / 4)
                          : build_.integer(type, number);
  }

  Value leaf(Type type) {
    for (int tries = 0; tries < 4 && !variables_.empty(); ++tries) {
      const Variable& variable = variables_[below(variables_.size())];
      if (variable.type == type) return build_.get(variable.id);
      if (kept_.empty()) continue;
      const Value shared = kept_[below(kept_.size())];
      if (build_.type_of(shared) == type) return shared;
    }
    return constant(type);
  }

  /// Integers alone live in memory, so that no load makes up a float's bits.
  Value address(Type type, int depth) {
    const unsigned size = byte_width(type);
    const Value position = with(Op::bit_and, value(Type::i64, depth), 15);
    const Value element = build_.binary(Op::add, build_.address_of(memory_), with(Op::mul, position, size));
    return build_.offset(element, size * below(16));
  }

  Value value(Type type, int depth) {
    if (depth <= 0 || below(8) == 0) return leaf(type);
    if (below(8) == 0 && is_integer(type)) return build_.load(type, address(type, depth - 1));
    if (below(10) == 0) {
      const Value condition = value(Type::i32, depth - 1);
      const Value if_true = value(type, depth - 1);
      return build_.select(condition, if_true, value(type, depth - 1));
    }
    const std::vector<TypedOperator>& operators = operators_[index(type)];
    // The first are the common ones: add, sub and mul.
    return operation(operators[below(below(3) == 0 ? 3 : operators.size())], depth - 1);
  }

  Value operation(TypedOperator typed, int depth) {
    const Type source = typed.operand(0, Type::i64);
    Value a = value(source, depth);
    if (typed.op == Op::clz || typed.op == Op::ctz) a = with(Op::bit_or, a, 16);
    if (typed.op == Op::bitcast && is_float(source)) a = without_nan(a);
    if (typed.op == Op::ftoi || typed.op == Op::ftou) a = within_range(a, typed);
    if (is_conversion(typed.op)) return build_.convert(typed.op, typed.type, a);
    if (info(typed.op).operand_count == 1) return build_.unary(typed.op, a);

    Value b = value(source, depth);
    if (typed.op == Op::shl || typed.op == Op::shr || typed.op == Op::sar) {
      b = with(Op::bit_and, b, bit_width(source) - 1);
    } else if (has(typed.op, partial) && is_integer(source)) {
      b = with(Op::bit_and, with(Op::bit_or, b, 1), -3);
    }
    return build_.binary(typed.op, a, b);
  }

  Value within_range(Value a, TypedOperator conversion) {
    const bool is_signed = conversion.op == Op::ftoi;
    const WidestFloat limit = __int128{1} << (bit_width(conversion.type) - (is_signed ? 1 : 0));
    const Value below_limit = build_.binary(Op::lt, a, build_.floating(conversion.source, limit));
    const Value above_least =
        build_.binary(Op::gt, a, build_.floating(conversion.source, is_signed ? -limit : 0));
    return build_.select(build_.binary(Op::bit_and, below_limit, above_least), a,
                         build_.floating(conversion.source, 3));
  }

  void statements(int depth) {
    for (unsigned count = 1 + below(depth == 3 ? 24 : 5); count > 0; --count) statement(depth);
  }

  /// What it keeps does not dominate the code after it.
  void inner_statements(int depth) {
    const std::size_t kept_count = kept_.size();
    statements(depth);
    kept_.resize(kept_count);
  }

  void statement(int depth) {
    switch (below(depth > 0 ? 12 : 9)) {
      case 0:
      case 1: return kept_.push_back(value(any_type(), below(4)));
      case 2: return update_memory();
      case 3: return call();
      case 9:
        return build_.if_else(
            value(Type::i32, 2), [&] { inner_statements(depth - 1); }, [&] { inner_statements(depth - 1); });
      case 10: return loop(depth - 1);
      case 11: return multiway(depth - 1);
      default: break;
    }
    if (variables_.empty()) return;
    const Variable& variable = variables_[below(variables_.size())];
    build_.set(variable.id, value(variable.type, below(6)));
  }

  void update_memory() {
    const Type type = value_types[below(4)];
    const Value place = address(type, 1);
    const Value old = below(2) == 0 ? build_.load(type, place) : value(type, 2);
    const std::array ops{Op::add, Op::sub, Op::bit_and, Op::bit_or, Op::bit_xor};
    const Value operand = value(type, 1);
    build_.store(place, build_.binary(ops[below(ops.size())], old, operand));
  }

  void call() {
    if (callees_.empty()) return;
    const Callee callee = callees_[below(callees_.size())];
    std::vector<Value> arguments;
    for (const Passed& parameter : module_.signatures[callee.signature].parameters)
      arguments.push_back(value(parameter.type, below(3)));
    kept_.push_back(build_.call(callee.signature, build_.address_of(callee.symbol), arguments));
  }

  /// The header's two other parameters change places in each round.
  void loop(int depth) {
    const Type type = any_type();
    const BlockId header = build_.new_block();
    const BlockId again = build_.new_block();
    const BlockId after = build_.new_block();
    build_.jump(header, std::array{build_.integer(Type::i32, below(3)), leaf(type), leaf(type)});
    build_.start(header);
    const std::array parameters{build_.block_parameter(Type::i32), build_.block_parameter(type),
                                build_.block_parameter(type)};
    kept_.insert(kept_.end(), parameters.begin(), parameters.end());
    statements(depth);
    const Value next = with(Op::sub, parameters[0], 1);
    build_.branch(parameters[0], again, after);
    build_.start(again);
    build_.jump(header, std::array{next, parameters[2], parameters[1]});
    build_.start(after);
  }

  void multiway(int depth) {
    const BlockId after = build_.new_block();
    std::vector<Case> cases;
    for (std::int64_t low = -8 + std::int64_t{below(8)}; low < 8; low = cases.back().high + 1 + below(3)) {
      cases.push_back({low, low + below(2), build_.new_block()});
    }
    const Value tested = value(value_types[below(4)], 2);
    build_.multiway(with(Op::rem, tested, 11), cases, after);
    for (const Case& item : cases) {
      build_.start(item.target);
      inner_statements(depth - 1);
      if (below(2) == 0) build_.jump(after);
    }
    build_.start(after);
  }

  Module& module_;
  Builder build_;
  std::mt19937_64 random_;
  std::array<std::vector<TypedOperator>, type_count> operators_;
  SymbolId memory_;
  std::vector<Callee> callees_;
  std::vector<Variable> variables_;
  std::vector<Value> kept_;
};

}  // namespace

Module make_random_module(const DataLayout& layout, unsigned seed) {
  Module module{layout};
  ModuleMaker maker(module, seed);
  for (const char* name : {"first", "second"}) maker.add_function(name, maker.any_signature());
  maker.add_function("entry", {{{Type::i64}}, {{Type::i64}}});
  return module;
}

}  // namespace tessera::testing
