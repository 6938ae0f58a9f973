// The update of an unblocked factorization: two flops for each element that it reads and writes.
#pragma once

#include "common/gpu/launch.cuh"
#include "inputs/data/dense.hpp"

namespace dwarfbench::dense {

// A -= x y', for a block that lies by columns.
template <class T> struct RankOne {
  DenseView<T> columns;
  const T* x;
  const T* y;
  Index y_stride;
  bool lower_only = false;
};

inline constexpr int rank_one_threads = 256;
inline constexpr int rank_one_cols = 8;

// A warp runs down a column, and each thread has a few columns' loads in flight.
template <class T> __global__ void __launch_bounds__(rank_one_threads) rank_one_update(RankOne<T> update) {
  const DenseView<T> a = update.columns;
  const Corner corner = tile_corner(a.cols, rank_one_cols, rank_one_threads);
  const Index row = corner.col + threadIdx.x;
  if (row >= a.cols) return;
  const Index cols = (update.lower_only ? min(a.rows, row + 1) : a.rows) - corner.row;
  T values[rank_one_cols];
#pragma unroll
  for (int j = 0; j < rank_one_cols; ++j) {
    const Index col = corner.row + j;
    values[j] = j < cols ? a(col, row) - update.x[row] * update.y[col * update.y_stride] : 0;
  }
#pragma unroll
  for (int j = 0; j < rank_one_cols; ++j) {
    if (j < cols) a(corner.row + j, row) = values[j];
  }
}

template <class T> void subtract_rank_one(const RankOne<T>& update, cudaStream_t stream) {
  const DenseView<T> a = update.columns;
  if (a.rows == 0 || a.cols == 0) return;
  rank_one_update<<<tiles_for(a.rows, a.cols, rank_one_cols, rank_one_threads), rank_one_threads, 0,
                    stream>>>(update);
}

}  // namespace dwarfbench::dense
