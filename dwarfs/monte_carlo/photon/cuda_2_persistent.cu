// Persistent threads, which launch a new photon when one ends.
//
// With a photon a thread, a lane sat idle from the end of its photon to the end of the warp's longest. Here
// it takes the next from its block's share at once (follow_share, in persistent.cuh). In Nsight Compute, see
// the active threads per instruction rise. Where deposits crowd into a few cells, the atomics still set the
// pace, and this rung gains nothing; but the next needs blocks that live this long.

#include "dwarfs/monte_carlo/photon/persistent.cuh"

namespace dwarfbench::photon {
namespace {

template <class T>
__global__ void __launch_bounds__(persistent_threads)
    relaunch_photons(const Scene<T> scene, GlobalTallies tallies) {
  follow_share<LibraryMath<T>>(scene, tallies);
}

template <class T> struct Persistent : OnDevice<T> {
  explicit Persistent(const Experiment& experiment)
      : OnDevice<T>(experiment), blocks(persistent_blocks(relaunch_photons<T>, experiment.photons)) {}

  void launch(const Scene<T>& scene, GlobalTallies tallies, cudaStream_t stream) override {
    relaunch_photons<<<blocks, persistent_threads, 0, stream>>>(scene, tallies);
  }

  unsigned blocks;
};

const auto registered = add_rung<PhotonTransport, Persistent>({
    .name = "cuda-2-persistent",
    .idea = "persistent threads launch a new photon when one ends",
    .techniques = {Technique::load_balancing, Technique::reduce_branch_divergence,
                   Technique::varying_work_per_thread},
    .kernels = {"relaunch_photons"},
});

}  // namespace
}  // namespace dwarfbench::photon
