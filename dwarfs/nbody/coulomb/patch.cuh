// A warp sums a patch of the lattice, with a few columns of a few rows in each thread's registers.
#pragma once

#include "dwarfs/nbody/coulomb/row_terms.cuh"

namespace dwarfbench::coulomb {

inline constexpr int patch_rows = 4;
inline constexpr int thread_columns = 4;
inline constexpr int patch_columns = thread_columns * warp_size;

template <class T> unsigned patches_of(const Summation<T>& all) {
  return tiles_for(all.rows(), all.extent.n, patch_rows, patch_columns);
}

// column_of(c) places this thread's c-th column in the patch. inverse_root(squared, p) serves its p-th point.
template <class T, class Column, class InverseRoot>
__device__ void sum_patch(const Summation<T>& all, T* potential, Column column_of, InverseRoot inverse_root) {
  constexpr int points = patch_rows * thread_columns;
  __shared__ RowTerms<T, patch_rows> tile;
  const Index n = all.extent.n;
  const Corner corner = tile_corner(n, patch_rows, patch_columns);

  Vec3<T> on_row[patch_rows];
  T x[thread_columns];
  for (int r = 0; r < patch_rows; ++r) on_row[r] = all.point(corner.row + r, 0);
  for (int c = 0; c < thread_columns; ++c) x[c] = all.point(0, corner.col + column_of(c)).x;

  T total[points] = {};
  for (Index first = 0; first < all.extent.atoms; first += tile_size) {
    const int count = tile.load(all, first, on_row);
    T sum[points] = {};
#pragma unroll 1
    for (int group = 0; group < count; group += tile.group) {
#pragma unroll
      for (int k = 0; k < tile.group; ++k) {
        const int j = group + k;
#pragma unroll
        for (int p = 0; p < points; ++p) {
          const T dx = x[p % thread_columns] - tile.x[j];
          sum[p] += tile.charge[j] * inverse_root(dx * dx + tile.off_row[p / thread_columns][j], p);
        }
      }
    }
    for (int p = 0; p < points; ++p) total[p] += sum[p];
  }

#pragma unroll
  for (int p = 0; p < points; ++p) {
    const Index row = corner.row + p / thread_columns;
    const Index column = corner.col + column_of(p % thread_columns);
    if (row < all.rows() && column < n) potential[row * n + column] = total[p];
  }
}

}  // namespace dwarfbench::coulomb
