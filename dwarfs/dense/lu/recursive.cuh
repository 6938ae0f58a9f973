// A panel by halves, with leaves that one kernel factors.
#pragma once

#include "common/gpu/cooperative_launch.cuh"
#include "dwarfs/dense/lu/blocked.cuh"
#include "dwarfs/dense/lu/by_columns.cuh"
#include "dwarfs/dense/lu/leaf.cuh"

namespace dwarfbench::lu {

// As many as one warp watches at once, unless the leaf is too tall for that.
inline constexpr int leaf_blocks = warp_size;

template <class T> class Recursive : public Blocked<T> {
 public:
  using Blocked<T>::Blocked;

 protected:
  void factor_panel(Range panel, cudaStream_t stream) override {
    if (panel.begin == 0) letters_.zero(stream);  // the last run's stamps would pass for this one's
    dense::by_halves(
        panel, leaf_width, [&](Range cols) { launch_leaf(cols, panel, stream); },
        [&](Halves cols) { eliminate_on_gpu(this->columns(), cols.first, cols.second, stream); });
  }

 private:
  // Blocks wait for each other, so the launch is cooperative. The smaller they are, the sooner a step ends.
  void launch_leaf(Range cols, Range panel, cudaStream_t stream) {
    const Index height = this->n() - cols.begin;
    const Index threads =
        std::min<Index>(round_up(ceil_div(height, leaf_blocks), 4 * warp_size), most_leaf_threads);
    const unsigned blocks = blocks_for(height, threads);
    if (blocks > most_blocks_) return factor_by_columns(this->columns(), cols, panel, this->pivots(), stream);
    const Leaf<T> leaf{this->columns(), cols, panel, this->pivots(), {letters_.data()}};
    launch_cooperatively(factor_leaf<T>, blocks, threads, stream, leaf);
  }

  unsigned most_blocks_ = resident_blocks(factor_leaf<T>, most_leaf_threads);
  DeviceBuffer<Letter> letters_{Index{most_blocks_} * Post::letters_per_block};
};

}  // namespace dwarfbench::lu
