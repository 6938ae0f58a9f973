// Hopper's pipeline: stages of shared memory that the copy engine fills, with barriers of their own.
#pragma once

#include "common/gpu/tensor_map.cuh"
#include "common/gpu/wgmma.cuh"
#include "dwarfs/dense/gemm/device.cuh"

namespace dwarfbench::gemm {

// Eight warps multiply, for a tile of C with this many rows.
inline constexpr int tile_rows = 128;
inline constexpr int multipliers = 8 * warp_size;

// Stages that are used in turn. Whoever fills or reads them counts the turns, from 0.
template <class Stage> struct Ring {
  static constexpr int size = 4;
  static constexpr std::size_t shared_bytes =
      size * sizeof(Stage) + 2048;  // with barriers, and room to align

  Stage stages[size];
  Mbarrier full[size];   // the copies have landed
  Mbarrier empty[size];  // every warp that multiplies has finished with them

#if __CUDA_ARCH__ >= 900
  // Every thread calls this. A stage is empty when all of a cluster's `blocks` have released it.
  __device__ static Ring& set_up(int blocks = 1) {
    char* start = dynamic_shared<char>();
    auto& ring = *reinterpret_cast<Ring*>(start + (0 - shared_address(start)) % alignof(Ring));
    if (threadIdx.x < size) {
      ring.full[threadIdx.x].init(1);
      ring.empty[threadIdx.x].init(blocks * multipliers / warp_size);
    }
    blocks == 1 ? __syncthreads() : sync_cluster();
    return ring;
  }

  // For the one thread that copies: waits until the stage is free, and calls copy(stage, barrier).
  template <class Copy> __device__ void fill(unsigned turn, Copy copy) {
    empty[turn % size].wait(turn / size - 1);  // in the first round that is phase -1, which has ended
    full[turn % size].arrive_and_announce(sizeof(Stage));
    copy(stages[turn % size], full[turn % size]);
  }

  __device__ const Stage& await(unsigned turn) {
    full[turn % size].wait(turn / size);
    return stages[turn % size];
  }

  // Every thread of a warp calls this, when the warp has finished with the stage.
  __device__ void release(unsigned turn, int blocks = 1) {
    __syncwarp();
    if (lane_id() >= blocks) return;
    blocks == 1 ? empty[turn % size].arrive() : empty[turn % size].arrive_in_block(lane_id());
  }
#endif

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  // The same, for a warp that read the stage with plain loads. Those may still be on their way, behind other
  // warps' stores, and without the fence the next copy could overtake them.
  __device__ void release_after_loads(unsigned turn) {
    fence_shared_for_async();
    release(turn);
  }
#endif
};

}  // namespace dwarfbench::gemm
