// A transposed copy of a panel, for a product that needs it the other way round.
#pragma once

#include "dwarfs/dense/gemm/transpose.cuh"

namespace dwarfbench::dense {

template <class T>
__global__ void __launch_bounds__(gemm::transpose_threads)
    turn_over(DenseView<const T> from, DenseView<T> to) {
  gemm::for_each_transposed(from, [&](Index row, Index col, T value) { to(row, col) = value; });
}

template <class T> void copy_transposed(DenseView<const T> from, DenseView<T> to, cudaStream_t stream) {
  turn_over<<<gemm::transpose_blocks(from), gemm::transpose_threads, 0, stream>>>(from, to);
}

}  // namespace dwarfbench::dense
