// The substitution of householder.hpp for 32 reflectors, by one warp.
#pragma once

#include "common/gpu/launch.cuh"
#include "inputs/data/dense.hpp"

namespace dwarfbench::qr {

// Lane j turns a column's product with v_j into its weight. Only the Gram matrix's upper triangle counts.
template <class T> __device__ T solve_for_weight(T product, DenseView<const T> gram, const T* tau) {
  T overlaps[warp_size];
#pragma unroll
  for (int i = 0; i < warp_size; ++i) overlaps[i] = i < lane_id() ? gram(i, lane_id()) : 0;
  const T own_tau = tau[lane_id()];
#pragma unroll
  for (int i = 0; i < warp_size; ++i) product -= __shfl_sync(all_lanes, product * own_tau, i) * overlaps[i];
  return product * own_tau;
}

}  // namespace dwarfbench::qr
