// Hopper's two engines: TMA copies, and wgmma multiplies.
//
// Before, threads spent their instructions on addresses and on moving operands into registers. Now one thread
// orders whole boxes from the copy engine, and one wgmma has four warps multiply 64 x 16 by 16 x 256 straight
// from shared memory. In Nsight Compute, watch the instructions executed fall, and the tensor pipe fill.

#include "dwarfs/dense/gemm/bf16_stage.cuh"

namespace dwarfbench::gemm {
namespace {

__global__ void __launch_bounds__(multipliers, 1) by_wgmma(const __grid_constant__ Bf16Maps m) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  auto& ring = Bf16Ring::set_up();
  const Corner corner = tile_corner(m.c.cols, tile_rows, Bf16Stage::cols);
  const auto order = [&](int step) {
    if (threadIdx.x == 0 && step < m.steps) fetch(ring, step, m, corner, step);
    __syncwarp();
  };

  float sums[128];
  for (int step = 0; step < Bf16Ring::size; ++step) order(step);
  for (int step = 0; step < m.steps; ++step) {
    start_products(sums, ring.await(step), step > 0);
    wgmma_wait<0>();
    ring.release(step);
    order(step + Bf16Ring::size);  // into the same stage, so the first warp waits here for all the others
  }
  pin_registers(sums);
  store_tile(m.c, corner, sums);
#endif
}

template <class T> struct Wgmma : OnDevice<T> {
  Bf16Maps maps{this->matrices()};

  explicit Wgmma(const Dimensions& shape) : OnDevice<T>(shape) {
    allow_shared_memory(by_wgmma, Bf16Ring::shared_bytes);
  }
  void run(cudaStream_t stream) override {
    const unsigned tiles = tiles_for(maps.c.rows, maps.c.cols, tile_rows, Bf16Stage::cols);
    by_wgmma<<<tiles, multipliers, Bf16Ring::shared_bytes, stream>>>(maps);
  }
};

const auto registered = add_rung<Gemm, Wgmma, Bf16>({
    .name = "cuda-9-tensor-wgmma",
    .idea = "the copy engine fills shared memory, and warpgroups multiply from there",
    .techniques = {Technique::prefetching, Technique::dedicated_memories},
    .kernels = {"by_wgmma"},
    .unit = ComputeUnit::tensor,
    .architecture = sm_90a,
});

}  // namespace
}  // namespace dwarfbench::gemm
