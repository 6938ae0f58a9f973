// The next panel is factored during this one's update.
//
// Before, most of the card stood idle through every panel, which is a chain of short steps. The next panel
// needs only its own columns updated, so those go first, on an urgent stream, and the panel follows them
// there while the rest is updated. In Nsight Systems, watch the panels slide under the products, until near
// the end they are the longer of the two.

#include "dwarfs/dense/lu/recursive.cuh"

namespace dwarfbench::lu {
namespace {

template <class T> struct Ahead : Recursive<T> {
  using Recursive<T>::Recursive;
  void run(cudaStream_t stream) override { this->factor_all(look_ahead, stream); }

  // Each kernel of the panel must wait for blocks of the update to end. Once the panel is the longer, the
  // update leaves room for a leaf.
  int spare_beside(Range cols) const override {
    constexpr Index panel_is_longer_below = 11000;
    return cols.size() < panel_is_longer_below ? std::min(leaf_blocks, current_gpu().multiprocessors / 4)
                                               : dense::none_but_yield;
  }

  dense::LookAhead look_ahead;
};

const auto registered = add_rung<Lu, Ahead>({
    .name = "cuda-5-look-ahead",
    .idea = "the next panel on an urgent stream, beside the update",
    .techniques = {Technique::reduce_synchronization, Technique::load_balancing},
    .kernels = {"factor_leaf", "trace_moves", "exchange_rows", "solve_for_u"},
    .tunables = {{"width", {1024, 384, 512, 768}}},
    .unit = ComputeUnit::tensor_in_f64,
});

}  // namespace
}  // namespace dwarfbench::lu
