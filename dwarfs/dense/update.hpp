// The trailing update, which is nearly all of a blocked factorization's work.
#pragma once

#include <algorithm>

#include "common/gpu/device.hpp"
#include "dwarfs/dense/gemm/multiply.hpp"

namespace dwarfbench::dense {

// C -= A B, for three matrices that lie by columns.
template <class T> gemm::Multiplication<T> subtraction(DenseView<T> c, DenseView<T> a, DenseView<T> b) {
  return {-1, b.read_only(), a.read_only(), 1, c};
}

// As a count of spare multiprocessors: none, but each block ends after one tile, and so makes way for the
// blocks of an urgent stream.
inline constexpr int none_but_yield = 0;

// By the best of gemm's kernels for this card, precision and shape. Where it can, it keeps off `spare` of the
// multiprocessors, for another stream's kernels to start on at once.
template <class T>
void multiply_best(const gemm::Multiplication<T>& product, cudaStream_t stream, int spare = none_but_yield) {
  if constexpr (std::is_same_v<T, double>) {
    // The copy engine's kernel has tiles of 128 x 128, and a product with few of them is done sooner in
    // halves.
    const DenseView<T> c = product.c;
    const Index tiles = ceil_div(c.rows, 128) * ceil_div(c.cols, 128);
    if (std::min(c.rows, c.cols) > 64 && tiles > 64 && gemm::can_multiply_with_copy_engine(product)) {
      const Index blocks = spare == none_but_yield ? tiles : current_gpu().multiprocessors - spare;
      return gemm::multiply_with_copy_engine(product, blocks, stream);
    }
    if (gemm::can_multiply_on_tensor_cores()) return gemm::multiply_on_tensor_cores(product, stream);
  }
  gemm::multiply_on_gpu(product, stream);
}

}  // namespace dwarfbench::dense
