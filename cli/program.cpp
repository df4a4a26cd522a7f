#include "cli/program.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <boost/program_options/errors.hpp>
#include <climits>
#include <cstdio>
#include <cstdlib>

#include "cli/faults.hpp"
#include "frontend/lox/lox.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace tessera::cli {

namespace {

/// Faults on fresh pages would take a sixth of the time. So the heap grows in one step, in huge pages where
/// the system has them, and never shrinks.
void prepare_heap() {
  constexpr std::size_t huge_page = 2 << 20;
  constexpr int step = 64 << 20;
  mallopt(M_MMAP_THRESHOLD, step / 2);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  mallopt(M_TOP_PAD, step);
  void* const start = std::aligned_alloc(huge_page, huge_page);
  madvise(start, step, MADV_HUGEPAGE);
  std::free(start);
}

}  // namespace

int run_program(const char* name, Command command, int count, char** words) {
  prepare_heap();
  catch_crashes(name);
  const auto report = [&](const char* severity, const char* message, ExitStatus status) {
    std::fflush(stdout);
    std::fprintf(stderr, "%s: %s: %s\n", name, severity, message);
    if (status == wrong_call) std::fprintf(stderr, "See '%s --help'.\n", name);
    return status;
  };
  try {
    return command(Words(words + 1, words + count));
  } catch (const ReportedError&) {
    return faulty_input;
  } catch (const lox::Rejected& rejection) {
    print_to_error_stream(rejection.what());
    return lox::Rejected::exit_status;
  } catch (const InputError& error) {
    return report("error", error.what(), faulty_input);
  } catch (const std::bad_alloc&) {
    return report("error", "out of memory", faulty_input);
  } catch (const UsageError& error) {
    return report("error", error.what(), wrong_call);
  } catch (const boost::program_options::error& error) {
    return report("error", error.what(), wrong_call);
  } catch (const std::exception& fault) {
    return report("internal error", (place_of_fault() + fault.what()).c_str(), internal_fault);
  }
}

std::string version_line() {
  return "tessera " TESSERA_VERSION "\n";
}

void print_version() {
  print(version_line());
}

void print(std::string_view text) {
  write_file("-", text);
}

void print_to_error_stream(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace tessera::cli
