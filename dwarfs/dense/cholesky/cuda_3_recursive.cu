// The panel by halves, and its leaves on chip.
//
// Before, a column cost two launches and a pass over the panel. Here the panel is split by halves, so that
// most of its work is products too, down to leaves of 64 columns. One block factors a leaf's diagonal block
// in its registers, at one barrier a column, and one kernel solves for all the rows below (recursive.cuh). In
// Nsight Systems, watch the count of launches fall by a factor of forty.

#include "dwarfs/dense/cholesky/recursive.cuh"

namespace dwarfbench::cholesky {
namespace {

template <class T> struct InTurn : Recursive<T> {
  using Recursive<T>::Recursive;
  void run(cudaStream_t stream) override { this->factor_all(dense::PanelByPanel{}, stream); }
};

const auto registered = add_rung<Cholesky, InTurn>({
    .name = "cuda-3-recursive",
    .idea = "the panel by halves, and 64 columns in two kernels that work in registers",
    .techniques = {Technique::kernel_fusion, Technique::register_blocking, Technique::warp_functions},
    .kernels = {"factor_diagonal", "solve_below"},
    .tunables = {{"width", {768, 384, 512, 1024}}},
    .unit = ComputeUnit::tensor_in_f64,
});

}  // namespace
}  // namespace dwarfbench::cholesky
