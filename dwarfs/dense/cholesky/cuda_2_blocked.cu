// A panel at a time.
//
// Before, every column sent the whole trailing triangle through memory. Here columns update only their own
// panel, which fits in L2. The rest gets all of the panel's updates at once, as one product by gemm's best
// kernel, which skips the tiles above the diagonal. In Nsight Systems, see the time move from the update to
// the panel's many short kernels.

#include "dwarfs/dense/cholesky/blocked.cuh"
#include "dwarfs/dense/cholesky/by_columns.cuh"
#include "dwarfs/dense/transposed.cuh"

namespace dwarfbench::cholesky {
namespace {

template <class T> struct ByPanels : Blocked<T> {
  using Blocked<T>::Blocked;
  void factor_panel(const Panel<T>& panel, cudaStream_t stream) override {
    factor_by_columns(panel.a, panel.cols, this->failed_pivot_.data(), stream);
    const Range below{panel.cols.end, this->n()};
    if (below.size() == 0) return;
    dense::copy_transposed(block_of(panel.a, below, panel.cols).read_only(), panel.copy_of(below, panel.cols),
                           stream);
  }
  void run(cudaStream_t stream) override { this->factor_all(dense::PanelByPanel{}, stream); }
};

const auto registered = add_rung<Cholesky, ByPanels>({
    .name = "cuda-2-blocked",
    .idea = "a panel's updates wait, and become one matrix product",
    .techniques = {Technique::spatial_blocking},
    .kernels = {"scale_column", "rank_one_update", "turn_over"},
    .tunables = {{"width", {192, 64, 128, 384}}},
    .unit = ComputeUnit::tensor_in_f64,
});

}  // namespace
}  // namespace dwarfbench::cholesky
