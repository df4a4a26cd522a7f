// tessera-pcode: the assembler, linker, lister and runner that pcode.mdesc names.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <span>

#include "runtime/pcode/file.hpp"
#include "runtime/pcode/linker.hpp"
#include "runtime/pcode/listing.hpp"
#include "runtime/pcode/machine/loader.hpp"
#include "support/files.hpp"

namespace tessera::pcode {
namespace {

namespace fs = std::filesystem;
using Words = std::span<char*>;

constexpr std::string_view usage = R"(Usage: tessera-pcode link [-c] FILE... [-LFOLDER] [-lNAME] -o OUTPUT
       tessera-pcode list FILE
       tessera-pcode run [--trace] FILE [ARGUMENTS]

'link' makes a program, or with -c an object, of listings (.s), objects, archives and shared libraries.
'list' prints a program or an object as a listing. 'run' runs a program on the P-machine.
'tessera compile' and 'tessera run' call this program for --target=pcode.
)";

struct WrongCall : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The linker's flags that change nothing for P-code.
constexpr auto harmless_flags = std::to_array<std::string_view>(
    {"-pthread", "-pie", "-no-pie", "-rdynamic", "-s", "-static", "-static-libgcc", "-Wl,-E",
     "-Wl,--export-dynamic", "-Wl,--as-needed", "-Wl,--no-as-needed", "-Wl,--gc-sections", "-Wl,-O1",
     "-Wl,-z,relro", "-Wl,-z,now"});

void write_executable(const std::string& path, const Program& program) {
  write_file(path, fmt::format("#!{} run\n{}", fs::read_symlink("/proc/self/exe").string(), encode(program)));
  if (!fs::is_regular_file(path)) return;
  // Whoever may read it may run it.
  const auto may_read = static_cast<unsigned>(fs::status(path).permissions()) & 0444;
  fs::permissions(path, static_cast<fs::perms>(may_read >> 2), fs::perm_options::add);
}

void link(Words words) {
  Program program;
  std::vector<std::string> inputs;
  std::string output;
  bool is_object = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string word = words[at];
    if (word == "-o" && at + 1 < words.size()) {
      output = words[++at];
    } else if (word == "-c") {
      is_object = true;
    } else if (word.starts_with("-L") && word.size() > 2) {
      program.libraries.folders.push_back(fs::absolute(word.substr(2)));
    } else if (word.starts_with("-l") || !word.starts_with('-')) {
      inputs.push_back(word);
    } else if (std::ranges::count(harmless_flags, word) == 0) {
      throw WrongCall(fmt::format("'{}' is not supported for P-code", word));
    }
  }
  if (inputs.empty() || output.empty()) throw WrongCall("'link' needs an input file and -o");

  for (const std::string& input : inputs) {
    input.starts_with("-l") ? add_library(program, input.substr(2)) : add_file(program, input);
  }
  if (is_object) return write_file(output, encode(program));
  const Bindings checked(program, ir::Host(program.libraries));
  write_executable(output, program);
}

void run(Words words) {
  const bool traces = !words.empty() && words[0] == std::string_view("--trace");
  words = words.subspan(traces ? 1 : 0);
  if (words.empty()) throw WrongCall("'run' needs a program");
  Program program = decode(read_file(words[0]), words[0]);
  run_program(std::move(program), words, traces);
}

void dispatch(Words words) {
  const std::string command = words.empty() ? "" : words[0];
  if (command == "--help" || (words.size() == 2 && words[1] == std::string_view("--help")))
    return write_file("-", usage);
  if (command == "link") return link(words.subspan(1));
  if (command == "run") return run(words.subspan(1));
  if (command != "list" || words.size() != 2) throw WrongCall("give 'link', 'run', or 'list' and one file");
  write_file("-", write_listing(decode(read_file(words[1]), words[1])));
}

int report(const char* message, int status) {
  std::fflush(stdout);
  std::fprintf(stderr, "tessera-pcode: error: %s\n", message);
  return status;
}

}  // namespace
}  // namespace tessera::pcode

int main(int count, char** words) {
  using namespace tessera;
  try {
    pcode::dispatch({words + 1, words + count});
    return 0;
  } catch (const ReportedError&) {
    return 1;
  } catch (const InputError& error) {
    return pcode::report(error.what(), 1);
  } catch (const std::filesystem::filesystem_error& error) {
    return pcode::report(error.what(), 1);
  } catch (const std::bad_alloc&) {
    return pcode::report("out of memory", 1);
  } catch (const pcode::WrongCall& error) {
    return pcode::report(error.what(), 2);
  } catch (const std::exception& fault) {
    return pcode::report(fault.what(), 70);
  }
}
