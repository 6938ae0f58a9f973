// The roles of a block's warpgroups on Hopper. Two multiply, and a third orders the copies.
#pragma once

#include "common/gpu/features.hpp"
#include "common/gpu/wgmma.cuh"
#include "dwarfs/dense/gemm/ring.cuh"

namespace dwarfbench::gemm {

// Stores what wgmma left in the registers of the first two warpgroups. A lane has pairs of values, 8 columns
// apart. Two neighbours swap one pair, and each then stores a packet. C's rows are padded to whole packets.
template <int Count>
__device__ void store_tile(DenseView<float> c, Corner corner, const float (&sums)[Count]) {
  const bool odd = lane_id() % 2;
  const Index top = corner.row + threadIdx.x / warp_size * 16 + lane_id() / 4;
  const Index left = corner.col + lane_id() % 4 / 2 * 4 + odd * 8;
  const auto mine = c.part({top, c.rows}, {left, c.cols});
#pragma unroll
  for (int col = 0; col < 2 * Count; col += 16) {
#pragma unroll
    for (int row = 0; row < 16; row += 8) {
      const int near = col / 2 + row / 4, far = near + 4;
      const float x = __shfl_xor_sync(all_lanes, odd ? sums[near] : sums[far], 1);
      const float y = __shfl_xor_sync(all_lanes, odd ? sums[near + 1] : sums[far + 1], 1);
      const float4 packet =
          odd ? float4{x, y, sums[far], sums[far + 1]} : float4{sums[near], sums[near + 1], x, y};
      if (mine.contains(row, col)) __stcs(reinterpret_cast<float4*>(&mine(row, col)), packet);
    }
  }
}

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
// A third warpgroup only orders copies. It needs one thread and few registers, and leaves the rest to the two
// that multiply.
template <class Produce, class Consume> __device__ void specialize(Produce produce, Consume consume) {
  if (threadIdx.x >= multipliers) {
    release_registers<40>();
    if (threadIdx.x == multipliers) produce();
  } else {
    claim_registers<232>();
    consume();
  }
}
#endif
inline constexpr int specialized_threads = multipliers + warpgroup_size;

}  // namespace dwarfbench::gemm
