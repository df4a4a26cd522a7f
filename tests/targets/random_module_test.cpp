#include "random_module.hpp"

#include <gtest/gtest.h>

#include "api/compile.hpp"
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

}  // namespace
}  // namespace tessera::testing
