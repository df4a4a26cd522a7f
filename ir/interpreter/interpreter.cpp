#include "ir/interpreter/interpreter.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "ir/interpreter/machine.hpp"

namespace tessera::ir {

using namespace interpreter;

namespace {

std::vector<Module> alone(Module module) {
  std::vector<Module> modules;
  modules.push_back(std::move(module));
  return modules;
}

/// An array of pointers to copies of the strings, which ends with a null one.
Address push_strings(Memory& memory, std::span<const std::string> strings) {
  const Type pointer = memory.layout().pointer;
  const unsigned width = byte_width(pointer);
  const Address array = memory.push((strings.size() + 1) * width, width);
  Address element = array;
  for (const std::string& string : strings) {
    const Address copy = memory.push(string.size() + 1, 1);
    std::copy_n(string.c_str(), string.size() + 1, memory.bytes(copy, string.size() + 1));
    memory.store(pointer, element, memory.from_address(copy));
    element += width;
  }
  memory.zero(element, width);
  return array;
}

}  // namespace

struct Interpreter::Parts {
  Parts(std::vector<Module> modules, const Libraries& libraries)
      : program(std::move(modules), libraries,
                [this](const LoadedFunction& function, std::span<const Bits> arguments, Address destination) {
                  const std::vector<Bits> results = machine.call(function, arguments, destination);
                  return results.empty() ? Bits{} : results.front();
                }),
        machine(program) {}

  Program program;
  Machine machine;
};

Interpreter::Interpreter(std::vector<Module> modules, const Libraries& libraries)
    : parts_(std::make_unique<Parts>(std::move(modules), libraries)) {}

Interpreter::Interpreter(Module module) : Interpreter(alone(std::move(module))) {}

Interpreter::~Interpreter() = default;

std::vector<Bits> Interpreter::call(std::string_view function, std::span<const Bits> arguments) {
  const LoadedFunction& callee = parts_->program.function(function);
  if (const std::size_t wanted = callee.signature().parameters.size(); wanted != arguments.size()) {
    throw InputError(fmt::format("'{}' takes {} arguments, not {}", function, wanted, arguments.size()));
  }
  try {
    return parts_->machine.call(callee, arguments);
  } catch (const Exit& exit) {
    throw RuntimeFault(fmt::format("'{}' exits with the status {}", function, exit.status));
  }
}

int Interpreter::run_main(std::span<const std::string> arguments) {
  const LoadedFunction& main = parts_->program.function("main");
  Memory& memory = parts_->program.memory();
  const Address environment =
      memory.is_host() ? reinterpret_cast<Address>(environ) : push_strings(memory, {});
  const std::vector<Bits> values{{arguments.size()},
                                 memory.from_address(push_strings(memory, arguments)),
                                 memory.from_address(environment)};
  const auto start = [&](const LoadedFunction& function) {
    const std::size_t count = std::min(values.size(), function.signature().parameters.size());
    return parts_->machine.call(function, std::span(values).first(count));
  };
  for (const Address destructor : parts_->program.table(".fini_array"))
    parts_->machine.add_exit_handler(destructor);

  // A handler may call `exit` in turn, which only changes the status.
  std::optional<int> status;
  while (true) {
    try {
      if (!status) {
        for (const Address constructor : parts_->program.table(".init_array")) {
          const auto* function = std::get_if<const LoadedFunction*>(parts_->program.code_at(constructor));
          if (!function) throw RuntimeFault("a constructor is no function of the program");
          start(**function);
        }
        const std::vector<Bits> results = start(main);
        status = results.empty() ? 0 : static_cast<int>(results.front().low);
      }
      parts_->machine.run_exit_handlers();
      return *status;
    } catch (const Exit& exit) {
      status = exit.status;
    }
  }
}

}  // namespace tessera::ir
