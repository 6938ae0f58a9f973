// What the radix sorts share: the order of a tile's keys by one digit.
#pragma once

#include <limits>

#include "common/gpu/block.cuh"
#include "common/gpu/vote.cuh"
#include "dwarfs/basics/sort/sort.hpp"

namespace dwarfbench::sort {

// The tile of rungs 3 to 5, whose blocks have a thread for each digit.
inline constexpr int threads = digits;
inline constexpr int keys_per_thread = 24;
inline constexpr int tile_size = threads * keys_per_thread;

// What a short tile is filled with: it comes last in every pass.
inline constexpr Key filler = std::numeric_limits<Key>::max();

// digit_of in two halves: one instruction picks a byte of the key, and only the top byte has a sign. Flipping
// it leads from a byte to its digit, and back.
__device__ inline unsigned byte_of(Key key, int pass) { return __byte_perm(key, 0, 0x4440 + pass); }
__device__ inline unsigned flip_sign(unsigned byte, int pass) {
  return pass == passes - 1 ? byte ^ (digits / 2) : byte;
}

// The lanes that have the same digit as this one: a vote for each bit.
__device__ inline unsigned lanes_with(unsigned digit) {
  unsigned lanes = all_lanes;
#pragma unroll
  for (int bit = 0; bit < digit_bits; ++bit) lanes &= lanes_that_agree(digit, 1U << bit);
  return lanes;
}

struct RankedTile {
  int pass;
  int size;
  Key keys[keys_per_thread];
  int places[keys_per_thread];  // of these keys, in the tile as sorted by the digit
  int digit_first;              // the place of the first key that has this thread's digit
  int digit_count;

  __device__ RankedTile(const Key* from, Index n, Index tile, int pass)
      : pass(pass), size(static_cast<int>(min(Index{tile_size}, n - tile * tile_size))) {
    constexpr int warps = threads / warp_size;
    __shared__ int counts[warps][digits];
    const int warp = threadIdx.x / warp_size;
    for (int digit = lane_id(); digit < digits; digit += warp_size) counts[warp][digit] = 0;

    // A warp takes its stretch of the tile 32 keys at a time, in order, which keeps the sort stable.
#pragma unroll
    for (int k = 0; k < keys_per_thread; ++k) {
      const int i = (warp * keys_per_thread + k) * warp_size + lane_id();
      keys[k] = i < size ? from[tile * tile_size + i] : filler;
    }
    __syncwarp();
#pragma unroll
    for (int k = 0; k < keys_per_thread; ++k) {
      const unsigned digit = digit_of(keys[k], pass);
      const unsigned peers = lanes_with(digit);
      places[k] = counts[warp][digit] + __popc(peers & ((1U << lane_id()) - 1));
      __syncwarp();  // all the peers have read the count, and the last of them raises it
      if (peers >> lane_id() == 1) counts[warp][digit] = places[k] + 1;
      __syncwarp();
    }
    __syncthreads();

    // Each thread turns the warps' counts of its digit into their first places.
    digit_count = 0;
    for (int w = 0; w < warps; ++w) digit_count += counts[w][threadIdx.x];
    digit_first = sum_before_thread<threads>(digit_count);
    for (int w = 0, next = digit_first; w < warps; ++w) {
      const int count = counts[w][threadIdx.x];
      counts[w][threadIdx.x] = next;
      next += count;
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < keys_per_thread; ++k) places[k] += counts[warp][digit_of(keys[k], pass)];
  }

  // Puts the keys in order in shared memory, so that neighbouring threads write neighbouring keys. Meanwhile,
  // destination() finds where in `to` the first key with this thread's digit goes.
  template <class Destination> __device__ void write_in_order(Key* to, Destination destination) const {
    __shared__ Key sorted[tile_size];
    __shared__ unsigned shifts[digits];
#pragma unroll
    for (int k = 0; k < keys_per_thread; ++k) sorted[places[k]] = keys[k];
    shifts[threadIdx.x] = destination() - digit_first;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < keys_per_thread; ++k) {
      const unsigned place = k * threads + threadIdx.x;
      if (place < size) to[shifts[digit_of(sorted[place], pass)] + place] = sorted[place];
    }
  }
};

}  // namespace dwarfbench::sort
