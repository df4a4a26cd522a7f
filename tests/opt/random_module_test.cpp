#include "random_module.hpp"

#include <gtest/gtest.h>

#include "api/compile.hpp"
#include "ir/verify.hpp"
#include "seeds.hpp"

namespace tessera::testing {
namespace {

using opt::Level;

const Target& host() {
  return *known_targets().front();
}

ir::Module optimised(ir::Module module, opt::Options options) {
  options.verifies = true;
  optimise(module, host(), std::move(options));
  ir::verify(module);
  return module;
}

void expect_same_results(unsigned seed) {
  const ir::Module module = make_random_module(host().info.layout, seed);
  ir::verify(module);
  const Results expected = interpret_entry(module);
  for (const Level level : {Level::quick, Level::small, Level::eager})
    EXPECT_EQ(interpret_entry(optimised(module, {.level = level})), expected) << "level " << int(level);

  const std::vector<std::string_view> passes = opt::pass_names();
  const std::string pass(passes[seed % passes.size()]);
  EXPECT_EQ(interpret_entry(optimised(module, {.disabled_passes = {pass}})), expected) << "without " << pass;

  const ir::Module full = optimised(module, {.for_shared_library = true});
  ASSERT_EQ(interpret_entry(full), expected);
  EXPECT_EQ(run_entry(compile(full, host(), {.for_shared_library = true})), expected);
}

TEST(RandomModules, GiveTheSameResultsWhenOptimised) {
  for_each_seed(60, expect_same_results);
}

}  // namespace
}  // namespace tessera::testing
