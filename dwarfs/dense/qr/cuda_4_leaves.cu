// The panel in registers, 32 columns at a time.
//
// With the updates fast, the panels were most of the time: two launches for each column, and a pass over the
// rest of the panel. Here one kernel keeps a leaf of 32 columns in registers, and its blocks trade a single
// line of sums for each column (leaf.cuh). The leaf then reaches the rest of its panel by products
// (by_leaves.cuh). In Nsight Systems, watch 64 launches become four.

#include "dwarfs/dense/qr/by_leaves.cuh"

namespace dwarfbench::qr {
namespace {

template <class T> struct Rung : ByLeaves<T> {
  using ByLeaves<T>::ByLeaves;
};

const auto registered = add_rung<Qr, Rung>({
    .name = "cuda-4-leaves",
    .idea = "32 columns at a time in registers, with one exchange of sums a column",
    .techniques = {Technique::kernel_fusion, Technique::register_blocking,
                   Technique::inter_block_synchronization, Technique::warp_functions},
    .kernels = {"factor_leaf", "multiply_slice", "weigh_slices", "multiply_fed_slices", "form_triangle"},
    .tunables = {panel_width()},
    .unit = ComputeUnit::tensor_in_f64,
});

}  // namespace
}  // namespace dwarfbench::qr
