// Starts the system's assembler and linker, and compiled programs. No shell takes part.
#pragma once

#include <csignal>
#include <filesystem>

#include "cli/program.hpp"

namespace tessera::cli {

/// A new folder that goes away with this object. An interrupt waits until it has.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::string path_of(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
  sigset_t outer_mask_;
};

/// Throws `InputError` if the tool cannot be started or fails.
void run_tool(const Words& command);

/// Replaces this process with `program`, so that its status and its signals are the caller's to see.
/// `arguments` starts with its name.
[[noreturn]] void become(const std::string& program, const Words& arguments);

}  // namespace tessera::cli
