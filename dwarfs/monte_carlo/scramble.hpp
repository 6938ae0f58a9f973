// Counter-based random bits for hot loops.
#pragma once

#include <cstdint>

#include "common/base/index.hpp"

namespace dwarfbench::monte_carlo {

// Philox4x32-10, in place. The inputs' philox() gives the same bits, and checks use that one. Here it is
// the hot loop, so the caller chooses the words, which may be vectors, and multiply(word, factor, high, low).
template <class Word, class Multiply>
DWARFBENCH_HOST_DEVICE void scramble(Word (&counter)[4], std::uint64_t seed, Multiply multiply) {
  auto key0 = static_cast<std::uint32_t>(seed);
  auto key1 = static_cast<std::uint32_t>(seed >> 32);
  for (int round = 0; round < 10; ++round, key0 += 0x9E3779B9, key1 += 0xBB67AE85) {
    Word high[2];
    Word low[2];
    multiply(counter[0], 0xD2511F53, high[0], low[0]);
    multiply(counter[2], 0xCD9E8D57, high[1], low[1]);
    counter[0] = high[1] ^ (counter[1] ^ key0);
    counter[1] = low[1];
    counter[2] = high[0] ^ (counter[3] ^ key1);
    counter[3] = low[0];
  }
}

#ifdef __CUDACC__
__device__ inline void scramble(std::uint32_t (&counter)[4], std::uint64_t seed) {
  scramble(counter, seed, [](unsigned word, unsigned factor, unsigned& high, unsigned& low) {
    high = __umulhi(word, factor);  // the two become one instruction, where a 64-bit product takes two
    low = word * factor;
  });
}
#endif

}  // namespace dwarfbench::monte_carlo
