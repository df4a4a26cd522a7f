#include "cli/program.hpp"

int main(int count, char** words) {
  return tessera::cli::run_program("tessera-cc", tessera::cli::compile_command, count, words);
}
