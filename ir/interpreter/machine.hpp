#pragma once

#include <csignal>
#include <deque>
#include <span>
#include <vector>

#include "ir/interpreter/program.hpp"
#include "ir/interpreter/variadic.hpp"

namespace tessera::ir::interpreter {

/// Thrown when the program calls `exit`.
struct Exit {
  int status;
};

/// Runs a program's functions. Its calls take no room on the host's stack; only a library's callbacks do.
class Machine {
 public:
  explicit Machine(Program& program);

  /// Missing arguments are 0. `destination` takes an aggregate result.
  std::vector<Bits> call(const LoadedFunction& function, std::span<const Bits> arguments,
                         Address destination = 0);

  /// Runs and forgets what was given to `atexit`, last first.
  void add_exit_handler(Address handler) { exit_handlers_.push_back(handler); }
  void run_exit_handlers();

 private:
  using Values = boost::container::small_vector<Bits, 8>;

  struct Frame {
    const LoadedFunction* function;
    Bits* values;  ///< Of the nodes, and after them of the variables.
    Address stack_on_entry;
    Address destination;
    std::uint32_t serial;
    std::uint32_t next = 0;  ///< The node to run; in a caller, its call.
    Address slots = 0;
    Address variadic_arguments = 0;

    const Function& code() const { return function->code; }
    const Node& node() const { return code().nodes[Value{next}]; }
    Bits operator[](Value value) const { return values[index(value)]; }
    Bits& variable(VariableId id) const { return values[code().nodes.size() + index(id)]; }
  };

  /// A call as its caller sees it, which in old C need not be as the callee does.
  struct Call {
    const Module& module;
    const Signature& signature;
    std::span<const Bits> arguments;
    Address destination;
  };

  /// What `setjmp` keeps at the start of a `jmp_buf`.
  struct Landing {
    std::uint32_t depth;
    std::uint32_t serial;
    std::uint32_t node;
    std::uint32_t has_signal_mask;
    Address stack;
  };

  struct LongJump {
    Landing landing;
    Bits value;
  };

  // Nodes, in machine.cpp
  void run(std::size_t floor);
  void run_until_transfer(Frame& frame);
  Bits compute(const Frame& frame, const Node& node);
  Bits evaluate_or_fault(const Frame& frame, const Node& node) const;
  BlockId choose_successor(const Frame& frame, const Node& node) const;
  void jump(Frame& frame, const Node& node);
  std::string describe_place() const;

  // Calls, in calls.cpp
  void start_call(const Frame& frame, const Node& node);
  void enter(const LoadedFunction& function, const Call& call);
  void pass_arguments(Frame& frame, const Call& call);
  Bits pass(const Frame& frame, const Passed& parameter, const Passed& given, Bits argument);
  void leave(const Frame& frame, const Node& node);
  void finish_call(std::span<const Bits> results);
  void unwind_to(std::size_t depth);
  void run_intrinsic(Intrinsic intrinsic, std::span<const Bits> arguments);
  void save_landing(Address buffer, bool saves_signal_mask);
  sigset_t* signal_mask_in(Address buffer) const;
  [[noreturn]] void long_jump(Address buffer, Bits value);
  void land(const LongJump& jump);

  Program& program_;
  Memory& memory_;
  VariadicArguments variadic_;
  Zeros<Bits> value_stack_;
  std::deque<Frame> frames_;
  Values results_;  ///< Of the last function that returned.
  std::vector<Address> exit_handlers_;
  std::uint32_t serial_ = 0;
  unsigned nested_runs_ = 0;

  static constexpr std::size_t value_stack_size = std::size_t{1} << 24;
  static constexpr std::size_t depth_limit = 1'000'000;
  static constexpr unsigned nested_run_limit = 1000;
};

}  // namespace tessera::ir::interpreter
