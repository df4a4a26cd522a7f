#include "random_module.hpp"

#include <dlfcn.h>
#include <gtest/gtest.h>

#include "api/compile.hpp"
#include "cli/tools.hpp"
#include "ir/interpreter/interpreter.hpp"
#include "ir/verify.hpp"
#include "support/files.hpp"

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

  const cli::TemporaryFolder folder;
  write_file(folder.path_of("random.o"), object);
  cli::run_tool({"cc", "-shared", folder.path_of("random.o"), "-o", folder.path_of("random.so")});
  const std::unique_ptr<void, int (*)(void*)> library(dlopen(folder.path_of("random.so").c_str(), RTLD_NOW),
                                                      dlclose);
  ASSERT_NE(library, nullptr) << dlerror();
  auto* const entry = reinterpret_cast<std::uint64_t (*)(std::uint64_t)>(dlsym(library.get(), "entry"));

  ir::Interpreter interpreter(module);
  for (const std::uint64_t argument : {0ULL, 5ULL, 0x8765'4321'FEDC'BA98ULL}) {
    ASSERT_EQ(entry(argument), interpreter.call("entry", {ir::Bits{argument}}).at(0).low);
  }
}

/// `--gtest_random_seed=N` tries other modules.
TEST(RandomModules, RunNativelyAsInTheInterpreter) {
  constexpr unsigned count = 200;
  const unsigned first = count * GTEST_FLAG_GET(random_seed);
  for (unsigned seed = first; seed < first + count; ++seed) {
    SCOPED_TRACE(seed);
    EXPECT_NO_THROW(expect_agreement(seed));
  }
}

}  // namespace
}  // namespace tessera::testing
