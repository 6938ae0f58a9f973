// Centroids in shared memory, and 32 distances at a time in registers.
//
// Every multiply-add waited for two loads from global memory. Here a block keeps a tile of the centroids,
// which its warps read in broadcast packets, and a coordinate of a point serves 32 of them (assign_by_tiles,
// in on_chip.cuh). In Nsight Compute, watch global load requests fall about 60 times.

#include "dwarfs/dense/kmeans/on_chip.cuh"

namespace dwarfbench::kmeans {
namespace {

template <class T> struct OnChip : Turned<T> {
  using Turned<T>::Turned;
  void assign_and_add(const Pass<T>& pass, cudaStream_t stream) override {
    assign_by_tiles<<<this->point_blocks(), block_threads, 0, stream>>>(pass, this->by_dimension());
    add_atomically<<<this->point_blocks(), block_threads, 0, stream>>>(pass, this->by_dimension());
  }
};

const auto registered = add_rung<Kmeans, OnChip>({
    .name = "cuda-3-on-chip",
    .idea = "centroids in shared memory, and 32 distances at a time in registers",
    .techniques = {Technique::dedicated_memories, Technique::register_blocking},
    .kernels = {"turn_over", "assign_by_tiles", "add_atomically", "move_centroids"},
});

}  // namespace
}  // namespace dwarfbench::kmeans
