// A tile that is scanned in registers, for rung 3 and those above it.
#pragma once

#include "common/gpu/block.cuh"
#include "common/gpu/packet.cuh"
#include "dwarfs/basics/scan/scan.hpp"

namespace dwarfbench::scan {

// From sm_80 on, a warp adds integers in one instruction. Later tiles are waiting for these sums.
__device__ inline Word sum_of_lanes(Word value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(all_lanes, value);
#else
  return warp_sum(value);
#endif
}

// Each warp has a stretch of the tile, in rows of one packet a lane, so that loads and stores are coalesced.
class Tile {
  static constexpr int rows = 16;
  static constexpr int width = Packet<Word>::size;

 public:
  static constexpr int threads = 128;
  static constexpr int size = threads * rows * width;

  // Loads the tile, and sums it. Every thread of the block takes part.
  __device__ Tile(const Word* in, Index n, Index number)
      : first_(number * size + (threadIdx.x / warp_size * rows * warp_size + lane_id()) * width),
        n_(n),
        is_whole_((number + 1) * size <= n) {
    if (is_whole_) {
#pragma unroll
      for (int row = 0; row < rows; ++row) packets_[row] = Packet<Word>::load(in + place(row));
    } else {
#pragma unroll
      for (int row = 0; row < rows; ++row) {
        for (int e = 0; e < width; ++e) packets_[row][e] = place(row) + e < n ? in[place(row) + e] : 0;
      }
    }
    Word sum = 0;
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      for (int e = 1; e < width; ++e) packets_[row][e] += packets_[row][e - 1];
      sum += packets_[row][width - 1];
    }
    warp_ = prefix_of_warp<threads>(sum_of_lanes(sum));
  }

  __device__ Word total() const { return warp_.total; }

  // Writes the running sums, given the sum of all the tiles before.
  __device__ void store(Word* out, Word before_tile) {
    Word before_row = before_tile + warp_.before;
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      Packet<Word>& packet = packets_[row];
      const Word through_lane = warp_scan(packet[width - 1]);
      const Word before_lane = before_row + through_lane - packet[width - 1];
      before_row += __shfl_sync(all_lanes, through_lane, warp_size - 1);
      for (int e = 0; e < width; ++e) packet[e] += before_lane;
      if (is_whole_) {
        packet.store_global(out + place(row));
      } else {
        for (int e = 0; e < width; ++e) {
          if (place(row) + e < n_) out[place(row) + e] = packet[e];
        }
      }
    }
  }

 private:
  __device__ Index place(int row) const { return first_ + row * warp_size * width; }

  Index first_;
  Index n_;
  bool is_whole_;
  Packet<Word> packets_[rows];
  Prefix<Word> warp_;
};

}  // namespace dwarfbench::scan
