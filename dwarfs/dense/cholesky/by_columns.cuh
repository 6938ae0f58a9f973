// Cholesky's method as the textbook has it: two kernels for each column.
#pragma once

#include "dwarfs/dense/cholesky/device.cuh"
#include "dwarfs/dense/rank_one.cuh"

namespace dwarfbench::cholesky {

inline constexpr int scaling_threads = 1024;

// One block, as the pivot is overwritten by its root.
template <class T>
__global__ void __launch_bounds__(scaling_threads) scale_column(DenseView<T> a, Index k, int* failed_pivot) {
  const T pivot = a(k, k);
  __syncthreads();
  if (threadIdx.x == 0 && !(pivot > 0)) report_failure(failed_pivot, k);
  const T root = sqrt(pivot);
  for (Index row = k + threadIdx.x; row < a.cols; row += scaling_threads)
    a(k, row) = row == k ? root : a(k, row) / root;
}

template <class T>
void factor_by_columns(DenseView<T> a, Range cols, int* failed_pivot, cudaStream_t stream) {
  for (Index k = cols.begin; k < cols.end; ++k) {
    scale_column<<<1, scaling_threads, 0, stream>>>(a, k, failed_pivot);
    const T* below = &a(k, k + 1);
    dense::subtract_rank_one<T>({block_of(a, {k + 1, a.cols}, {k + 1, cols.end}), below, below, 1, true},
                                stream);
  }
}

}  // namespace dwarfbench::cholesky
