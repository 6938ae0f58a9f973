// Several points a thread.
//
// With one point a thread, each number that comes from shared memory is used once, and the loads nearly keep
// pace with the roots. Here a thread has four neighbouring points in each of four rows: a row's term serves
// four points, and so does a difference in x. That leaves little but three instructions an interaction. In
// Nsight Compute, watch shared loads fall to an eighth, and the XU pipe's use rise.

#include "common/gpu/rsqrt.cuh"
#include "dwarfs/nbody/coulomb/patch.cuh"

namespace dwarfbench::coulomb {
namespace {

template <class T>
__global__ void __launch_bounds__(warp_size) points_side_by_side(Summation<T> all, T* potential) {
  sum_patch(
      all, potential, [](int c) { return lane_id() * thread_columns + c; },
      [](T squared, int) { return fast_rsqrt(squared); });
}

template <class T> struct Registers : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void sum(const Summation<T>& all, T* potential, cudaStream_t stream) override {
    points_side_by_side<<<patches_of(all), warp_size, 0, stream>>>(all, potential);
  }
};

const auto registered = add_rung<Coulomb, Registers>({
    .name = "cuda-5-registers",
    .idea = "sixteen points a thread",
    .techniques = {Technique::register_blocking, Technique::varying_work_per_thread},
    .kernels = {"points_side_by_side"},
    .beats_model = "it computes once for a row what the model counts for every point",
});

}  // namespace
}  // namespace dwarfbench::coulomb
