// The kernels of `omp` and of rungs 6, 7 and 16, for others to call: C = alpha A B + beta C on views of any
// pitch and alignment. Where beta is zero, C is not read.
#pragma once

#include "common/workload/variant.hpp"
#include "inputs/data/dense.hpp"

namespace dwarfbench::gemm {

template <class T> struct Multiplication {
  T alpha;
  DenseView<const T> a;
  DenseView<const T> b;
  T beta;
  DenseView<T> c;
  bool upper_only = false;  // tiles that lie wholly below C's diagonal may be left as they are

  DWARFBENCH_HOST_DEVICE bool skips_tile(Index row, Index col, Index tile_cols) const {
    return upper_only && row >= col + tile_cols;
  }
};

// Keeps its packing buffers from one call to the next.
template <class T> class CpuMultiplier {
 public:
  static constexpr int default_depth = 384;
  static constexpr int default_block_bytes = 768;

  // B is taken in blocks of `depth` rows of `block_bytes`, which should fit in a core's L2 cache.
  explicit CpuMultiplier(int depth = default_depth, int block_bytes = default_block_bytes)
      : depth_(depth), block_bytes_(block_bytes) {}

  void operator()(const Multiplication<T>& product);

 private:
  Index depth_;
  Index block_bytes_;
  Array<T> packed_a_;
  Array<T> packed_b_;
};

template <class T> void multiply_on_gpu(const Multiplication<T>& product, cudaStream_t stream);

// The second needs a card for which the first is true.
bool can_multiply_on_tensor_cores();
void multiply_on_tensor_cores(const Multiplication<double>& product, cudaStream_t stream);

// Likewise; it also needs aligned rows. Its blocks stay until all is done, and fill a multiprocessor each.
// There are at most `most_blocks` of them, and never more than one a tile.
bool can_multiply_with_copy_engine(const Multiplication<double>& product);
void multiply_with_copy_engine(const Multiplication<double>& product, Index most_blocks, cudaStream_t stream);

}  // namespace dwarfbench::gemm
