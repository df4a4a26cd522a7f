// Prints the least time that the JIT takes from a module's IR to callable code at -O2, and the peak of
// memory.
//
//   jit_bench FILE.tir ROUNDS
#include <sys/resource.h>

#include <chrono>
#include <fstream>
#include <iostream>
#include <sstream>
#include <tessera/tessera.hpp>

int main(int count, char** arguments) try {
  if (count != 3) throw std::runtime_error("usage: jit_bench FILE.tir ROUNDS");
  const std::string text = (std::ostringstream() << std::ifstream(arguments[1]).rdbuf()).str();
  tessera::Jit jit;
  auto least = std::chrono::duration<double>::max();
  for (int rounds = std::stoi(arguments[2]); rounds > 0; --rounds) {
    tessera::Module module = tessera::Module::parse(text, arguments[1], {.knows_c_library = true});
    const auto start = std::chrono::steady_clock::now();
    module.optimise(2);
    const tessera::Jit::Code code = jit.add(module);
    least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
    jit.remove(code);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::cout << least.count() << " s, " << usage.ru_maxrss << " KB\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
