#include "cli/faults.hpp"

#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <tuple>

#include "cli/program.hpp"

namespace tessera::cli {
namespace {

constexpr std::array crashes{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

const char* program_name = "";

/// It needs no heap, which a crash may have broken.
template <class Write>
void write_place(Write write) {
  if (!progress().function().empty()) {
    for (const std::string_view part : {std::string_view("function '"), progress().function(), {"', "}})
      write(part);
  }
  if (progress().phase().empty()) return;
  for (const std::string_view part : {std::string_view("pass '"), progress().phase(), {"': "}}) write(part);
}

void report_crash(int signal) {
  const auto say = [](std::string_view text) {
    std::ignore = write(STDERR_FILENO, text.data(), text.size());
  };
  say(program_name);
  say(": internal error: ");
  write_place(say);
  say(sigdescr_np(signal));
  say("\n");
  _exit(internal_fault);
}

}  // namespace

TimeReport& progress() {
  static TimeReport report(/*is_timing=*/false);
  return report;
}

void catch_crashes(const char* program) {
  // The crash may be an overflow of the stack.
  static std::array<char, 1 << 16> spare_stack;
  const stack_t stack{spare_stack.data(), 0, spare_stack.size()};
  sigaltstack(&stack, nullptr);
  program_name = program;
  struct sigaction action {};
  action.sa_handler = report_crash;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : crashes) sigaction(signal, &action, nullptr);
}

void leave_crashes() {
  for (const int signal : crashes) std::signal(signal, SIG_DFL);
}

std::string place_of_fault() {
  std::string place;
  write_place([&](std::string_view part) { place += part; });
  return place;
}

}  // namespace tessera::cli
