// A column at a time.
//
// One block finds the pivot, exchanges two rows and divides the column. A second kernel subtracts that column
// times the pivot's row from all that is left. Each element is read and written for two flops, n / 3 times on
// average. In Nsight Compute, see the update at the memory's bandwidth, and the arithmetic units idle.

#include "dwarfs/dense/lu/by_columns.cuh"
#include "dwarfs/dense/lu/device.cuh"

namespace dwarfbench::lu {
namespace {

template <class T> struct Unblocked : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void run(cudaStream_t stream) override {
    const Range all{0, this->n()};
    factor_by_columns(this->columns(), all, all, this->pivots(), stream);
  }
};

const auto registered = add_rung<Lu, Unblocked>({
    .name = "cuda-1-unblocked",
    .idea = "a pivot search and a rank-1 update for each column",
    .techniques = {Technique::coalesced_access},
    .kernels = {"pivot_column", "rank_one_update"},
});

}  // namespace
}  // namespace dwarfbench::lu
