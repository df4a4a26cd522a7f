#include "cli/outside_target.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/source_files.hpp"
#include "target_entry.hpp"

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

fs::path library_in(const fs::path& folder) {
  std::vector<fs::path> libraries;
  for (const fs::path& path : fs::directory_iterator(folder)) {
    if (path.filename().string().starts_with("libtessera_") && path.extension() == ".so")
      libraries.push_back(path);
  }
  if (libraries.size() == 1) return libraries[0];
  throw InputError(fmt::format("'{}' holds {}", folder.string(),
                               libraries.empty()
                                   ? "no built target (libtessera_NAME.so): name a target's build "
                                     "folder, after 'cmake --build'"
                                   : "several targets: name the library of one"));
}

/// A library that has outlived its description's file is still good.
void refuse_if_stale(const Target& target, const fs::path& library) {
  const std::string description(target.description_name);
  const std::optional<std::string> text = read_file_if_present(description);
  SourceFiles files;
  if (!text || files.add(description, *text).text == target.description_text) return;
  throw InputError(fmt::format("'{}' has changed since the target was built: run 'cmake --build {}'",
                               description, library.parent_path().string()));
}

}  // namespace

bool names_an_outside_target(const std::string& path) {
  std::error_code ignored;
  return path.ends_with(".so") || fs::is_directory(path, ignored);
}

const Target& load_outside_target(const std::string& path) {
  const fs::path library = fs::absolute(fs::is_directory(path) ? library_in(path) : fs::path(path));
  // The entry point's name is looked for first, since loading a library already runs code of its own.
  const std::string contents = read_file(library);
  if (contents.find(TESSERA_TARGET_ENTRY_NAME) == contents.npos) {
    throw InputError(fmt::format("'{}' {}", library.string(),
                                 contents.find("tessera_target_entry_") == contents.npos
                                     ? "is not a target of Tessera's"
                                     : "was built for another version of Tessera: build it again"));
  }
  void* const handle = dlopen(library.c_str(), RTLD_NOW);
  void* const entry = handle == nullptr ? nullptr : dlsym(handle, TESSERA_TARGET_ENTRY_NAME);
  if (entry == nullptr) throw InputError(fmt::format("cannot load the target: {}", dlerror()));
  const Target& target = *reinterpret_cast<decltype(&TESSERA_TARGET_ENTRY)>(entry)();
  refuse_if_stale(target, library);
  return target;
}

}  // namespace tessera::cli
