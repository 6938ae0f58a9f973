// Forward substitution with a small triangle, for many right-hand sides.
#pragma once

#include "common/gpu/async_copy.cuh"
#include "common/gpu/launch.cuh"
#include "inputs/data/dense.hpp"

namespace dwarfbench::dense {

inline constexpr int triangle_side = 64;
inline constexpr int substitution_threads = 128;
inline constexpr int sides_per_block = 32;

// Eight lanes share two right-hand sides, and keep every eighth element of each in registers. A warp has
// four such groups. So it fills whole sectors, whether the sides are a matrix's rows or its columns.
//
// Solves L x = b, where L is the lower triangle of a block that lies by columns, and has ones on its diagonal
// if Unit. load(side, i) gives b[i] of one of the `sides`, and store(side, i, value) takes x[i].
template <bool Unit, class T, class Load, class Store>
__device__ void substitute(DenseView<const T> triangle, Index sides, Load load, Store store) {
  constexpr int lanes = 8, groups = warp_size / lanes, own_rows = triangle_side / lanes;
  constexpr int own_sides = sides_per_block * lanes / substitution_threads;
  __shared__ T below[triangle_side][triangle_side];  // by columns, with zeros on and above the diagonal
  __shared__ T reciprocals[triangle_side];
  const int order = static_cast<int>(triangle.rows);
  const int lane = lane_id() % lanes;
  const Index first_side =
      Index{blockIdx.x} * sides_per_block + threadIdx.x / warp_size * groups * own_sides + lane_id() / lanes;
  T x[own_rows][own_sides];
  const auto for_each_own = [&](auto visit) {
#pragma unroll
    for (int r = 0; r < own_rows; ++r) {
#pragma unroll
      for (int s = 0; s < own_sides; ++s) visit(x[r][s], first_side + s * groups, lane + r * lanes);
    }
  };

  const int row = threadIdx.x % triangle_side;
#pragma unroll 4
  for (int col = threadIdx.x / triangle_side; col < triangle_side;
       col += substitution_threads / triangle_side) {
    const bool inside = col < row && row < order;
    copy_async(&below[col][row], inside ? &triangle(col, row) : triangle.data, inside ? sizeof(T) : 0);
  }
  commit_copies();
  const T diagonal = !Unit && row < order ? triangle(row, row) : 1;
  // Beyond an edge a lane repeats the last element, and stores nothing.
  for_each_own([&](T& value, Index side, int i) { value = load(min(side, sides - 1), min(i, order - 1)); });
  if (!Unit && threadIdx.x < triangle_side) reciprocals[row] = 1 / diagonal;
  wait_for_copies<0>();
  __syncthreads();

#pragma unroll
  for (int done = 0; done < own_rows; ++done) {
    if (done * lanes >= order) break;
#pragma unroll 2
    for (int owner = 0; owner < lanes; ++owner) {
      const int col = done * lanes + owner;
      T solved[own_sides];
      for (int s = 0; s < own_sides; ++s) {
        solved[s] = __shfl_sync(all_lanes, x[done][s], owner, lanes);
        if (!Unit) solved[s] *= reciprocals[col];
      }
#pragma unroll
      for (int r = done; r < own_rows; ++r) {
        for (int s = 0; s < own_sides; ++s) x[r][s] -= below[col][lane + r * lanes] * solved[s];
      }
    }
  }
  for_each_own([&](T value, Index side, int i) {
    if (side < sides && i < order) store(side, i, Unit ? value : value * reciprocals[i]);
  });
}

}  // namespace dwarfbench::dense
