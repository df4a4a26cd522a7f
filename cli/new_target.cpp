#include "cli/new_target.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "cli/options.hpp"
#include "cli/tools.hpp"
#include "generator/cpp_text.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

/// What the scaffold calls itself, in the names of its files and in their text.
constexpr std::string_view placeholder = "newtarget";

void check_name(const std::string& name) {
  const auto letter = boost::is_from_range('a', 'z') || boost::is_from_range('A', 'Z');
  if (name.empty() || !letter(name[0]) ||
      !boost::all(name, letter || boost::is_digit() || boost::is_any_of("_")))
    throw UsageError(
        fmt::format("'{}' cannot name a target: use a letter, and then letters, digits and '_'", name));
  // It also names a namespace, which must hide none that the target's code uses.
  constexpr std::array taken{"codegen", "ir", "op", "reg", "std", "tessera", "targets", "target"};
  if (generator::identifier(name) != name || std::ranges::count(taken, name) > 0)
    throw UsageError(fmt::format("'{}' cannot name a target: it has a meaning in C++", name));
  if (find_target(name) != nullptr) throw UsageError(fmt::format("there is a target '{}' already", name));
}

}  // namespace

void write_new_target(const std::string& path) {
  const fs::path folder = fs::path(path).has_filename() ? fs::path(path) : fs::path(path).parent_path();
  const std::string name = folder.filename();
  check_name(name);
  std::error_code cause;
  if (!fs::create_directory(folder, cause)) {
    throw InputError(fmt::format("cannot make the folder '{}': {}", folder.string(),
                                 cause ? cause.message() : "it exists already"));
  }

  const auto named = [&](const std::string& text) {
    return boost::replace_all_copy(text, placeholder, name);
  };
  try {
    for (const fs::path& file : fs::directory_iterator(installation() / "lib/tessera/scaffold"))
      write_file(folder / named(file.filename()), named(read_file(file)));
  } catch (...) {
    fs::remove_all(folder, cause);
    throw;
  }
  print(
      fmt::format("Wrote the target '{0}'. To build and test it:\n"
                  "  cmake -S {1} -B {2} -DCMAKE_PREFIX_PATH={3}\n"
                  "  cmake --build {2}\n"
                  "  tessera target test {2}\n",
                  name, shell_word(folder), shell_word(folder / "build"), shell_word(installation())));
}

}  // namespace tessera::cli
