#pragma once

#include <cstdlib>
#include <filesystem>
#include <set>
#include <string>

#include "support/files.hpp"

namespace tessera {

/// A folder for one test. Its name has a space, which nothing should mind.
class ScratchFolder {
 public:
  ScratchFolder() {
    if (!mkdtemp(path_.data())) throw std::runtime_error("cannot make " + path_);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string path(const std::string& name = "") const { return path_ + '/' + name; }

  /// Gives the file's path.
  std::string add(const std::string& name, std::string_view contents) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    write_file(path(name), contents);
    return path(name);
  }

  std::set<std::string> names() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(path_)) {
      names.insert(entry.path().filename());
    }
    return names;
  }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "tessera test-XXXXXX";
};

}  // namespace tessera
