// Philox for many counters at once, on the CPU's vector unit.
#pragma once

#include "dwarfs/monte_carlo/multiply_halves.hpp"
#include "dwarfs/monte_carlo/scramble.hpp"

namespace dwarfbench::monte_carlo {

// Takes the first `lanes` counters, a whole number of vectors. Words have 64 bits, to hold their products,
// and only the low halves count.
template <class Unit, int Width>
void scramble_lanes(std::uint64_t (&counters)[4][Width], int lanes, std::uint64_t seed) {
  using Words = Simd<std::uint64_t, Unit>;
  for (int lane = 0; lane < lanes; lane += Unit::template lanes<std::uint64_t>) {
    Words words[4];
    for (int i = 0; i < 4; ++i) words[i] = load_simd<Unit>(&counters[i][lane]);
    scramble(words, seed, [](const Words& word, std::uint32_t factor, Words& high, Words& low) {
      multiply_low_halves(word, factor, low);
      high = low >> 32;
    });
    for (int i = 0; i < 4; ++i) store_simd(&counters[i][lane], words[i]);
  }
}

}  // namespace dwarfbench::monte_carlo
