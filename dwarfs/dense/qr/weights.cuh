// The substitution of householder.hpp, by one warp.
#pragma once

#include "common/gpu/launch.cuh"
#include "inputs/data/dense.hpp"

namespace dwarfbench::qr {

// A lane has every 32nd element of a row, which goes from products with V to weights. The Gram matrix has a
// whole number of warps each way, and only its upper triangle counts. The row is zero before `first`.
template <class T, int Count>
__device__ void solve_for_weights(T (&row)[Count], DenseView<const T> gram, const T* tau, int first = 0) {
  const int groups = gram.rows / warp_size;
#pragma unroll
  for (int group = 0; group < Count; ++group) {
    if (group < first / warp_size || group >= groups) continue;
    const T own_tau = tau[group * warp_size + lane_id()];
#pragma unroll(Count == 1 ? warp_size : 4)
    for (int owner = 0; owner < warp_size; ++owner) {
      const T* overlaps = &gram(group * warp_size + owner, lane_id());
      const T nearest = overlaps[group * warp_size];
      const T weight = __shfl_sync(all_lanes, row[group] * own_tau, owner);
      if (lane_id() > owner) row[group] -= weight * nearest;
#pragma unroll
      for (int later = group + 1; later < Count; ++later)
        row[later] -= weight * (later < groups ? overlaps[later * warp_size] : 0);
    }
    row[group] *= own_tau;
  }
}

}  // namespace dwarfbench::qr
