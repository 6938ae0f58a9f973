// Gaussian elimination as the textbook has it: two kernels for each column.
#pragma once

#include "dwarfs/dense/lu/largest.cuh"
#include "dwarfs/dense/lu/lu.hpp"
#include "dwarfs/dense/rank_one.cuh"

namespace dwarfbench::lu {

inline constexpr int pivot_threads = 1024;

// One block finds the pivot of column k, exchanges the two rows in `cols`, and divides the column.
template <class T>
__global__ void __launch_bounds__(pivot_threads)
    pivot_column(DenseView<T> a, Index k, Range cols, Index* pivots) {
  Rank best = 0;
  Index best_row = k;
  for (Index row = k + threadIdx.x; row < a.cols; row += pivot_threads) {
    const Rank rank = rank_of(a(k, row));
    if (rank > best) best_row = row;
    best = max(best, rank);
  }
  if (leads_block(best)) pivots[k] = best_row;
  __syncthreads();

  const Index pivot_row = pivots[k];
  for (Index col = cols.begin + threadIdx.x; col < cols.end; col += pivot_threads) {
    const T upper = a(col, k);
    a(col, k) = a(col, pivot_row);
    a(col, pivot_row) = upper;
  }
  __syncthreads();  // column k is one of those

  const Divisor<T> divisor{a(k, k)};
  for (Index row = k + 1 + threadIdx.x; row < a.cols; row += pivot_threads)
    a(k, row) = divisor.divide(a(k, row));
}

// Factors the columns `cols`, and exchanges rows in all of `panel`, which holds them.
template <class T>
void factor_by_columns(DenseView<T> a, Range cols, Range panel, Index* pivots, cudaStream_t stream) {
  for (Index k = cols.begin; k < cols.end; ++k) {
    pivot_column<<<1, pivot_threads, 0, stream>>>(a, k, panel, pivots);
    const Range below{k + 1, a.cols};
    const Range right{k + 1, cols.end};
    dense::subtract_rank_one<T>({block_of(a, below, right), &a(k, k + 1), &a(k, k) + a.pitch, a.pitch},
                                stream);
  }
}

}  // namespace dwarfbench::lu
