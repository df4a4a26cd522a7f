#include "cli/target_test/target_test.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "cli/target_test/blame.hpp"
#include "cli/target_test/harness.hpp"
#include "cli/target_test/plan.hpp"
#include "cli/target_test/programs.hpp"

namespace tessera::cli::target_test {
namespace {

constexpr std::size_t batch_size = 400;
/// Each takes many runs to narrow down.
constexpr unsigned trouble_limit = 3;
constexpr std::size_t questioning_size = 24;
constexpr unsigned thread_limit = 4;

/// Rewrites one line on a terminal. Elsewhere it prints a line for each quarter.
class Progress {
 public:
  Progress(std::string_view what, std::size_t total) : what_(what), total_(total) {}
  Progress(const Progress&) = delete;
  ~Progress() { print_to_error_stream(is_terminal_ ? "\r\033[K" : ""); }

  void advance() {
    constexpr unsigned parts = 4;
    const std::size_t done = ++done_;
    if (!is_terminal_ && done * parts / total_ == (done - 1) * parts / total_) return;
    print_to_error_stream(fmt::format("{}: {}%{}", what_, 100 * done / total_, is_terminal_ ? '\r' : '\n'));
  }

 private:
  std::string_view what_;
  std::size_t total_;
  std::atomic<std::size_t> done_ = 0;
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
};

/// Calls `job` with each number below `count`, on several threads, until it returns false.
void run_jobs(std::string_view what, std::size_t count, const std::function<bool(std::size_t)>& job) {
  Progress progress(what, count);
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t number = next++; number < count; number = next++) {
      if (!job(number)) next = count;
      progress.advance();
    }
  };
  std::vector<std::future<void>> workers(std::clamp(std::thread::hardware_concurrency(), 1U, thread_limit));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
}

class TargetTest {
 public:
  TargetTest(const DescribedTarget& described, const Settings& settings)
      : described_(described), target_(described.target()), settings_(settings) {}

  bool run() {
    if (!test_first_steps()) return false;
    const Plan plan = make_plan(described_, settings_.seed);
    // Programs that fail because of a rule would only add noise.
    if (!test_harness(plan.simplest) || !test_rules(plan)) return false;
    const bool do_programs_pass = test_programs();
    report_reach();
    return do_programs_pass;
  }

 private:
  /// `attempt` compiles a program with listings, and throws `Trouble` unless that works.
  bool take_step(std::string_view purpose, const std::function<void(Compiled&)>& attempt) {
    Compiled compiled;
    try {
      attempt(compiled);
    } catch (const Trouble& trouble) {
      print_to_error_stream(report_harness(purpose, trouble.what(), compiled, reached_, described_));
      return false;
    }
    reached_.merge(compiled.rules());
    return true;
  }

  bool test_first_steps() {
    return std::ranges::all_of(first_steps(target_.info.layout), [&](const FirstStep& step) {
      return take_step(step.purpose, [&](Compiled& compiled) {
        compiler_.compile(step.module, {.lists = true}, compiled);
        if (const auto found = examiner_.compare_encodings(compiled); !found.empty())
          throw Trouble(describe(found[0]));
        const std::string output = toolchain_.output_of(compiled);
        if (output != step.output) {
          throw Trouble(fmt::format("it prints {:?} instead of {:?}",
                                    output.substr(0, 2 * step.output.size()), step.output));
        }
      });
    });
  }

  bool test_harness(const Case& simplest) {
    return take_step("copies and compares words", [&](Compiled& compiled) {
      const std::optional<Fault> fault = examiner_.examine_together({&simplest, 1}, compiled, true)[0].fault;
      if (fault) throw Trouble(fault->message.empty() ? "it prints wrong words" : fault->message);
    });
  }

  bool test_rules(const Plan& plan) {
    const std::span<const Case> cases = plan.cases;
    std::vector<std::vector<Verdict>> of_batches((cases.size() + batch_size - 1) / batch_size);
    std::atomic<unsigned> trouble_count = 0;
    run_jobs("testing rules", of_batches.size(), [&](std::size_t number) {
      const std::span<const Case> rest = cases.subspan(number * batch_size);
      const auto& verdicts = of_batches[number] =
          examiner_.examine(rest.first(std::min(rest.size(), batch_size)));
      if (has_trouble(verdicts.back())) ++trouble_count;
      return trouble_count < trouble_limit &&
             !(settings_.fails_fast && std::ranges::any_of(verdicts, has_fault));
    });

    std::vector<Verdict> verdicts{examiner_.examine_trap(plan.trap)};
    for (std::vector<Verdict>& batch : of_batches) std::ranges::move(batch, std::back_inserter(verdicts));
    if (const std::size_t failed = std::ranges::count_if(verdicts, has_fault); failed > 0) {
      const std::size_t untried = cases.size() + 1 - std::min(verdicts.size(), cases.size() + 1);
      question_suspects(cases, verdicts);
      print_to_error_stream(report_faults(verdicts, described_, compiler_));
      print(fmt::format("rule tests: {} fail, and {} of {} were not tried\n", failed, untried,
                        cases.size() + 1));
      return false;
    }

    for (Verdict& verdict : verdicts) reached_.merge(verdict.rules);
    std::size_t rows = plan.trap.rows.size();
    for (const Case& test : cases) rows += test.rows.size();
    print(fmt::format("rule tests: {} pass, on {} sets of inputs\nencodings:  {}\n", verdicts.size(), rows,
                      examiner_.compares_encodings()  ? "the same as the assembler's"
                      : examiner_.checks_round_trip() ? "each listing assembles back to the same object"
                      : compiler_.writes_objects()    ? "not compared: the description names no disassembler"
                                                      : "not compared: the description has none"));
    return true;
  }

  static bool has_fault(const Verdict& verdict) { return verdict.fault.has_value(); }

  static bool has_trouble(const Verdict& verdict) {
    return verdict.fault && verdict.fault->kind == Fault::trouble;
  }

  /// One crash says too little about which of its rules is the cause, so each of them gets a run of its own.
  void question_suspects(std::span<const Case> cases, std::vector<Verdict>& verdicts) const {
    const auto first = std::ranges::find_if(verdicts, has_trouble);
    if (first == verdicts.end() || first->rules.size() < 2) return;
    for (const unsigned rule : Rules(first->rules)) {
      std::vector<Case> own;
      for (const Case& test : cases) {
        if (test.rule == rule && own.size() < questioning_size) own.push_back(test);
      }
      if (!own.empty()) std::ranges::move(examiner_.examine(own), std::back_inserter(verdicts));
    }
  }

  bool test_programs() {
    const std::vector<std::filesystem::path> sources = shipped_programs();
    if (target_.has_c_library) {
      toolchain_.add_language_runtimes();
    } else {
      for (const std::filesystem::path& source : small_library()) toolchain_.add_library(source);
    }
    std::vector<ProgramVerdict> verdicts(sources.size(), {ProgramVerdict::skipped});
    run_jobs("running programs", sources.size(), [&](std::size_t number) {
      verdicts[number] = examine_program(sources[number], target_, compiler_, toolchain_);
      return !settings_.fails_fast || verdicts[number].kind != ProgramVerdict::failed;
    });
    for (std::size_t number = 0; number < sources.size(); ++number) {
      reached_.merge(verdicts[number].rules);
      if (verdicts[number].kind != ProgramVerdict::failed) continue;
      print_to_error_stream(
          fmt::format("{}: error: {}\n", sources[number].string(), verdicts[number].message));
    }
    const auto count = [&](ProgramVerdict::Kind kind) {
      return std::ranges::count(verdicts, kind, &ProgramVerdict::kind);
    };
    print(fmt::format("programs:   {} pass, {} fail, {} skipped\n", count(ProgramVerdict::passed),
                      count(ProgramVerdict::failed), count(ProgramVerdict::skipped)));
    return count(ProgramVerdict::failed) == 0;
  }

  void report_reach() const {
    std::map<unsigned, const mdesc::Production*> written;
    for (const mdesc::Production& production : described_.grammar().productions) {
      if (is_written(production)) written.emplace(production.rule, &production);
    }
    std::size_t count = written.size();
    for (const auto& [rule, production] : written) {
      if (reached_.contains(rule)) continue;
      --count;
      // Loops make several rules of one line.
      const std::vector<ir::Terminal>& roots = production->pattern.terminals;
      const bool has_name = !roots.empty() && roots[0] < ir::terminal_count;
      const std::string which = has_name ? fmt::format(" for '{}'", info(ir::split(roots[0]).op).name) : "";
      print_to_error_stream(message_at(rule, "warning: no test reaches this rule" + which, described_));
    }
    print(fmt::format("rules:      {} of {} reached\n", count, written.size()));
    report_peephole_reach();
  }

  void report_peephole_reach() const {
    const mdesc::Grammar& grammar = described_.grammar();
    if (grammar.peepholes.empty()) return;
    std::size_t count = 0;
    for (unsigned rule = grammar.rules.size(); rule < grammar.rules.size() + grammar.peepholes.size();
         ++rule) {
      count += reached_.count(rule);
      if (!reached_.contains(rule))
        print_to_error_stream(message_at(rule, "warning: no program reaches this peephole rule", described_));
    }
    print(fmt::format("peephole:   {} of {} rules reached\n", count, grammar.peepholes.size()));
  }

  const DescribedTarget& described_;
  const Target& target_;
  const Settings& settings_;
  Compiler compiler_{described_};
  Toolchain toolchain_{target_, settings_.runner, settings_.timeout};
  Examiner examiner_{target_, compiler_, toolchain_};
  Rules reached_;
};

}  // namespace

bool test_target(const DescribedTarget& described, const Settings& settings) {
  // Threads inherit the wait for interrupts from this folder, so that none leaves its own behind.
  const TemporaryFolder outermost;
  return TargetTest(described, settings).run();
}

}  // namespace tessera::cli::target_test
