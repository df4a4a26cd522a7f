#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/host/c_library.hpp"
#include "ir/module.hpp"

namespace tessera::ir {

/// Runs modules by the letter of the operator table. If their pointers and byte order are the host's, they
/// can call its libraries; otherwise they run in a memory of their own, where every access is checked.
class Interpreter {
 public:
  /// Links the modules, which pass `verify`. Throws `InputError` if that fails.
  explicit Interpreter(std::vector<Module> modules, const Libraries& libraries = {});
  explicit Interpreter(Module module);
  ~Interpreter();

  /// Calls a function that takes and gives scalars. Data keeps its contents from call to call.
  std::vector<Bits> call(std::string_view function, std::span<const Bits> arguments = {});
  std::vector<Bits> call(std::string_view function, std::initializer_list<Bits> arguments) {
    return call(function, std::span(arguments));
  }

  /// Runs `main` and then what was given to `atexit`, and returns the exit status. `arguments` starts with
  /// the program's name.
  int run_main(std::span<const std::string> arguments);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tessera::ir
