// The trailing update, which is nearly all of a blocked factorization's work.
#pragma once

#include "dwarfs/dense/gemm/multiply.hpp"

namespace dwarfbench::dense {

// C -= A B, for three matrices that lie by columns.
template <class T> gemm::Multiplication<T> subtraction(DenseView<T> c, DenseView<T> a, DenseView<T> b) {
  return {-1, b.read_only(), a.read_only(), 1, c};
}

// By the best of gemm's kernels for this card, precision and shape. Where it can, it keeps off `spare` of the
// multiprocessors, for another stream's kernels to start on at once.
template <class T>
void multiply_best(const gemm::Multiplication<T>& product, cudaStream_t stream, int /*spare*/ = 0) {
  if constexpr (std::is_same_v<T, double>) {
    if (gemm::can_multiply_on_tensor_cores()) return gemm::multiply_on_tensor_cores(product, stream);
  }
  gemm::multiply_on_gpu(product, stream);
}

}  // namespace dwarfbench::dense
