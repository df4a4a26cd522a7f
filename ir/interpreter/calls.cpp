// The part of the machine that makes and ends frames: calls, returns and long jumps.
#include <algorithm>
#include <csignal>
#include <cstring>

#include "ir/interpreter/machine.hpp"

namespace tessera::ir::interpreter {
namespace {

bool is_static_link(const Passed& passed) {
  return passed.passing == Passing::static_link;
}

/// A value that a caller and a callee disagree about keeps as many of its bits as fit.
Bits as_type(Type type, Bits value) {
  return is_integer(type) ? integer_bits(type, value.low) : value;
}

}  // namespace

void Machine::start_call(const Frame& frame, const Node& node) {
  const Module& module = frame.function->module();
  const SignatureId signature_id = frame.code().signature_of(node);
  const Signature& signature = module.signatures[signature_id];
  Values values;
  for (const Value value : frame.code().list(node)) values.push_back(frame[value]);
  const std::span<Bits> arguments(values.data(), signature.parameters.size());
  const Address destination = signature.returns_aggregate() ? memory_.to_address(values.back()) : 0;

  const Address callee = memory_.to_address(frame[node.operand(0)]);
  const Code* const code = program_.code_at(callee);
  if (const auto* function = std::get_if<const LoadedFunction*>(code)) {
    return enter(**function, {module, signature, arguments, destination});
  }
  if (const auto* intrinsic = std::get_if<Intrinsic>(code)) return run_intrinsic(*intrinsic, arguments);
  if (code || callee == 0 || !memory_.is_host()) throw RuntimeFault("a call leads to no function");
  const Bits result = program_.host().signature(module, signature_id).call(callee, arguments, destination);
  finish_call({&result, 1});
}

void Machine::enter(const LoadedFunction& function, const Call& call) {
  const auto value_count = [](const Function& code) { return code.nodes.size() + code.variables.size(); };
  Bits* const values =
      frames_.empty() ? value_stack_.get() : frames_.back().values + value_count(frames_.back().code());
  if (frames_.size() >= depth_limit ||
      values - value_stack_.get() + value_count(function.code) > value_stack_size) {
    throw RuntimeFault("stack overflow");
  }
  Frame& frame = frames_.emplace_back(Frame{&function, values, memory_.top(), call.destination, ++serial_});
  std::fill_n(values + function.code.nodes.size(), function.code.variables.size(), Bits{});
  pass_arguments(frame, call);
  frame.slots = memory_.push(function.frame_size, function.frame_alignment);
}

void Machine::pass_arguments(Frame& frame, const Call& call) {
  const auto& given = call.signature.parameters;
  const std::size_t link = std::find_if(given.begin(), given.end(), is_static_link) - given.begin();
  std::size_t next = 0;
  const auto take_ordinary = [&] {
    if (next == link) ++next;
    return next++;
  };

  Bits* value = frame.values;
  for (const Passed& parameter : frame.function->signature().parameters) {
    const std::size_t at = is_static_link(parameter) ? link : take_ordinary();
    *value++ = at < call.arguments.size() ? pass(frame, parameter, given[at], call.arguments[at]) : Bits{};
  }
  if (!frame.function->signature().is_variadic()) return;

  frame.variadic_arguments = variadic_.begin_pushing();
  for (std::size_t at = take_ordinary(); at < call.arguments.size(); at = take_ordinary()) {
    if (given[at].passing == Passing::aggregate) {
      variadic_.push(call.module.aggregates[given[at].aggregate], memory_.to_address(call.arguments[at]));
    } else {
      variadic_.push(given[at].type, call.arguments[at]);
    }
  }
}

Bits Machine::pass(const Frame& frame, const Passed& parameter, const Passed& given, Bits argument) {
  if ((parameter.passing == Passing::aggregate) != (given.passing == Passing::aggregate)) {
    throw RuntimeFault("the caller and the callee disagree on whether an argument is an aggregate");
  }
  if (parameter.passing != Passing::aggregate) return as_type(parameter.type, argument);
  const Aggregate& aggregate = frame.function->module().aggregates[parameter.aggregate];
  const Address copy = memory_.push(aggregate.size, aggregate.alignment);
  memory_.copy(copy, memory_.to_address(argument), aggregate.size);
  return memory_.from_address(copy);
}

void Machine::leave(const Frame& frame, const Node& node) {
  results_.clear();
  for (const Value value : frame.code().list(node)) results_.push_back(frame[value]);
  if (const Signature& signature = frame.function->signature(); signature.returns_aggregate()) {
    if (frame.destination == 0) throw RuntimeFault("the caller expects no aggregate result");
    const Aggregate& aggregate = frame.function->module().aggregates[signature.results[0].aggregate];
    memory_.copy(frame.destination, memory_.to_address(results_[0]), aggregate.size);
  }
  unwind_to(frames_.size() - 1);
}

/// Gives the results to the call at which the top frame stands, and moves past it.
void Machine::finish_call(std::span<const Bits> results) {
  Frame& frame = frames_.back();
  std::size_t position = 0;
  do {
    frame.values[frame.next] =
        position < results.size() ? as_type(frame.node().type, results[position]) : Bits{};
    ++position;
    ++frame.next;
  } while (frame.node().op == Op::result);
}

void Machine::unwind_to(std::size_t depth) {
  if (frames_.size() <= depth) return;
  memory_.restore(frames_[depth].stack_on_entry);
  frames_.erase(frames_.begin() + depth, frames_.end());
}

void Machine::run_intrinsic(Intrinsic intrinsic, std::span<const Bits> arguments) {
  const auto argument = [&](std::size_t at) { return at < arguments.size() ? arguments[at] : Bits{}; };
  const Address pointer = memory_.to_address(argument(0));
  switch (intrinsic) {
    case Intrinsic::setjmp: save_landing(pointer, false); break;
    case Intrinsic::sigsetjmp: save_landing(pointer, argument(1).low != 0); break;
    case Intrinsic::longjmp: long_jump(pointer, argument(1));
    case Intrinsic::atexit: add_exit_handler(pointer); break;
    case Intrinsic::exit: throw Exit{static_cast<int>(argument(0).low)};
    case Intrinsic::start_thread: throw RuntimeFault("the interpreter does not run threads");
  }
  finish_call({});
}

void Machine::save_landing(Address buffer, bool saves_signal_mask) {
  const Frame& frame = frames_.back();
  const Landing landing{static_cast<std::uint32_t>(frames_.size()), frame.serial, frame.next,
                        saves_signal_mask, memory_.top()};
  std::memcpy(memory_.bytes(buffer, sizeof landing), &landing, sizeof landing);
  if (saves_signal_mask) sigprocmask(SIG_SETMASK, nullptr, signal_mask_in(buffer));
}

sigset_t* Machine::signal_mask_in(Address buffer) const {
  return reinterpret_cast<sigset_t*>(memory_.bytes(buffer + sizeof(Landing), sizeof(sigset_t)));
}

/// It throws, so that the frames of libraries between here and the landing end too.
void Machine::long_jump(Address buffer, Bits value) {
  Landing landing{};
  std::memcpy(&landing, memory_.bytes(buffer, sizeof landing), sizeof landing);
  if (landing.depth - 1 >= frames_.size() || frames_[landing.depth - 1].serial != landing.serial) {
    throw RuntimeFault("'longjmp' leads to a function that has returned");
  }
  if (landing.has_signal_mask != 0) sigprocmask(SIG_SETMASK, signal_mask_in(buffer), nullptr);
  throw LongJump{landing, value.low == 0 ? Bits{1} : value};
}

void Machine::land(const LongJump& jump) {
  unwind_to(jump.landing.depth);
  memory_.restore(jump.landing.stack);
  frames_.back().next = jump.landing.node;
  finish_call({&jump.value, 1});
}

void Machine::run_exit_handlers() {
  while (!exit_handlers_.empty()) {
    const Address handler = exit_handlers_.back();
    exit_handlers_.pop_back();
    const Code* const code = program_.code_at(handler);
    if (const auto* function = std::get_if<const LoadedFunction*>(code)) {
      call(**function, {});
    } else if (!code && handler != 0 && memory_.is_host()) {
      reinterpret_cast<void (*)()>(handler)();
    } else {
      throw RuntimeFault("'atexit' was given no function");
    }
  }
}

}  // namespace tessera::ir::interpreter
