// Coalesced stores.
//
// When a thread's four columns are neighbours, one store of the warp writes every fourth element, and each
// sector is written four times. Here its columns lie a warp apart, and a store fills whole sectors. On cards
// without caches that mattered. Now L2 merges the pieces, and a point is stored once for all the atoms, so
// the time stays as it was. In Nsight Compute, watch the sectors per store request fall from 16 to 4 in f32.

#include "common/gpu/rsqrt.cuh"
#include "dwarfs/nbody/coulomb/patch.cuh"

namespace dwarfbench::coulomb {
namespace {

template <class T>
__global__ void __launch_bounds__(warp_size) points_interleaved(Summation<T> all, T* potential) {
  sum_patch(
      all, potential, [](int c) { return c * warp_size + lane_id(); },
      [](T squared, int) { return fast_rsqrt(squared); });
}

template <class T> struct Coalesced : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void sum(const Summation<T>& all, T* potential, cudaStream_t stream) override {
    points_interleaved<<<patches_of(all), warp_size, 0, stream>>>(all, potential);
  }
};

const auto registered = add_rung<Coulomb, Coalesced>({
    .name = "cuda-6-coalesced",
    .idea = "a thread's columns lie a warp apart, so that stores coalesce",
    .techniques = {Technique::coalesced_access},
    .kernels = {"points_interleaved"},
    .beats_model = "it computes once for a row what the model counts for every point",
});

}  // namespace
}  // namespace dwarfbench::coulomb
