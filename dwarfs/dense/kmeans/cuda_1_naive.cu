// A thread for each point, which lies in memory as it does in the file.
//
// One kernel measures the distance to each centroid in turn. A second adds the point to its cluster's totals
// in global memory (two_kernels.cuh). In Nsight Compute, see 32 sectors for each request of a coordinate.

#include "dwarfs/dense/kmeans/two_kernels.cuh"

namespace dwarfbench::kmeans {
namespace {

template <class T> struct Naive : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void assign_and_add(const Pass<T>& pass, cudaStream_t stream) override {
    assign_one_by_one<<<this->point_blocks(), block_threads, 0, stream>>>(pass, ByPoint<T>{pass.points});
    add_atomically<<<this->point_blocks(), block_threads, 0, stream>>>(pass, ByPoint<T>{pass.points});
  }
};

const auto registered = add_rung<Kmeans, Naive>({
    .name = "cuda-1-naive",
    .idea = "a thread for each point, and atomic additions to global totals",
    .kernels = {"assign_one_by_one", "add_atomically", "move_centroids"},
});

}  // namespace
}  // namespace dwarfbench::kmeans
