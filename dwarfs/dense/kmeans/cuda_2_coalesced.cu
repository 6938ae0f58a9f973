// The points laid out by dimension.
//
// Neighbouring threads have neighbouring points, so a warp's loads were a whole point apart. Here a run
// starts by transposing the points, and the same kernels then read one coordinate of 32 points side by side.
// In Nsight Compute, watch sectors per request fall from 32 to 4 in f32.

#include "dwarfs/dense/kmeans/two_kernels.cuh"

namespace dwarfbench::kmeans {
namespace {

template <class T> struct Coalesced : Turned<T> {
  using Turned<T>::Turned;
  void assign_and_add(const Pass<T>& pass, cudaStream_t stream) override {
    assign_one_by_one<<<this->point_blocks(), block_threads, 0, stream>>>(pass, this->by_dimension());
    add_atomically<<<this->point_blocks(), block_threads, 0, stream>>>(pass, this->by_dimension());
  }
};

const auto registered = add_rung<Kmeans, Coalesced>({
    .name = "cuda-2-coalesced",
    .idea = "the points laid out by dimension, so that loads coalesce",
    .techniques = {Technique::coalesced_access},
    .kernels = {"turn_over", "assign_one_by_one", "add_atomically", "move_centroids"},
});

}  // namespace
}  // namespace dwarfbench::kmeans
