// A panel as a row of leaves (leaf.cuh), each applied to the rest of the panel as the panel is to the matrix.
#pragma once

#include "common/gpu/cooperative_launch.cuh"
#include "dwarfs/dense/qr/leaf.cuh"
#include "dwarfs/dense/qr/sliced.cuh"

namespace dwarfbench::qr {

// A block adds up the slices of one column's products with a leaf's V, and turns them into its weights.
template <class T>
__global__ void __launch_bounds__(leaf_threads)
    weigh_slices(Slices<T> slices, DenseView<const T> gram, const T* tau) {
  __shared__ T parts[leaf_warps][leaf_width];
  const int warp = threadIdx.x / warp_size;
  T sum = 0;
#pragma unroll 8
  for (int slice = warp; slice < slices.count; slice += leaf_warps)
    sum += slices[slice](blockIdx.x, lane_id());
  parts[warp][lane_id()] = sum;
  __syncthreads();
  if (warp != 0) return;
  for (int other = 1; other < leaf_warps; ++other) sum += parts[other][lane_id()];
  slices.first(blockIdx.x, lane_id()) = solve_for_weight(sum, gram, tau);
}

// A leaf's block hears from this many others in one trip through L2.
inline constexpr int few_blocks = 32;

template <class T> class ByLeaves : public Sliced<T> {
 public:
  using Sliced<T>::Sliced;

 protected:
  // Threads with fewer rows finish a column sooner, as long as there are few blocks to hear from.
  static int rows_per_thread(Index height) { return blocks_with(height, 4) <= few_blocks ? 4 : 8; }
  static Index blocks_with(Index height, int rows) {
    return ceil_div(height, leaf_warps * lanes_down * rows);
  }
  static Index leaf_blocks(Index height) { return blocks_with(height, rows_per_thread(height)); }

  void factor_panel(DenseView<T> panel, T* tau, const Vectors<T>& v, const Lane<T>& lane) override {
    const Index height = panel.cols;
    const Index blocks = leaf_blocks(height);
    const auto kernel = rows_per_thread(height) == 4 ? factor_leaf<T, 4> : factor_leaf<T, 8>;
    if (blocks > most_blocks_) return Sliced<T>::factor_panel(panel, tau, v, lane);

    const Index slots_per_leaf = Leaf<T>::slots_for(blocks);
    CUDA_CHECK(cudaMemsetAsync(slots_.data(), Slot::empty_byte,
                               ceil_div(panel.rows, leaf_width) * slots_per_leaf * sizeof(Slot),
                               lane.stream));
    for (Index first = 0; first < panel.rows; first += leaf_width) {
      const Range rows{first, height};
      const Range cols = dense::panel_at(first, leaf_width, panel.rows);
      const Leaf<T> leaf{block_of(panel, rows, cols), tau + first, v.part(rows, cols), gram_.view(),
                         slots_.data() + first / leaf_width * slots_per_leaf};
      launch_cooperatively(kernel, blocks, leaf_threads, lane.stream, leaf);
      if (cols.end < panel.rows) apply(leaf, block_of(panel, rows, {cols.end, panel.rows}), lane);
    }
  }

 private:
  void apply(const Leaf<T>& leaf, DenseView<T> rest, const Lane<T>& lane) {
    const Slices<T> slices = multiply_in_slices(rest, leaf.v.by_rows, lane);
    weigh_slices<<<rest.rows, leaf_threads, 0, lane.stream>>>(slices, gram_.read_only(), leaf.tau);
    dense::multiply_best<T>({-1, slices.first.read_only(), leaf.v.by_columns.read_only(), 1, rest},
                            lane.stream);
  }

  Index most_blocks_ = resident_blocks(factor_leaf<T, 8>, leaf_threads);
  DeviceBuffer<Slot> slots_{this->width / leaf_width *
                            Leaf<T>::slots_for(std::min(most_blocks_, blocks_with(this->n(), 4)))};
  DeviceDense<T> gram_{leaf_width, leaf_width};
};

}  // namespace dwarfbench::qr
