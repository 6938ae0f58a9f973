// One persistent kernel, with a hand-written barrier: the lock-free one of Xiao and Feng (IPDPS 2010).
//
// The cooperative barrier has every block add to one counter. Here each block raises a flag of its own, and
// the threads of block 0 watch those flags side by side, and then open a gate. No addition waits for another,
// but the news makes two trips through L2. In Nsight Compute, see no atomic operations.
//
// Plain or volatile flags would order nothing but themselves. These are stored with release and loaded with
// acquire, at device scope, and __syncthreads() extends that order to the rest of the block. So every write
// of a step is ordered before every access of the next, and no thread can read a stale line of its L1.
#pragma once

#include <cuda/atomic>

#include "common/gpu/buffer.cuh"
#include "common/sync/persistent.cuh"

namespace dwarfbench {
namespace {

// A flag holds the number of a step, so it need not be lowered. It cannot move on before it has been seen: a
// block arrives again only after the gate has opened, and the gate opens again only after all have arrived.
struct FlagBarrier {
  int* arrived;  // one for each block
  int* gate;

  using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;

  __device__ static void raise(int& flag, int step) { Flag(flag).store(step, cuda::memory_order_release); }
  __device__ static void await(int& flag, int step) {
    while (Flag(flag).load(cuda::memory_order_acquire) != step) {
    }
  }

  __device__ void wait_before(int step) const {
    const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
    __syncthreads();  // the whole block has finished the last step
    if (blockIdx.x == 0) {
      for (unsigned block = 1 + thread; block < gridDim.x; block += blockDim.x * blockDim.y)
        await(arrived[block], step);
      __syncthreads();  // every other block has been seen
      if (thread == 0) raise(*gate, step);
    } else {
      if (thread == 0) {
        raise(arrived[blockIdx.x], step);
        await(*gate, step);
      }
      __syncthreads();  // the rest of the block waits with its first thread
    }
  }
};

template <class Step> class HandWritten : public Persistent<Step, FlagBarrier> {
 public:
  using Persistent<Step, FlagBarrier>::Persistent;

  void run(cudaStream_t stream) {
    flags_.zero(stream);
    this->launch(FlagBarrier{.arrived = flags_.data() + gate_words, .gate = flags_.data()}, stream);
  }

 private:
  static constexpr int gate_words = 32;  // a cache line, so that polling it does not delay arrivals

  DeviceBuffer<int> flags_{Index{gate_words} + this->blocks()};
};

inline VariantInfo barrier_rung() {
  return {.name = "cuda-6-barrier",
          .idea = "one persistent kernel, with Xiao and Feng's lock-free barrier",
          .techniques = {Technique::inter_block_synchronization, Technique::reduce_atomics},
          .kernels = {"all_steps"}};
}

}  // namespace
}  // namespace dwarfbench
