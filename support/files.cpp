#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

#include "support/errors.hpp"

namespace tessera {
namespace {

constexpr std::array interrupt_signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ};

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }
  operator int() const { return number_; }

 private:
  int number_;
};

InputError failure(std::string_view verb, const std::string& path, int cause) {
  return InputError(fmt::format("cannot {} '{}': {}", verb, path, std::strerror(cause)));
}

bool write_all(int file, std::string_view contents) {
  if (file < 0) return false;
  while (!contents.empty()) {
    const ssize_t written = write(file, contents.data(), contents.size());
    if (written < 0) return false;
    contents.remove_prefix(written);
  }
  return true;
}

/// On failure it gives nothing, and leaves the cause in `errno`.
std::optional<std::string> read_all(int file) {
  constexpr std::size_t size_limit = std::size_t{1} << 29;
  constexpr std::size_t slack = 64;

  struct stat status {};
  if (file < 0 || fstat(file, &status) != 0) return std::nullopt;

  std::string contents;
  std::size_t filled = 0;
  for (std::size_t capacity = status.st_size + slack; capacity <= size_limit; capacity *= 2) {
    contents.resize(capacity);
    while (filled < capacity) {
      const ssize_t count = read(file, contents.data() + filled, capacity - filled);
      if (count < 0) return std::nullopt;
      filled += count;
      if (count == 0 || (S_ISREG(status.st_mode) && std::cmp_equal(filled, status.st_size))) {
        contents.resize(filled);
        return contents;
      }
    }
  }
  errno = EFBIG;
  return std::nullopt;
}

std::optional<std::string> read_all(const std::string& path) {
  return read_all(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)));
}

}  // namespace

std::string read_standard_input() {
  std::optional<std::string> contents = read_all(STDIN_FILENO);
  if (!contents) throw failure("read", "-", errno);
  return std::move(*contents);
}

std::string read_file(const std::string& path) {
  std::optional<std::string> contents = read_all(path);
  if (!contents) throw failure("read", path, errno);
  return std::move(*contents);
}

std::optional<std::string> read_file_if_present(const std::string& path) {
  std::optional<std::string> contents = read_all(path);
  if (!contents && errno != ENOENT && errno != ENOTDIR && errno != EISDIR) throw failure("read", path, errno);
  return contents;
}

HeldInterrupts::HeldInterrupts() {
  sigset_t interrupts;
  sigemptyset(&interrupts);
  for (const int signal : interrupt_signals) sigaddset(&interrupts, signal);
  pthread_sigmask(SIG_BLOCK, &interrupts, &outer_mask_);
}

HeldInterrupts::~HeldInterrupts() {
  pthread_sigmask(SIG_SETMASK, &outer_mask_, nullptr);
}

bool HeldInterrupts::is_pending() {
  sigset_t pending;
  sigpending(&pending);
  return std::ranges::any_of(interrupt_signals,
                             [&](int signal) { return sigismember(&pending, signal) == 1; });
}

void write_file(const std::string& path, std::string_view contents) {
  if (path == "-") {
    if (!write_all(STDOUT_FILENO, contents)) throw failure("write", path, errno);
    return;
  }

  // Renaming would replace a device, a pipe or a link itself.
  struct stat status {};
  if (lstat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!write_all(file, contents)) throw failure("write", path, errno);
    return;
  }

  const HeldInterrupts held;
  const std::string draft = fmt::format("{}.{}.tmp", path, getpid());
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!write_all(file, contents) || std::rename(draft.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    if (file >= 0) unlink(draft.c_str());
    throw failure("write", path, cause);
  }
}

}  // namespace tessera
