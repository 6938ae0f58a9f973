#include "inputs/generators/nas.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

namespace dwarfbench::test::nas_test {
namespace {

TEST(NasRandom, GivesTheKnownStates) {
  NasRandom random{271828183};
  for (const std::uint64_t state : {32883653486115ULL, 55063727434591ULL, 39106144873291ULL}) {
    EXPECT_EQ(random.next(), std::ldexp(state, -46));
    EXPECT_EQ(random.state, state);
  }
}

TEST(NasRandom, SkippingIsStepping) {
  const NasRandom start{314159265};
  NasRandom stepped = start;
  for (int count = 0; count < 1000; ++count, stepped.next())
    ASSERT_EQ(start.after(count).state, stepped.state);
  EXPECT_EQ(start.after(3ULL << 31).after(3ULL << 31).state, start.after(3ULL << 32).state);
  EXPECT_EQ(start.after(1ULL << 44).state, start.state);
  EXPECT_NE(start.after(1ULL << 43).state, start.state);
}

TEST(NasRandom, OnlyTheDefaultSeedIsThePublishedOne) {
  std::set<std::uint64_t> states;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const std::uint64_t state = NasRandom::from_seed(seed, 271828183).state;
    EXPECT_EQ(state == 271828183, seed == 1);
    EXPECT_EQ(state % 2, 1U);
    EXPECT_LE(state, NasRandom::mask);
    EXPECT_TRUE(states.insert(state).second);
  }
}

}  // namespace
}  // namespace dwarfbench::test::nas_test
