// Threads that outlive their photons.
#pragma once

#include "dwarfs/monte_carlo/photon/device.cuh"

namespace dwarfbench::photon {

inline constexpr int persistent_threads = 512;

// As many as the card holds at once, but none without photons, and none with over 2^31.
template <class Kernel>
unsigned persistent_blocks(Kernel kernel, Index photons, std::size_t shared_bytes = 0) {
  const auto resident = static_cast<unsigned>(resident_blocks(kernel, persistent_threads, shared_bytes));
  return std::clamp(resident, blocks_for(photons, Index{1} << 31), blocks_for(photons, persistent_threads));
}

// A block has an equal share of the photons, and its threads take them in turn. There is one loop, over
// events, so a lane that starts a photon is back in step with its warp at once.
template <class Math, class T, class Tally>
__device__ void follow_share(const Scene<T>& scene, Tally& tally) {
  __shared__ unsigned launched;
  if (threadIdx.x == 0) launched = persistent_threads;
  __syncthreads();

  const Range share = share_of(scene.photons, blockIdx.x, gridDim.x);
  const auto count = static_cast<unsigned>(share.size());
  Walk<T, Math> walk(scene, share.begin + threadIdx.x);
  bool busy = threadIdx.x < count;
  // The vote makes the lanes meet. Without it the compiler may turn this into a loop within a loop.
  while (__any_sync(all_lanes, busy)) {
    if (!busy) continue;
    walk.take_event(scene, tally);
    if (walk.has_ended()) {
      const unsigned next = atomicAdd(&launched, 1);
      walk = {scene, share.begin + next};
      busy = next < count;
    }
  }
}

}  // namespace dwarfbench::photon
