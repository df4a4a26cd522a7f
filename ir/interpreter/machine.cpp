#include "ir/interpreter/machine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

namespace tessera::ir::interpreter {
namespace {

/// A fault whose message already says where it happened.
struct PlacedFault : RuntimeFault {
  using RuntimeFault::RuntimeFault;
};

std::string show(Type type, Bits value) {
  if (is_integer(type)) return std::to_string(static_cast<std::int64_t>(value.low));
  return fmt::format("{}", static_cast<double>(float_value(type, value)));
}

}  // namespace

Machine::Machine(Program& program)
    : program_(program),
      memory_(program.memory()),
      variadic_(memory_),
      value_stack_(make_zeros<Bits>(value_stack_size)) {}

std::vector<Bits> Machine::call(const LoadedFunction& function, std::span<const Bits> arguments,
                                Address destination) {
  const std::size_t floor = frames_.size();
  const auto clean_up = [&](Machine*) {
    --nested_runs_;
    unwind_to(floor);
  };
  const std::unique_ptr<Machine, decltype(clean_up)> guard(this, clean_up);
  try {
    if (++nested_runs_ > nested_run_limit) throw RuntimeFault("stack overflow");
    enter(function, {function.module(), function.signature(), arguments, destination});
    run(floor);
  } catch (const PlacedFault&) {
    throw;
  } catch (const RuntimeFault& fault) {
    throw PlacedFault(describe_place() + fault.what());
  }
  return {results_.begin(), results_.end()};
}

/// Until the frame above `floor` returns.
void Machine::run(std::size_t floor) {
  while (true) {
    try {
      Frame& frame = frames_.back();
      run_until_transfer(frame);
      if (frame.node().op == Op::call) {
        start_call(frame, frame.node());
        continue;
      }
      leave(frame, frame.node());
      if (frames_.size() == floor) return;
      finish_call({results_.data(), results_.size()});
    } catch (const LongJump& jump) {
      if (jump.landing.depth <= floor) throw;
      land(jump);
    }
  }
}

/// Stops at a call or a return.
void Machine::run_until_transfer(Frame& frame) {
  while (true) {
    const Node& node = frame.node();
    switch (node.op) {
      case Op::call:
      case Op::ret: return;
      case Op::trap: throw RuntimeFault("trap");
      case Op::jump: jump(frame, node); break;
      case Op::branch:
      case Op::multiway:
      case Op::jump_indirect: frame.next = frame.code().blocks[choose_successor(frame, node)].first; break;
      case Op::parameter:
      case Op::result: ++frame.next; break;
      default: frame.values[frame.next] = compute(frame, node); ++frame.next;
    }
  }
}

Bits Machine::compute(const Frame& frame, const Node& node) {
  const auto operand = [&](unsigned position) { return frame[node.operand(position)]; };
  const auto unsigned_operand = [&](unsigned position) { return memory_.to_address(operand(position)); };
  const LoadedFunction& function = *frame.function;
  switch (node.op) {
    case Op::constant: return frame.code().bits_of(node);
    case Op::symbol: return memory_.from_address(function.owner.address_of(node.symbol()));
    case Op::slot: return memory_.from_address(frame.slots + function.slot_offsets[node.slot()]);
    case Op::get: return frame.variable(node.variable());
    case Op::select: return operand(operand(0).low != 0 ? 1 : 2);
    case Op::load: return memory_.load(node.type, unsigned_operand(0));
    case Op::allocate:
      return memory_.from_address(memory_.push(unsigned_operand(0), node.access.alignment()));
    case Op::stack_save: return memory_.from_address(memory_.top());
    case Op::va_next: return variadic_.next(unsigned_operand(0), node.type);
    case Op::compare_swap: {
      const Bits found = memory_.load(node.type, unsigned_operand(0));
      if (found == operand(1)) memory_.store(node.type, unsigned_operand(0), operand(2));
      return found;
    }

    case Op::set: frame.variable(node.variable()) = operand(0); break;
    case Op::store: memory_.store(node.source, unsigned_operand(0), operand(1)); break;
    case Op::copy_memory: memory_.copy(unsigned_operand(0), unsigned_operand(1), unsigned_operand(2)); break;
    case Op::zero_memory: memory_.zero(unsigned_operand(0), unsigned_operand(1)); break;
    case Op::landing: save_landing(unsigned_operand(0), false); break;
    case Op::jump_out: long_jump(unsigned_operand(0), operand(1));
    case Op::cold:
    case Op::barrier: break;
    case Op::light_fence:
    case Op::fence: std::atomic_thread_fence(std::memory_order_seq_cst); break;
    case Op::stack_restore: memory_.restore(unsigned_operand(0)); break;
    case Op::va_begin: variadic_.start(unsigned_operand(0), frame.variadic_arguments); break;
    case Op::va_aggregate:
      variadic_.next(unsigned_operand(0), function.module().aggregates[node.aggregate()],
                     unsigned_operand(1));
      break;
    default: return evaluate_or_fault(frame, node);
  }
  return {};
}

Bits Machine::evaluate_or_fault(const Frame& frame, const Node& node) const {
  const bool is_binary = info(node.op).operand_count == 2;
  const Type source = node.source == Type::none ? node.type : node.source;
  const Bits a = frame[node.operand(0)];
  const Bits b = is_binary ? frame[node.operand(1)] : Bits{};
  if (const std::optional<Bits> result = evaluate(node.op, node.type, source, a, b)) return *result;
  throw RuntimeFault(fmt::format("{}.{}({}{}) has no defined result", info(node.op).name, name(node.type),
                                 show(source, a), is_binary ? ", " + show(source, b) : ""));
}

BlockId Machine::choose_successor(const Frame& frame, const Node& node) const {
  const Bits operand = frame[node.operand(0)];
  if (node.op == Op::branch) return operand.low != 0 ? node.if_true() : node.if_false();
  if (node.op == Op::multiway) {
    const auto value = static_cast<std::int64_t>(operand.low);
    const std::span<const Case> cases = frame.code().cases_of(node);
    const auto item = std::partition_point(cases.begin(), cases.end(),
                                           [&](const Case& lower) { return lower.high < value; });
    return item != cases.end() && item->low <= value ? item->target : frame.code().default_of(node);
  }
  const auto* const label = std::get_if<LoadedLabel>(program_.code_at(memory_.to_address(operand)));
  if (label && label->function == frame.function) return label->block;
  throw RuntimeFault("an indirect jump leads to no block of this function");
}

void Machine::jump(Frame& frame, const Node& node) {
  // The arguments may be parameters of the same block, so all are read before any is written.
  Values arguments;
  for (const Value argument : frame.code().list(node)) arguments.push_back(frame[argument]);
  frame.next = frame.code().blocks[node.jump_target()].first;
  std::copy(arguments.begin(), arguments.end(), frame.values + frame.next);
}

std::string Machine::describe_place() const {
  if (frames_.empty()) return "";
  const Frame& frame = frames_.back();
  const std::vector<PositionMark>& marks = frame.code().positions;
  const auto later = std::partition_point(
      marks.begin(), marks.end(), [&](const PositionMark& mark) { return index(mark.first) <= frame.next; });
  const Position position = later == marks.begin() ? Position{} : std::prev(later)->position;
  const std::string function = fmt::format("in function '{}'", frame.function->name());
  if (position.line == 0) return function + ": ";
  return fmt::format("{} at {}:{}:{}: ", function, frame.function->module().source_files[position.file],
                     position.line, position.column);
}

}  // namespace tessera::ir::interpreter
