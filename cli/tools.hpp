// Starts the system's assembler and linker, and compiled programs. No shell takes part.
#pragma once

#include <chrono>
#include <filesystem>

#include "cli/program.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace tessera::cli {

/// A program that cannot be started.
struct MissingTool : InputError {
  MissingTool(const std::string& program, int cause);

  std::string program;
};

/// A new folder that goes away with this object. An interrupt waits until it has.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::string path_of(std::string_view name) const { return path_ / name; }

 private:
  HeldInterrupts held_;
  std::filesystem::path path_;
};

/// Throws `InputError` if the tool cannot be started or fails.
void run_tool(const Words& command);

struct Finished {
  std::string output;
  std::string errors;
  /// How it ended, such as "exits with status 3"; empty for status 0.
  std::string failure;
};

/// Runs a program without input, and kills it if it takes too long or prints without end. Throws `InputError`
/// if it cannot be started, or if a `TemporaryFolder` holds up an interrupt.
Finished run_captured(const Words& command, std::chrono::seconds timeout);

/// Splits a command at blanks, with a shell's quotes and backslashes. Throws `UsageError` if a quote is open.
Words split_words(std::string_view command);

/// The word, quoted if a shell would change it.
std::string shell_word(const std::string& word);

/// Replaces this process with `program`, so that its status and its signals are the caller's to see.
/// `arguments` starts with its name.
[[noreturn]] void become(const std::string& program, const Words& arguments);

}  // namespace tessera::cli
