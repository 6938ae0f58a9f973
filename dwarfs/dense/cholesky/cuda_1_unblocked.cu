// A column at a time.
//
// One block divides the column by the root of its pivot. A second kernel subtracts the column times its own
// transpose from the triangle that is left. Each element is read and written for two flops, n / 3 times on
// average. In Nsight Compute, see the update at the memory's bandwidth, and the arithmetic units idle.

#include "dwarfs/dense/cholesky/by_columns.cuh"

namespace dwarfbench::cholesky {
namespace {

template <class T> struct Unblocked : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void run(cudaStream_t stream) override {
    this->failed_pivot_.zero(stream);
    factor_by_columns(this->columns(), {0, this->n()}, this->failed_pivot_.data(), stream);
  }
};

const auto registered = add_rung<Cholesky, Unblocked>({
    .name = "cuda-1-unblocked",
    .idea = "a rank-1 update for each column",
    .techniques = {Technique::coalesced_access},
    .kernels = {"scale_column", "rank_one_update"},
});

}  // namespace
}  // namespace dwarfbench::cholesky
