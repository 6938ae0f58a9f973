// A barrier in shared memory at which arriving and waiting are separate acts (mbarrier, from sm_90).
//
// A phase ends when all the expected arrivals have come, and all the bytes that they announced. The next
// phase then starts by itself.
#pragma once

#include <cstdint>

namespace dwarfbench {

__device__ inline unsigned shared_address(const void* shared) {
  return static_cast<unsigned>(__cvta_generic_to_shared(shared));
}

struct Mbarrier {
  std::uint64_t state;

#if __CUDA_ARCH__ >= 900
  // A barrier of the block, or of the cluster, must come before the first use.
  __device__ void init(int arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals) : "memory");
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }

  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
  }

  // Arrives at the barrier that has this one's place in another block of the cluster.
  __device__ void arrive_in_block(unsigned rank) {
    asm volatile(
        "{ .reg .b32 remote;\n"
        "mapa.shared::cluster.u32 remote, %0, %1;\n"
        "mbarrier.arrive.shared::cluster.b64 _, [remote]; }" ::"r"(shared_address(this)),
        "r"(rank)
        : "memory");
  }

  __device__ void arrive_and_announce(unsigned bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(this)), "r"(bytes)
                 : "memory");
  }

  // Waits for the end of a phase, counted from 0. It must be the present one or the one before, and at the
  // start phase -1 counts as ended.
  __device__ void wait(unsigned phase) {
    unsigned ended = 0;
    while (!ended) {
      asm volatile(
          "{ .reg .pred p;\n"
          "mbarrier.try_wait.parity.shared.b64 p, [%1], %2;\n"
          "selp.u32 %0, 1, 0, p; }"
          : "=r"(ended)
          : "r"(shared_address(this)), "r"(phase % 2)
          : "memory");
    }
  }
#endif
};

#if __CUDA_ARCH__ >= 900
// As __syncthreads, for all the blocks of a cluster.
__device__ inline void sync_cluster() {
  asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory");
}
#endif

}  // namespace dwarfbench
