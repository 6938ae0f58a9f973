// A panel by halves, with leaves of 64 columns that take two kernels.
#pragma once

#include "dwarfs/dense/cholesky/blocked.cuh"
#include "dwarfs/dense/substitution.cuh"

namespace dwarfbench::cholesky {

inline constexpr int leaf_width = dense::triangle_side;
inline constexpr int diagonal_groups = 4;
inline constexpr int diagonal_threads = diagonal_groups * leaf_width;

__device__ inline double inverse_root(double x) { return rsqrt(x); }
__device__ inline float inverse_root(float x) { return 1 / sqrtf(x); }  // rsqrtf() is less accurate

// One block factors a diagonal block. A thread keeps every fourth entry of a row in registers. When a column
// is complete, its owners publish it as it is, and one barrier later all scale and subtract it.
template <class T>
__global__ void __launch_bounds__(diagonal_threads)
    factor_diagonal(DenseView<T> a, Index first, int* failed_pivot) {
  constexpr int own = leaf_width / diagonal_groups;
  __shared__ T complete[leaf_width][leaf_width];
  const int order = static_cast<int>(a.rows);
  const int row = threadIdx.x % leaf_width;
  const int group = threadIdx.x / leaf_width;

  T entries[own];
#pragma unroll
  for (int i = 0; i < own; ++i) {
    const int col = i * diagonal_groups + group;
    entries[i] = col <= row && row < order ? a(col, row) : col == row;  // a short block ends in an identity
  }

#pragma unroll
  for (int done = 0; done < own; ++done) {
#pragma unroll 1
    for (int owner = 0; owner < diagonal_groups; ++owner) {
      const int col = done * diagonal_groups + owner;
      T* column = complete[col];
      if (group == owner) column[row] = entries[done];
      __syncthreads();
      const T scale = inverse_root(column[col]);
      const T finished = column[row] * scale;
      const T multiplier = finished * scale;
      if (group == owner && col <= row && row < order) a(col, row) = finished;
#pragma unroll
      for (int i = done; i < own; ++i) entries[i] -= multiplier * column[i * diagonal_groups + group];
    }
  }

  if (__syncthreads_or(!(complete[row][row] > 0)) && threadIdx.x == 0) {
    int k = 0;
    while (complete[k][k] > 0) ++k;
    report_failure(failed_pivot, first + k);
  }
}

// L21 = A21 L11'^-1, stored in place and by rows. Each row is a right-hand side.
template <class T>
__global__ void __launch_bounds__(dense::substitution_threads)
    solve_below(DenseView<const T> triangle, DenseView<T> below, DenseView<T> by_rows) {
  dense::substitute<false>(
      triangle, below.cols, [&](Index row, int col) { return below(col, row); },
      [&](Index row, int col, T value) { below(col, row) = by_rows(row, col) = value; });
}

template <class T> class Recursive : public Blocked<T> {
 public:
  using Blocked<T>::Blocked;

 protected:
  void factor_panel(const Panel<T>& panel, cudaStream_t stream) override {
    const auto factor_leaf = [&](Range cols) {
      const DenseView<T> diagonal = block_of(panel.a, cols, cols);
      factor_diagonal<<<1, diagonal_threads, 0, stream>>>(diagonal, cols.begin, this->failed_pivot_.data());
      const Range rows{cols.end, this->n()};
      if (rows.size() == 0) return;
      solve_below<<<blocks_for(rows.size(), dense::sides_per_block), dense::substitution_threads, 0,
                    stream>>>(diagonal.read_only(), block_of(panel.a, rows, cols), panel.copy_of(rows, cols));
    };
    dense::by_halves(panel.cols, leaf_width, factor_leaf, [&](Halves cols) {
      dense::multiply_best(panel.update(cols.first, cols.second), stream);
    });
  }
};

}  // namespace dwarfbench::cholesky
