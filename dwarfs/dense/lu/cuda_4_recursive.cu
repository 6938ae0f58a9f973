// The panel stays on the card, and its rows in registers.
//
// In cuda-2-blocked a column cost two launches and a pass over the panel. Here the panel is split by halves,
// so that most of its work is products too, down to leaves of 32 columns. One kernel factors a leaf, and a
// column costs two trips through L2 (leaf.cuh). In Nsight Systems, watch the count of launches fall by a
// factor of ten.

#include "dwarfs/dense/lu/recursive.cuh"

namespace dwarfbench::lu {
namespace {

template <class T> struct InTurn : Recursive<T> {
  using Recursive<T>::Recursive;
  void run(cudaStream_t stream) override { this->factor_all(dense::PanelByPanel{}, stream); }
};

const auto registered = add_rung<Lu, InTurn>({
    .name = "cuda-4-recursive",
    .idea = "the panel by halves, and 32 columns in one kernel with a row in each thread's registers",
    .techniques = {Technique::kernel_fusion, Technique::register_blocking,
                   Technique::inter_block_synchronization},
    .kernels = {"factor_leaf", "trace_moves", "exchange_rows", "solve_for_u"},
    .tunables = {{"width", {1024, 384, 512, 768}}},
    .unit = ComputeUnit::tensor_in_f64,
});

}  // namespace
}  // namespace dwarfbench::lu
