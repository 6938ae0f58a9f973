// Each block keeps tallies of its own, in shared memory.
//
// Most light is absorbed near the beam, so the whole card added to the same few lines of L2, one addition at
// a time. A persistent block lives long enough to pay for a private copy, which it adds to the whole once
// (block_tallies.cuh). In Nsight Compute, see atomics in L2 all but vanish.

#include "dwarfs/monte_carlo/photon/block_tallies.cuh"

namespace dwarfbench::photon {
namespace {

template <class T>
__global__ void __launch_bounds__(persistent_threads)
    tally_in_block(const Scene<T> scene, GlobalTallies global) {
  const BlockTallies tallies(scene, global);
  follow_share<LibraryMath<T>>(scene, tallies);
  tallies.flush();
}

template <class T> using Private = WithBlockTallies<T, tally_in_block<T>>;

const auto registered = add_rung<PhotonTransport, Private>({
    .name = "cuda-3-private",
    .idea = "each block keeps its own tallies in shared memory",
    .techniques = {Technique::reduce_atomics, Technique::dedicated_memories},
    .kernels = {"tally_in_block"},
});

}  // namespace
}  // namespace dwarfbench::photon
