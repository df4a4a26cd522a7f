#pragma once

#include <gtest/gtest.h>

namespace tessera::testing {

/// `--gtest_random_seed=N` tries other seeds.
inline void for_each_seed(unsigned count, void (*check)(unsigned)) {
  const unsigned first = count * GTEST_FLAG_GET(random_seed);
  for (unsigned seed = first; seed < first + count; ++seed) {
    SCOPED_TRACE(seed);
    EXPECT_NO_THROW(check(seed));
  }
}

}  // namespace tessera::testing
