#include "random_module.hpp"

#include <dlfcn.h>

#include "cli/tools.hpp"
#include "ir/interpreter/interpreter.hpp"
#include "random_values.hpp"
#include "support/files.hpp"

namespace tessera::testing {
namespace {

class ModuleMaker : ValueMaker {
 public:
  ModuleMaker(Module& module, unsigned seed) : ValueMaker(module, seed) {}

  void run() {
    for (const char* name : {"tiny", "small"}) add_function(name, any_signature(4), below(2));
    for (const char* name : {"first", "second"}) add_function(name, any_signature(18), 1 + below(3));
    add_function("entry", {{{Type::i64}}, {{Type::i64}}}, 3);
  }

 private:
  struct Callee {
    SymbolId symbol;
    SignatureId signature;
  };

  Signature any_signature(unsigned parameter_limit) {
    Signature signature{.results = {{any_type()}}};
    for (unsigned count = below(parameter_limit); count > 0; --count)
      signature.parameters.push_back({any_type()});
    return signature;
  }

  void add_function(const std::string& name, const Signature& signature, int depth) {
    const bool is_entry = name == "entry";
    const Linkage linkage = is_entry || below(3) == 0 ? Linkage::external : Linkage::internal;
    const Callee made{module_.symbols.add({name, SymbolKind::function, linkage}),
                      module_.signatures.intern(signature)};
    if (below(3) == 0) module_.symbols[made.symbol].inlining = depth < 2 ? Inlining::always : Inlining::never;
    build_.begin_function(made.symbol, made.signature);
    result_ = signature.results[0].type;
    variables_.clear();
    kept_.clear();
    slots_.clear();
    names_blocks_ = false;
    has_indexing_ = below(2) == 0;
    if (is_entry) build_.store(build_.address_of(window_), build_.address_of(memory_));
    for (unsigned position = 0; position < signature.parameters.size(); ++position)
      add_variable(build_.parameter(position));
    for (unsigned count = below(depth > 1 && below(2) == 0 ? 60 : 6); count > 0; --count)
      add_variable(leaf(any_type()));
    for (unsigned count = below(depth + 1); count > 0; --count) {
      slots_.push_back(build_.new_slot(area_size, 16));
      build_.zero_memory(build_.address_of(slots_.back()), build_.integer(Type::i64, area_size), 16);
    }
    if (!is_entry && below(3) == 0) build_.if_then(condition(), [&] { finish(); });
    for (unsigned count = below(1 + 2 * depth * depth); count > 0; --count) statement(depth);
    for (unsigned offset = 0; is_entry && offset < area_count * area_size; offset += 8)
      kept_.push_back(build_.load(Type::i64, build_.offset(build_.address_of(memory_), offset)));
    if (!is_entry && !callees_.empty() && below(3) == 0) build_.if_then(condition(), [&] { tail_call(); });
    finish();
    build_.end_function();
    callees_.push_back(made);
  }

  void finish() {
    Value sum = build_.integer(Type::i64, 0);
    const auto add = [&](Value value) {
      sum = build_.binary(Op::add, with(Op::mul, sum, 31), as_word(value));
    };
    for (const Value value : kept_) add(value);
    for (const Variable& variable : variables_) add(build_.get(variable.id));
    build_.ret(as_result(sum));
  }

  Value as_result(Value word) {
    return is_float(result_) ? build_.convert(Op::itof, result_, word) : build_.resize(result_, word, false);
  }

  Value condition() {
    if (below(2) == 0) return value(Type::i32, 2);
    constexpr std::array ops{Op::eq, Op::ne, Op::lt, Op::ge, Op::ult, Op::ugt};
    const Value tested = leaf(Type::i32);
    return with(ops[below(ops.size())], tested, below(3));
  }

  void statements(int depth) {
    for (unsigned count = 1 + below(4); count > 0; --count) statement(depth);
  }

  /// What it keeps does not dominate the code after it.
  void inner_statements(int depth) {
    const std::size_t kept_count = kept_.size();
    statements(depth);
    kept_.resize(kept_count);
  }

  void statement(int depth) {
    switch (below(depth > 0 ? 18 : 11)) {
      case 0:
      case 1: return kept_.push_back(value(any_type(), below(4)));
      case 2:
      case 3: return update_memory();
      case 4: return transfer();
      case 5:
        if (!callees_.empty()) kept_.push_back(call());
        return;
      case 11:
      case 12:
        return build_.if_else(
            condition(), [&] { inner_statements(depth - 1); }, [&] { inner_statements(depth - 1); });
      case 13: return repeated([&] { below(2) == 0 ? loop(depth - 1) : maze(depth - 1); });
      case 14: return multiway(depth - 1);
      case 15:
      case 16: return repeated([&] { counted_loop(depth - 1); });
      case 17: return lend_area(depth - 1);
      default: break;
    }
    if (variables_.empty()) return;
    const Variable& variable = variables_[below(variables_.size())];
    build_.set(variable.id, value(variable.type, below(5)));
  }

  template <class Build>
  void repeated(Build build) {
    const bool former = std::exchange(is_repeated_, true);
    build();
    is_repeated_ = former;
  }

  void update_memory() {
    const Type type = value_types[below(6)];
    const Value place = address(byte_width(type), 1);
    if (is_float(type)) return build_.store(place, without_nan(value(type, 1)));
    const Value old = below(2) == 0 ? build_.load(type, place) : value(type, 2);
    const std::array ops{Op::add, Op::sub, Op::bit_and, Op::bit_or, Op::bit_xor};
    const Value operand = value(type, 1);
    build_.store(place, build_.binary(ops[below(ops.size())], old, operand));
  }

  /// Two places of one size are the same or do not overlap.
  void transfer() {
    const unsigned size = 2 << below(4);
    const bool is_whole = below(3) == 0;
    const Value to = is_whole ? area() : address(size, 1);
    const Value from = is_whole ? area() : address(size, 1);
    const Value length = build_.integer(Type::i64, is_whole ? area_size : size - below(2));
    below(4) == 0 ? build_.zero_memory(to, length, size) : build_.copy_memory(to, from, length, size);
  }

  void lend_area(int depth) {
    const Value window = build_.address_of(window_);
    const Value former = build_.load(Type::i64, window);
    build_.store(window, area());
    statements(depth);
    build_.store(window, former);
  }

  /// Loops call only the first functions, so that a run stays short.
  Value call() {
    const Callee callee =
        callees_[below(is_repeated_ ? std::min<std::size_t>(callees_.size(), 2) : callees_.size())];
    std::vector<Value> arguments;
    for (const Passed& parameter : module_.signatures[callee.signature].parameters)
      arguments.push_back(value(parameter.type, below(3)));
    return build_.call(callee.signature, build_.address_of(callee.symbol), arguments);
  }

  void tail_call() {
    const Value result = call();
    build_.ret(build_.type_of(result) == result_ ? result : as_result(as_word(result)));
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

  struct Range {
    Value start;
    std::int64_t step;
    Op op;
    Value limit;
    bool tests_first = true;
    bool is_exact = false;
  };

  /// Of a few rounds: anywhere and with wrap-around, or close to an end of the type and without.
  Range any_range(Type type) {
    const bool rises = below(3) != 0;
    const bool is_signed = below(2) == 0;
    const Op strict = rises ? (is_signed ? Op::lt : Op::ult) : (is_signed ? Op::gt : Op::ugt);
    const auto few = [&] { return with(Op::bit_and, value(type, below(2)), 7); };
    if (below(3) == 0) {
      const Value start = value(type, 1);
      return {start, rises ? 1 : -1, below(2) == 0 ? Op::ne : strict,
              build_.binary(rises ? Op::add : Op::sub, start, few())};
    }
    const std::int64_t stride = 1 + below(2) * below(3);
    const std::uint64_t least = is_signed ? std::uint64_t{1} << (bit_width(type) - 1) : 0;
    const std::array<std::uint64_t, 3> bases{least + stride, least - 8 - stride,
                                             (least ^ 1ULL << (bit_width(type) - 1)) - 4};
    const std::int64_t base = bases[below(bases.size())];
    const Value start = with(Op::add, few(), base);
    const Op inclusive = *swapped(*negated(strict, type));
    return {start,
            rises ? stride : -stride,
            below(2) == 0 ? strict : inclusive,
            with(Op::add, few(), base),
            below(3) != 0,
            is_signed && below(2) == 0};
  }

  void counted_loop(int depth) {
    const Type type = value_types[below(4)];
    const Range range = any_range(type);
    const auto new_variable = [&](Value start) {
      const VariableId variable = build_.new_variable(build_.type_of(start));
      build_.set(variable, start);
      return variable;
    };
    const VariableId counter = new_variable(range.start);
    const Type sum_type = value_types[below(4)];
    const VariableId sum = new_variable(leaf(sum_type));
    const VariableId cursor = new_variable(area());
    const Value factor = leaf(sum_type);
    const auto test = [&] { return build_.binary(range.op, build_.get(counter), range.limit); };
    const auto body = [&] {
      const Value term =
          build_.binary(Op::mul, build_.resize(sum_type, build_.get(counter), below(2) == 0), factor);
      build_.set(sum, build_.binary(below(3) == 0 ? Op::sub : Op::add, build_.get(sum),
                                    below(3) == 0 ? factor : term));
      if (const Type element = value_types[below(3)]; below(3) == 0) {
        build_.store(build_.get(cursor), below(3) == 0 ? leaf(element) : build_.integer(element, 0));
        build_.set(cursor, build_.offset(build_.get(cursor), byte_width(element)));
      }
      kept_.push_back(build_.get(counter));
      if (below(2) == 0) inner_statements(depth);
      kept_.pop_back();
      const Value old = build_.get(counter);
      build_.set(counter,
                 range.is_exact ? build_.exact_sum(old, range.step) : with(Op::add, old, range.step));
    };
    if (range.tests_first) {
      build_.while_loop(test, body);
    } else {
      const BlockId again = build_.new_block();
      const BlockId after = build_.new_block();
      build_.start(again);
      body();
      build_.branch(test(), again, after);
      build_.start(after);
    }
    kept_.push_back(build_.get(sum));
    if (below(2) == 0) kept_.push_back(build_.get(counter));
  }

  /// Blocks that lead to each other at random until the fuel is spent, in cycles with several entries.
  void maze(int depth) {
    std::vector<BlockId> rooms(2 + below(3));
    std::vector<SymbolId> labels;
    // An indirect jump may lead to any named block, so a second such maze would be a way into the first.
    const bool is_indirect = below(2) == 0 && !std::exchange(names_blocks_, true);
    for (BlockId& room : rooms) {
      room = build_.new_block();
      if (!is_indirect) continue;
      labels.push_back(module_.symbols.add({"", SymbolKind::label}));
      build_.name_block(room, labels.back());
    }
    const auto move_on = [&] {
      const unsigned yes = below(rooms.size());
      const unsigned no = below(rooms.size());
      const Value choice = condition();
      if (!is_indirect || below(3) == 0) return build_.branch(choice, rooms[yes], rooms[no]);
      const Value if_true = build_.address_of(labels[yes]);
      build_.jump_indirect(build_.select(choice, if_true, build_.address_of(labels[no])));
    };
    const VariableId fuel = build_.new_variable(Type::i32);
    const BlockId after = build_.new_block();
    build_.set(fuel, build_.integer(Type::i32, 1 + below(6)));
    move_on();
    for (const BlockId room : rooms) {
      const BlockId door = build_.new_block();
      build_.start(room);
      inner_statements(below(2) * depth);
      build_.set(fuel, with(Op::sub, build_.get(fuel), 1));
      build_.branch(build_.get(fuel), door, after);
      build_.start(door);
      move_on();
    }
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

  std::vector<Callee> callees_;
  Type result_ = Type::none;
  bool is_repeated_ = false;
  bool names_blocks_ = false;
};

}  // namespace

Module make_random_module(const DataLayout& layout, unsigned seed) {
  Module module{layout};
  ModuleMaker(module, seed).run();
  return module;
}

Results interpret_entry(const Module& module) {
  Interpreter interpreter(module);
  Results results;
  for (const std::uint64_t argument : entry_arguments)
    results.push_back(interpreter.call("entry", {Bits{argument}}).at(0).low);
  return results;
}

Results run_entry(const std::string& object) {
  const cli::TemporaryFolder folder;
  write_file(folder.path_of("random.o"), object);
  cli::run_tool({"cc", "-shared", folder.path_of("random.o"), "-o", folder.path_of("random.so")});
  const std::unique_ptr<void, int (*)(void*)> library(dlopen(folder.path_of("random.so").c_str(), RTLD_NOW),
                                                      dlclose);
  if (library == nullptr) throw std::runtime_error(dlerror());
  auto* const entry = reinterpret_cast<std::uint64_t (*)(std::uint64_t)>(dlsym(library.get(), "entry"));
  Results results;
  for (const std::uint64_t argument : entry_arguments) results.push_back(entry(argument));
  return results;
}

}  // namespace tessera::testing
