// Clusters of blocks, which run at the same time and can reach each other's shared memory (sm_90).
// Before that these do nothing, so that a kernel compiles everywhere: ask has_clusters() before a launch.
#pragma once

#include <cstdint>
#include <type_traits>

#include "common/gpu/launch.cuh"

namespace dwarfbench {

inline bool has_clusters() { return current_gpu().code_architecture >= 90; }

// The halves of a barrier among all of a cluster's threads, which may do other work between them. What a
// thread did in its own block's shared memory before it arrives is done before any gets past the wait. From
// CUDA 12.8 on, a fence can be limited to that memory, which is cheaper. __syncthreads() is no substitute: it
// does not keep another block's stores from overtaking this one's loads.
__device__ inline void arrive_at_cluster() {
#if __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12080
  asm volatile(
      "fence.release.sync_restrict::shared::cta.cluster;\n"
      "barrier.cluster.arrive.relaxed.aligned;" ::
          : "memory");
#elif __CUDA_ARCH__ >= 900
  asm volatile("barrier.cluster.arrive.aligned;" ::: "memory");
#endif
}

__device__ inline void wait_for_cluster() {
#if __CUDA_ARCH__ >= 900
  asm volatile("barrier.cluster.wait.aligned;" ::: "memory");
#endif
}

// Counts the bytes that a cluster sends to one block, once. It lies at the same place in each block's shared
// memory. A sender neither waits for its stores nor needs a barrier after them.
class ClusterInbox {
 public:
  // One thread calls this. A barrier of the cluster must follow before any block sends.
  // Racecheck warns of a race between its two instructions, though one thread runs them in order.
  __device__ void expect(unsigned bytes) {
#if __CUDA_ARCH__ >= 900
    asm volatile(
        "mbarrier.init.shared.b64 [%0], 1;\n"
        "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;\n"
        "fence.mbarrier_init.release.cluster;" ::"r"(local(this)),
        "r"(bytes)
        : "memory");
#endif
  }

  // Stores two floats or doubles at `shared + offset`, but in the memory of the cluster's block `rank`.
  template <class Pair, class T>
  __device__ void send(unsigned rank, Pair* shared, int offset, T first, T second) {
    static_assert(sizeof(Pair) == 2 * sizeof(T) && std::is_floating_point_v<T>);
#if __CUDA_ARCH__ >= 900
    const unsigned to = remote(shared, rank) + offset * unsigned{sizeof(Pair)};
    if constexpr (sizeof(T) == 4) {
      asm volatile(
          "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2.f32 [%0], {%1, %2}, [%3];" ::"r"(to),
          "f"(first), "f"(second), "r"(remote(this, rank))
          : "memory");
    } else {
      asm volatile(
          "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2.f64 [%0], {%1, %2}, [%3];" ::"r"(to),
          "d"(first), "d"(second), "r"(remote(this, rank))
          : "memory");
    }
#endif
  }

  // Returns when all the expected bytes are there.
  __device__ void wait() {
#if __CUDA_ARCH__ >= 900
    for (unsigned full = 0; full == 0;) {
      asm volatile(
          "{ .reg .pred p;\n"
          "mbarrier.try_wait.parity.acquire.cluster.shared.b64 p, [%1], 0;\n"
          "selp.u32 %0, 1, 0, p; }"
          : "=r"(full)
          : "r"(local(this))
          : "memory");
    }
#endif
  }

 private:
#if __CUDA_ARCH__ >= 900
  __device__ static unsigned local(const void* shared) {
    return static_cast<unsigned>(__cvta_generic_to_shared(shared));
  }

  __device__ static unsigned remote(const void* shared, unsigned rank) {
    unsigned address = 0;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(local(shared)), "r"(rank));
    return address;
  }
#endif

  std::uint64_t mbarrier_;
};

// A launch of clusters along the grid's one dimension.
struct ClusterLaunch {
  Index clusters;
  unsigned blocks_per_cluster;
  unsigned threads;
  std::size_t shared_bytes;

  // Prepares the kernel, and returns how many clusters the card holds at once: none if one is too large.
  template <class Kernel> int prepare(Kernel kernel) const {
    if (!has_clusters() || static_cast<Index>(shared_bytes) > current_gpu().shared_bytes_per_block) return 0;
    allow_shared_memory(kernel, shared_bytes);
    CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    cudaLaunchAttribute attribute{};
    const cudaLaunchConfig_t launch = configure(attribute, nullptr);
    int most_blocks = 0;
    CUDA_CHECK(cudaOccupancyMaxPotentialClusterSize(&most_blocks, kernel, &launch));
    if (most_blocks < static_cast<int>(blocks_per_cluster)) return 0;
    int resident = 0;
    CUDA_CHECK(cudaOccupancyMaxActiveClusters(&resident, kernel, &launch));
    return resident;
  }

  template <class Kernel, class... Arguments>
  void operator()(Kernel kernel, cudaStream_t stream, Arguments... arguments) const {
    cudaLaunchAttribute attribute{};
    const cudaLaunchConfig_t launch = configure(attribute, stream);
    CUDA_CHECK(cudaLaunchKernelEx(&launch, kernel, arguments...));
  }

 private:
  cudaLaunchConfig_t configure(cudaLaunchAttribute& attribute, cudaStream_t stream) const {
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {blocks_per_cluster, 1, 1};
    return {blocks_for(clusters * blocks_per_cluster, 1), threads, shared_bytes, stream, &attribute, 1};
  }
};

}  // namespace dwarfbench
