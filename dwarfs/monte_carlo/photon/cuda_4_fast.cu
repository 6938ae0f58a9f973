// The special function unit in place of the maths library.
//
// A collision takes a logarithm, a sine, a cosine, two roots and two reciprocals, which the library rounds
// with care, in more instructions than all the rest. Each is one instruction here. Their errors are near
// 2^-22, far below the noise of any count of photons, and weights are integers, so conservation stays exact.
// In Nsight Compute, see the instructions executed fall. The unit has no f64.

#include "dwarfs/monte_carlo/photon/block_tallies.cuh"

namespace dwarfbench::photon {
namespace {

template <class T>
__global__ void __launch_bounds__(persistent_threads)
    follow_fast(const Scene<T> scene, GlobalTallies global) {
  const BlockTallies tallies(scene, global);
  follow_share<FastMath<T>>(scene, tallies);
  tallies.flush();
}

template <class T> using Fast = WithBlockTallies<T, follow_fast<T>>;

const auto registered = add_rung<PhotonTransport, Fast, float>({
    .name = "cuda-4-fast",
    .idea = "the special function unit in place of the maths library",
    .techniques = {Technique::fast_math_functions},
    .kernels = {"follow_fast"},
});

}  // namespace
}  // namespace dwarfbench::photon
