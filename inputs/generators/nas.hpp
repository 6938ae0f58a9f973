// The generator of the NAS Parallel Benchmarks: x' = 5^13 x mod 2^46, read as x / 2^46.
//
// Skipping n numbers is a product with a power of the multiplier, so any thread can start anywhere.
#pragma once

#include <cstdint>

#include "inputs/generators/philox.hpp"

namespace dwarfbench {

struct NasRandom {
  static constexpr int bits = 46;
  static constexpr std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
  static constexpr std::uint64_t multiplier = 1220703125;

  std::uint64_t state;  // odd, which gives the full period of 2^44

  // Seed 1, the default, starts where the published problem does, and any other at a random state.
  static constexpr NasRandom from_seed(std::uint64_t seed, std::uint64_t published_state) {
    return {seed == 1 ? published_state : (RandomStream{seed, 0}.bits(0) & mask) | 1};
  }

  // What `count` steps multiply the state by. Products may wrap, since 2^46 divides 2^64.
  DWARFBENCH_HOST_DEVICE static constexpr std::uint64_t leap(std::uint64_t count) {
    std::uint64_t product = 1;
    for (std::uint64_t square = multiplier; count > 0; count /= 2, square *= square) {
      if (count % 2 == 1) product *= square;
    }
    return product & mask;
  }

  DWARFBENCH_HOST_DEVICE constexpr NasRandom after(std::uint64_t count) const {
    return {state * leap(count) & mask};
  }

  // Uniform on (0, 1).
  DWARFBENCH_HOST_DEVICE constexpr double next() {
    state = state * multiplier & mask;
    return static_cast<double>(static_cast<std::int64_t>(state)) * 0x1p-46;
  }
};

}  // namespace dwarfbench
