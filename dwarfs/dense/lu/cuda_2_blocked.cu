// A panel at a time.
//
// Before, every column sent the whole trailing matrix through memory. Here columns update only their own
// panel, which fits in L2. The rest gets all of the panel's updates at once, as a triangular solve and one
// product by gemm's best kernel. In Nsight Systems, see the time move from the update to the panel's many
// short kernels.

#include "dwarfs/dense/lu/blocked.cuh"
#include "dwarfs/dense/lu/by_columns.cuh"

namespace dwarfbench::lu {
namespace {

template <class T> struct ByPanels : Blocked<T> {
  using Blocked<T>::Blocked;
  void factor_panel(Range panel, cudaStream_t stream) override {
    factor_by_columns(this->columns(), panel, panel, this->pivots(), stream);
  }
  void run(cudaStream_t stream) override { this->factor_all(dense::PanelByPanel{}, stream); }
};

const auto registered = add_rung<Lu, ByPanels>({
    .name = "cuda-2-blocked",
    .idea = "a panel's updates wait, and become one matrix product",
    .techniques = {Technique::spatial_blocking},
    .kernels = {"pivot_column", "rank_one_update", "trace_moves", "exchange_rows", "solve_for_u"},
    .tunables = {{"width", {192, 64, 128, 384}}},
    .unit = ComputeUnit::tensor_in_f64,
});

}  // namespace
}  // namespace dwarfbench::lu
