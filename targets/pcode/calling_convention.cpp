// Arguments and results are in a call area, which the caller and the callee both see as locals.
#include "pcode.hpp"
#include "runtime/pcode/call_area.hpp"

namespace tessera::targets::pcode {
namespace {

using namespace codegen;
using ir::Passing;
using ir::Type;
using tessera::pcode::CallArea;

class PcodeConvention final : public CallingConvention {
 public:
  explicit PcodeConvention(Forest& forest) : forest_(forest) {}

  RegMask preserved_registers() const override { return 0; }

  void enter(const ir::Signature& signature, std::span<Tree> parameters) override {
    state(signature);
    outgoing_ = forest_.frame().slots.add({0, CallArea::alignment, true, 0});
    const CallArea area(module(), signature);
    variadic_offset_ = area.arguments_end;
    for (std::size_t position = 0; position < parameters.size(); ++position) {
      const ir::Passed& passed = signature.parameters[position];
      const Tree place = incoming(area.arguments[position]);
      parameters[position] = passed.passing == Passing::aggregate ? well_aligned(place, passed)
                                                                  : forest_.load(passed.type, place);
    }
  }

  void leave(const ir::Signature& signature, std::span<const Tree> results) override {
    // The results overwrite the parameters, which they may read.
    std::vector<Tree> held(results.begin(), results.end());
    if (held.size() > 1) {
      for (Tree& result : held) {
        const Type type = forest_.type_of(result);
        const Reg copy = forest_.new_register(type);
        forest_.assign(copy, result);
        result = forest_.reg(copy, type);
      }
    }
    const CallArea area(module(), signature);
    for (std::size_t position = 0; position < held.size(); ++position) {
      pass(incoming(area.results[position]), held[position], signature.results[position]);
    }
    forest_.ret(0);
  }

  void call(const ir::Signature& signature, Tree callee, std::span<const Tree> arguments,
            std::span<Tree> results) override {
    const CallArea area(module(), signature);
    std::uint64_t& reserved = forest_.frame().slots[outgoing_].size;
    reserved = std::max(reserved, area.size);
    for (std::size_t position = 0; position < signature.parameters.size(); ++position) {
      pass(outgoing(area.arguments[position]), arguments[position], signature.parameters[position]);
    }
    const Tree destination = signature.returns_aggregate() ? forest_.hold(arguments.back()) : Tree::none;
    if (!forest_.is(callee, ir::Op::symbol)) state(signature);
    forest_.call(callee, 0);

    if (signature.returns_aggregate()) pass(destination, outgoing(area.results[0]), signature.results[0]);
    for (std::size_t position = 0; position < results.size(); ++position) {
      results[position] = forest_.load(signature.results[position].type, outgoing(area.results[position]));
    }
  }

  void start_variadic(Tree list) override {
    forest_.perform(forest_.own(op::va_first, Type::none, list, incoming(variadic_offset_)));
  }

  Tree next_variadic(Tree list, Type type) override {
    if (is_integer(type)) return forest_.resize(type, forest_.own(op::va_integer, Type::i64, list));
    if (type != Type::f32) return forest_.own(op::va_float, type, list);
    const Tree cell = forest_.operation(ir::Op::bitcast, Type::i64, next_variadic(list, Type::f64));
    return forest_.operation(ir::Op::bitcast, type, forest_.resize(Type::i32, cell));
  }

  void next_variadic(Tree list, ir::AggregateId id, Tree destination) override {
    const ir::Aggregate& aggregate = module().aggregates[id];
    const Tree size = forest_.word(aggregate.size);
    const Tree alignment = forest_.word(std::min<std::uint64_t>(aggregate.alignment, CallArea::alignment));
    copy(destination, own(op::va_place, Type::i64, list, size, alignment), aggregate.size);
  }

 private:
  const ir::Module& module() { return forest_.symbols().module(); }

  Tree incoming(std::int64_t offset) { return forest_.slot(forest_.frame().slots.add({0, 1, true, offset})); }
  Tree outgoing(std::int64_t offset) { return forest_.offset(forest_.slot(outgoing_), offset); }

  Tree own(ir::Terminal terminal, Type type, Tree a, Tree b, Tree c) {
    return forest_.add({terminal, type, Type::i64, {index(a), index(b), index(c)}});
  }

  /// Unlike `copy_memory` it makes no call, which would overwrite the call area.
  void copy(Tree destination, Tree source, std::uint64_t size) {
    forest_.perform(own(op::copy_bytes, Type::none, destination, source, forest_.word(size)));
  }

  void pass(Tree place, Tree value, const ir::Passed& passed) {
    if (passed.passing != Passing::aggregate) return forest_.store(place, value);
    copy(place, value, module().aggregates[passed.aggregate].size);
  }

  Tree well_aligned(Tree place, const ir::Passed& passed) {
    const ir::Aggregate& aggregate = module().aggregates[passed.aggregate];
    if (aggregate.alignment <= CallArea::alignment) return place;
    const Tree room = forest_.slot(forest_.frame().slots.add({aggregate.size + aggregate.alignment, 1}));
    const Tree mask = forest_.word(-std::int64_t{aggregate.alignment});
    const Tree start =
        forest_.hold(forest_.binary(ir::Op::bit_and, forest_.offset(room, aggregate.alignment), mask));
    copy(start, place, aggregate.size);
    return start;
  }

  /// The machine needs a signature to meet the host. It reaches the listing as the name of a symbol.
  void state(const ir::Signature& signature) {
    const ir::SymbolId text = forest_.symbols().routine(tessera::pcode::spelling_of(module(), signature));
    forest_.perform(forest_.own(op::signature, Type::none, forest_.symbol(text)));
  }

  Forest& forest_;
  ir::SlotId outgoing_ = ir::SlotId::none;
  std::uint64_t variadic_offset_ = 0;
};

}  // namespace

std::unique_ptr<codegen::CallingConvention> make_calling_convention(codegen::Forest& forest) {
  return std::make_unique<PcodeConvention>(forest);
}

}  // namespace tessera::targets::pcode
