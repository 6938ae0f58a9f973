// One thread per photon, and an atomic addition in device memory for each deposit.
//
// Chance decides each thread's path. Some photons leave at once and others last a hundred events, and a warp
// runs until its longest is done. Lanes deposit in scattered cells, and all warps in the same few hundred. In
// Nsight Compute, see how few threads are active per instruction, and the atomics queue up in L2.

#include "dwarfs/monte_carlo/photon/device.cuh"

namespace dwarfbench::photon {
namespace {

constexpr int threads = 256;

template <class T> __global__ void thread_per_photon(const Scene<T> scene, GlobalTallies tallies) {
  if (global_thread() >= scene.photons) return;
  Walk<T, LibraryMath<T>> walk(scene, global_thread());
  while (!walk.has_ended()) walk.take_event(scene, tallies);
}

template <class T> struct ThreadPerPhoton : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void launch(const Scene<T>& scene, GlobalTallies tallies, cudaStream_t stream) override {
    thread_per_photon<<<blocks_for(scene.photons, threads), threads, 0, stream>>>(scene, tallies);
  }
};

const auto registered = add_rung<PhotonTransport, ThreadPerPhoton>({
    .name = "cuda-1-thread",
    .idea = "one thread per photon, and atomics in device memory",
    .techniques = {Technique::precompute},
    .kernels = {"thread_per_photon"},
});

}  // namespace
}  // namespace dwarfbench::photon
