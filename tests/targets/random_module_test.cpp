#include "random_module.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "cli/link.hpp"
#include "cli/target_tools.hpp"
#include "ir/verify.hpp"
#include "seeds.hpp"

namespace tessera::testing {
namespace {

const Target& host() {
  return *known_targets().front();
}

void expect_agreement(unsigned seed) {
  const ir::Module module = make_random_module(host().info.layout, seed);
  ir::verify(module);
  const std::string object = compile(module, host(), {.for_shared_library = true});
  EXPECT_TRUE(object == compile(module, host(), {.matcher = MatcherKind::dp, .for_shared_library = true}));
  EXPECT_EQ(run_entry(object), interpret_entry(module));
}

TEST(RandomModules, RunNativelyAsInTheInterpreter) {
  for_each_seed(100, expect_agreement);
}

/// One program holds many modules, since to link and to start an emulator takes longest.
void expect_agreement_on(const Target& target, opt::Level level) {
  constexpr unsigned count = 40;
  const cli::TemporaryFolder folder;
  cli::Options options = cli::default_options({std::shared_ptr<void>(), &target});
  std::string calls;
  std::string expected;
  for (unsigned number = 0; number < count; ++number) {
    const unsigned seed = count * GTEST_FLAG_GET(random_seed) + number;
    ir::Module module = make_random_module(target.info.layout, seed);
    expected += fmt::format("seed {}: {}\n", seed, fmt::join(interpret_entry(module), " "));
    calls += fmt::format("CALL({});\n", seed);
    for (ir::Symbol& symbol : module.symbols) symbol.name += symbol.name.empty() ? "" : std::to_string(seed);
    optimise(module, target, {.level = level});
    write_file(options.inputs.emplace_back(cli::Input{folder.path_of(fmt::format("{}.o", seed)), true}).text,
               cli::object_of(std::move(module), target, {.checks_allocation = true}));
  }

  const std::string main = folder.path_of("main.c");
  write_file(main, fmt::format(R"(
    #define CALL(n) unsigned long entry##n(unsigned long); \
      printf("seed %d: %lu %lu %lu\n", n, entry##n({}ul), entry##n({}ul), entry##n({}ul))
    int printf(const char *, ...);
    int main(void) {{ {} }})",
                               entry_arguments[0], entry_arguments[1], entry_arguments[2], calls));
  options.inputs.push_back({main, true});
  cli::Words command = cli::runner_command(target);
  cli::link(options, {cli::Translator(options).make(cli::Product::object, main)},
            command.emplace_back(folder.path_of("program")), nullptr);
  const cli::Finished finished = cli::run_captured(command, std::chrono::minutes(1));
  EXPECT_EQ(finished.failure, "");
  EXPECT_EQ(finished.output, expected);
}

TEST(RandomModules, RunOnEveryTargetAsInTheInterpreter) {
  for (const Target* target : known_targets()) {
    for (const opt::Level level : {opt::Level::none, opt::Level::full}) {
      SCOPED_TRACE(fmt::format("{}, level {}", target->info.name, index(level)));
      expect_agreement_on(*target, level);
    }
  }
}

}  // namespace
}  // namespace tessera::testing
