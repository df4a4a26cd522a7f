#include "cli/tools.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <utility>

#include "cli/options.hpp"
#include "support/errors.hpp"

namespace tessera::cli {
namespace {

constexpr std::size_t output_limit = 32 << 20;

std::vector<char*> c_strings(const Words& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// Tessera's own programs need not be on the PATH.
std::string located(const std::string& program) {
  const bool is_own = program.starts_with("tessera-") && program.find('/') == std::string::npos;
  return is_own ? (installation() / "bin" / program).string() : program;
}

pid_t start(const Words& command, const posix_spawn_file_actions_t* redirections) {
  sigset_t no_signals;
  sigemptyset(&no_signals);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &no_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  pid_t child = 0;
  const int cause = posix_spawnp(&child, located(command[0]).c_str(), redirections, &attributes,
                                 c_strings(command).data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (cause != 0) throw MissingTool(command[0], cause);
  return child;
}

/// A child whose output and errors go to pipes.
class Child {
 public:
  Child() { posix_spawn_file_actions_init(&redirections_); }
  Child(const Child&) = delete;
  ~Child() {
    if (id_ != 0 && kill(id_, SIGKILL) == 0) waitpid(id_, nullptr, 0);
    for (const auto& ends : pipes_) std::ranges::for_each(ends, close);
    posix_spawn_file_actions_destroy(&redirections_);
  }

  void launch(const Words& command) {
    posix_spawn_file_actions_addopen(&redirections_, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    for (std::size_t stream = 0; stream < pipes_.size(); ++stream) {
      if (pipe2(pipes_[stream].data(), O_CLOEXEC) != 0) throw MissingTool(command[0], errno);
      posix_spawn_file_actions_adddup2(&redirections_, pipes_[stream][1], STDOUT_FILENO + stream);
    }
    id_ = start(command, &redirections_);
    for (auto& ends : pipes_) close(std::exchange(ends[1], -1));
  }

  /// Waits a moment for more of what it prints. Gives its status once it has ended.
  std::optional<int> attend(Finished& finished) {
    std::array<pollfd, 2> streams{{{pipes_[0][0], POLLIN, 0}, {pipes_[1][0], POLLIN, 0}}};
    const bool is_silent = streams[0].fd < 0 && streams[1].fd < 0;
    if (int status = 0; is_silent && waitpid(id_, &status, WNOHANG) == id_) {
      id_ = 0;
      return status;
    }
    poll(streams.data(), streams.size(), is_silent ? 1 : 100);
    std::array<char, 1 << 16> buffer;
    for (std::size_t stream = 0; stream < streams.size(); ++stream) {
      if (streams[stream].revents == 0) continue;
      const ssize_t size = read(streams[stream].fd, buffer.data(), buffer.size());
      if (size > 0) (stream == 0 ? finished.output : finished.errors).append(buffer.data(), size);
      if (size <= 0) close(std::exchange(pipes_[stream][0], -1));
    }
    return std::nullopt;
  }

 private:
  posix_spawn_file_actions_t redirections_;
  std::array<std::array<int, 2>, 2> pipes_{{{-1, -1}, {-1, -1}}};
  pid_t id_ = 0;
};

std::string failure_of(int status) {
  if (WIFSIGNALED(status))
    return fmt::format("dies of signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
  return status == 0 ? "" : fmt::format("exits with status {}", WEXITSTATUS(status));
}

}  // namespace

MissingTool::MissingTool(const std::string& program, int cause)
    : InputError(fmt::format("cannot start '{}': {}", program, std::strerror(cause))), program(program) {}

TemporaryFolder::TemporaryFolder() {
  const char* const chosen = std::getenv("TMPDIR");
  const std::string parent = chosen && *chosen != 0 ? chosen : "/tmp";
  std::string path = parent + "/tessera-XXXXXX";
  if (!mkdtemp(path.data())) {
    throw InputError(fmt::format("cannot make a temporary folder in '{}': {}", parent, std::strerror(errno)));
  }
  path_ = path;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void run_tool(const Words& command) {
  const pid_t child = start(command, nullptr);
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0) {
    throw InputError(fmt::format("'{}' failed", command[0]));
  }
}

Finished run_captured(const Words& command, std::chrono::seconds timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  Child child;
  child.launch(command);
  Finished finished;
  while (finished.failure.empty()) {
    const std::optional<int> status = child.attend(finished);
    if (HeldInterrupts::is_pending()) throw InputError("interrupted");
    if (status) return {std::move(finished.output), std::move(finished.errors), failure_of(*status)};
    if (finished.output.size() + finished.errors.size() > output_limit)
      finished.failure = "prints without end";
    if (std::chrono::steady_clock::now() > deadline)
      finished.failure = fmt::format("does not end within {} s", timeout.count());
  }
  return finished;
}

Words split_words(std::string_view command) {
  Words words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < command.size(); ++at) {
    const char next = command[at];
    if (quote == 0 && (next == ' ' || next == '\t' || next == '\n')) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    const std::string_view after = command.substr(at + 1, 1);
    const bool may_escape = quote == 0 ? !after.empty() : quote == '"' && after.find_first_of("\"\\$`") == 0;
    if (next == '\\' && may_escape) {
      words.back() += command[++at];
    } else if (quote == 0 ? next == '"' || next == '\'' : next == quote) {
      quote = quote == 0 ? next : '\0';
    } else {
      words.back() += next;
    }
  }
  if (quote != 0) throw UsageError(fmt::format("a quote is not closed in: {}", command));
  return words;
}

std::string shell_word(const std::string& word) {
  if (word.find_first_of(" \t\n\"'\\$`&|;<>()[]{}*?!#~") == word.npos) return word;
  return "'" + boost::replace_all_copy(word, "'", "'\\''") + "'";
}

void become(const std::string& program, const Words& arguments) {
  execvp(located(program).c_str(), c_strings(arguments).data());
  throw MissingTool(program, errno);
}

}  // namespace tessera::cli
