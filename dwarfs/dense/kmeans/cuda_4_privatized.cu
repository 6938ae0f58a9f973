// Privatized sums.
//
// All the card's threads queued in L2 for the same few totals, once for each coordinate. Here a block adds a
// long stretch of points into sums of its own in shared memory, and only those go to the totals
// (add_privately, in on_chip.cuh). In Nsight Compute, watch L2's atomic sectors all but vanish.

#include "dwarfs/dense/kmeans/on_chip.cuh"

namespace dwarfbench::kmeans {
namespace {

template <class T> struct Privatized : Turned<T> {
  using Turned<T>::Turned;
  void assign_and_add(const Pass<T>& pass, cudaStream_t stream) override {
    assign_then_add(pass, this->by_dimension(), stream);
  }
};

const auto registered = add_rung<Kmeans, Privatized>({
    .name = "cuda-4-privatized",
    .idea = "each block adds up in shared memory first",
    .techniques = {Technique::reduce_atomics, Technique::dedicated_memories},
    .kernels = {"turn_over", "assign_by_tiles", "add_privately", "move_centroids"},
});

}  // namespace
}  // namespace dwarfbench::kmeans
