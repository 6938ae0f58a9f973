// What the wgmma rungs in bf16 share: a tile of 128 x 256, and a stage that takes it 64 further along k.
#pragma once

#include "dwarfs/dense/gemm/warpgroups.cuh"

namespace dwarfbench::gemm {

struct Bf16Stage {
  static constexpr int cols = 256, depth = 64, boxes = cols / 64;
  using A = SwizzledBox<Bf16, tile_rows>;
  using B = SwizzledBox<Bf16, depth>;
  A a;
  B b[boxes];  // side by side
};

using Bf16Ring = Ring<Bf16Stage>;

struct Bf16Maps {
  TensorMap<Bf16Stage::A> a;
  TensorMap<Bf16Stage::B> b;
  DenseView<float> c;
  int steps;

  explicit Bf16Maps(Matrices<Bf16> m)
      : a(m.a), b(m.b), c(m.c), steps(blocks_for(m.a.cols, Bf16Stage::depth)) {}
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

__device__ inline void fetch(Bf16Ring& ring, unsigned turn, const Bf16Maps& m, Corner corner, int step) {
  ring.fill(turn, [&](Bf16Stage& stage, Mbarrier& landed) {
    const int l = step * Bf16Stage::depth;
    m.a.copy(stage.a, corner.row, l, landed);
    for (int i = 0; i < Bf16Stage::boxes; ++i) m.b.copy(stage.b[i], l, corner.col + 64 * i, landed);
  });
}

// Starts a warpgroup's products of one stage, and returns while they run.
__device__ inline void start_products(float (&sums)[128], const Bf16Stage& stage, bool add) {
  const int top = threadIdx.x / warpgroup_size * 64;
  wgmma_fence();
#pragma unroll
  for (int l = 0; l < Bf16Stage::depth; l += 16) {
    wgmma_bf16_64x256x16(sums, wgmma_swizzled(&stage.a.stored[top][l]),
                         wgmma_swizzled(&stage.b[0].stored[l][0], sizeof stage.b[0]), add || l > 0);
  }
  wgmma_commit();
}

// A whole tile, from the stages that start at `turn`. One step's products are started before the last step's
// are waited for, so the tensor cores always have work.
__device__ inline void multiply_tile(Bf16Ring& ring, unsigned& turn, const Bf16Maps& m, Corner corner,
                                     int blocks = 1) {
  float sums[128];
  for (int step = 0; step < m.steps; ++step, ++turn) {
    start_products(sums, ring.await(turn), step > 0);
    wgmma_wait<1>();
    if (step > 0) ring.release(turn - 1, blocks);
  }
  wgmma_wait<0>();
  pin_registers(sums);
  ring.release(turn - 1, blocks);
  store_tile(m.c, corner, sums);
}

#endif

}  // namespace dwarfbench::gemm
