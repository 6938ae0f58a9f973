// Finding the lane of a warp that holds the largest size.
#pragma once

#include "common/gpu/launch.cuh"

namespace dwarfbench::lu {

// The bits of a size order as the size does. A rank is those bits plus one, so that zero can mean no entry.
using Rank = unsigned long long;

template <class T> __device__ Rank rank_of(T value) {
  return static_cast<Rank>(__double_as_longlong(fabs(static_cast<double>(value)))) + 1;
}

__device__ inline unsigned warp_max(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(all_lanes, value);
#else
  for (int distance = warp_size / 2; distance > 0; distance /= 2)
    value = max(value, __shfl_xor_sync(all_lanes, value, distance));
  return value;
#endif
}

// Of equals, the first. The upper words nearly always decide.
__device__ inline int lane_of_largest(Rank rank) {
  const auto upper = static_cast<unsigned>(rank >> 32);
  const bool leads = upper == warp_max(upper);
  unsigned leaders = __ballot_sync(all_lanes, leads);
  if ((leaders & (leaders - 1)) != 0) {
    const unsigned lower = leads ? static_cast<unsigned>(rank) : 0;
    leaders &= __ballot_sync(all_lanes, lower == warp_max(lower));
  }
  return __ffs(leaders) - 1;
}

// Whether this thread has the largest rank in its block. A barrier must come between two calls.
__device__ inline bool leads_block(Rank rank) {
  __shared__ Rank of_warp[warp_size];
  const int warp = threadIdx.x / warp_size;
  const bool leads_warp = lane_id() == lane_of_largest(rank);
  if (leads_warp) of_warp[warp] = rank;
  __syncthreads();
  const int leading_warp = lane_of_largest(lane_id() < blockDim.x / warp_size ? of_warp[lane_id()] : 0);
  return leads_warp && warp == leading_warp;
}

}  // namespace dwarfbench::lu
