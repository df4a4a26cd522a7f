// What `tessera` and `tessera-cc` share: their commands, and how a program starts and ends.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace tessera::cli {

using Words = std::vector<std::string>;

enum ExitStatus { success = 0, faulty_input = 1, wrong_call = 2, internal_fault = 70 };

/// A mistake on the command line.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Takes the words after the command's name, and gives the exit status.
using Command = int (*)(const Words& arguments);

int run_command(const Words& arguments);
int gen_command(const Words& arguments);
int target_command(const Words& arguments);
int check_command(const Words& arguments);
int explain_command(const Words& arguments);
int bench_command(const Words& arguments);

/// Runs the command and reports what it throws. `name` is the program's.
int run_program(const char* name, Command command, int count, char** words);

std::string version_line();
void print_version();
void print(std::string_view text);
void print_to_error_stream(std::string_view text);

}  // namespace tessera::cli
