// Forward substitution with a small triangle, for many right-hand sides.
#pragma once

#include "common/gpu/launch.cuh"
#include "inputs/data/dense.hpp"

namespace dwarfbench::dense {

inline constexpr int triangle_side = 64;
inline constexpr int substitution_threads = 256;
inline constexpr int sides_per_block = 128;

// Eight lanes share four right-hand sides, and keep every eighth element of each in registers. A warp has
// four such groups. So it fills whole sectors, whether the sides are a matrix's rows or its columns.
//
// Solves L x = b, where L is the lower triangle of a block that lies by columns, and has ones on its diagonal
// if Unit. load(side, i) gives b[i] of one of the `sides`, and store(side, i, value) takes x[i].
template <bool Unit, class T, class Load, class Store>
__device__ void substitute(DenseView<const T> triangle, Index sides, Load load, Store store) {
  constexpr int lanes = 8, groups = warp_size / lanes, own_sides = 4, own_rows = triangle_side / lanes;
  __shared__ T below[triangle_side][triangle_side];  // by columns, with zeros on and above the diagonal
  __shared__ T reciprocals[triangle_side];
  const int order = static_cast<int>(triangle.rows);
  const int lane = lane_id() % lanes;
  const Index first_side =
      Index{blockIdx.x} * sides_per_block + threadIdx.x / warp_size * groups * own_sides + lane_id() / lanes;
  const auto for_each_own = [&](auto visit) {
#pragma unroll
    for (int r = 0; r < own_rows; ++r) {
#pragma unroll
      for (int s = 0; s < own_sides; ++s) {
        const Index side = first_side + s * groups;
        if (side < sides && lane + r * lanes < order) visit(r, s, side, lane + r * lanes);
      }
    }
  };

  T x[own_rows][own_sides] = {};
  for_each_own([&](int r, int s, Index side, int i) { x[r][s] = load(side, i); });
  const int row = threadIdx.x % triangle_side;
#pragma unroll
  for (int first = 0; first < triangle_side; first += substitution_threads / triangle_side) {
    const int col = first + threadIdx.x / triangle_side;
    below[col][row] = col < row && row < order ? triangle(col, row) : 0;
  }
  if (!Unit && threadIdx.x < triangle_side) reciprocals[row] = row < order ? 1 / triangle(row, row) : 0;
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
  for_each_own(
      [&](int r, int s, Index side, int i) { store(side, i, Unit ? x[r][s] : x[r][s] * reciprocals[i]); });
}

}  // namespace dwarfbench::dense
