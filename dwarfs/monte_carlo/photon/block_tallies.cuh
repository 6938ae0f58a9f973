// A block's own tallies, in shared memory.
#pragma once

#include "dwarfs/monte_carlo/photon/persistent.cuh"

namespace dwarfbench::photon {

// Shared memory adds 32-bit integers in one instruction, but such a counter holds only 256 photons. The
// thread that makes one wrap around carries 2^32 over to the tally in device memory, so nothing is ever lost.
class BlockTallies {
 public:
  // The totals and the shallowest cells, which are the busiest. Any others go straight to device memory.
  __host__ __device__ static int kept(const Experiment& experiment) {
    return min(experiment.tallies(), 12000);
  }
  static std::size_t bytes(const Experiment& experiment) { return kept(experiment) * sizeof(unsigned); }

  // Every thread of the block must call this, and flush().
  __device__ BlockTallies(const Experiment& experiment, GlobalTallies global)
      : global_(global), kept_(kept(experiment)) {
    for (int tally = threadIdx.x; tally < kept_; tally += persistent_threads) own()[tally] = 0;
    __syncthreads();
  }

  __device__ void add(Deposit deposit) const {
    if (deposit.tally >= kept_) {
      global_.add(deposit);
    } else if (atomicAdd(own() + deposit.tally, deposit.weight) > ~deposit.weight) {
      global_.add(deposit.tally, 1ULL << 32);
    }
  }

  __device__ void flush() const {
    __syncthreads();
    for (int tally = threadIdx.x; tally < kept_; tally += persistent_threads) {
      if (own()[tally] > 0) global_.add(tally, own()[tally]);
    }
  }

 private:
  __device__ static unsigned* own() { return dynamic_shared<unsigned>(); }

  GlobalTallies global_;
  int kept_;
};

// Launches a kernel that uses them.
template <class T, auto Kernel> class WithBlockTallies : public OnDevice<T> {
 public:
  explicit WithBlockTallies(const Experiment& experiment)
      : OnDevice<T>(experiment),
        blocks_(persistent_blocks(Kernel, experiment.photons, BlockTallies::bytes(experiment))) {}

 private:
  void launch(const Scene<T>& scene, GlobalTallies tallies, cudaStream_t stream) override {
    Kernel<<<blocks_, persistent_threads, BlockTallies::bytes(scene), stream>>>(scene, tallies);
  }

  unsigned blocks_;
};

}  // namespace dwarfbench::photon
