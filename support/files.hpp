#pragma once

#include <csignal>
#include <optional>
#include <string>
#include <string_view>

namespace tessera {

/// Throws `InputError` if the file cannot be read.
std::string read_file(const std::string& path);

std::string read_standard_input();

/// Like `read_file`, but gives nothing if the path names no file, or a folder.
std::optional<std::string> read_file_if_present(const std::string& path);

/// While it lasts, an interrupt waits.
class HeldInterrupts {
 public:
  HeldInterrupts();
  HeldInterrupts(const HeldInterrupts&) = delete;
  ~HeldInterrupts();

  static bool is_pending();

 private:
  sigset_t outer_mask_;
};

/// Writes the whole file or, throwing `InputError`, leaves none. The path "-" is the standard output.
void write_file(const std::string& path, std::string_view contents);

}  // namespace tessera
