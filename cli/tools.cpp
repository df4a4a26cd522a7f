#include "cli/tools.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "support/errors.hpp"

namespace tessera::cli {
namespace {

std::vector<char*> c_strings(const Words& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

InputError cannot_start(const std::string& program, int cause) {
  return InputError(fmt::format("cannot start '{}': {}", program, std::strerror(cause)));
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  const char* const chosen = std::getenv("TMPDIR");
  const std::string parent = chosen && *chosen != 0 ? chosen : "/tmp";
  std::string path = parent + "/tessera-XXXXXX";
  if (!mkdtemp(path.data())) {
    throw InputError(fmt::format("cannot make a temporary folder in '{}': {}", parent, std::strerror(errno)));
  }
  path_ = path;

  sigset_t interrupts;
  sigemptyset(&interrupts);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) sigaddset(&interrupts, signal);
  sigprocmask(SIG_BLOCK, &interrupts, &outer_mask_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  sigprocmask(SIG_SETMASK, &outer_mask_, nullptr);
}

void run_tool(const Words& command) {
  sigset_t no_signals;
  sigemptyset(&no_signals);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &no_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  pid_t child = 0;
  const int cause =
      posix_spawnp(&child, command[0].c_str(), nullptr, &attributes, c_strings(command).data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (cause != 0) throw cannot_start(command[0], cause);
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0) {
    throw InputError(fmt::format("'{}' failed", command[0]));
  }
}

void become(const std::string& program, const Words& arguments) {
  execvp(program.c_str(), c_strings(arguments).data());
  throw cannot_start(program, errno);
}

}  // namespace tessera::cli
