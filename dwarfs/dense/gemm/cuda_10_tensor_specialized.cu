// Warp specialization.
//
// Before, a warp that multiplied also ordered the copies, and had to wait for all the others first, so the
// tensor cores drained at every step. Here a producer only orders copies, as stages come free, and two
// consumers only multiply. They meet at the stages' barriers alone, and the producer hands its registers to
// the consumers. In Nsight Compute, watch the tensor pipe's active cycles rise.

#include "dwarfs/dense/gemm/bf16_stage.cuh"

namespace dwarfbench::gemm {
namespace {

__global__ void __launch_bounds__(specialized_threads, 1) specialized(const __grid_constant__ Bf16Maps m) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  auto& ring = Bf16Ring::set_up();
  const Corner corner = tile_corner(m.c.cols, tile_rows, Bf16Stage::cols);
  unsigned turn = 0;
  specialize(
      [&] {
        for (int step = 0; step < m.steps; ++step) fetch(ring, turn++, m, corner, step);
      },
      [&] { multiply_tile(ring, turn, m, corner); });
#endif
}

template <class T> struct Specialized : OnDevice<T> {
  Bf16Maps maps{this->matrices()};

  explicit Specialized(const Dimensions& shape) : OnDevice<T>(shape) {
    allow_shared_memory(specialized, Bf16Ring::shared_bytes);
  }
  void run(cudaStream_t stream) override {
    const unsigned tiles = tiles_for(maps.c.rows, maps.c.cols, tile_rows, Bf16Stage::cols);
    specialized<<<tiles, specialized_threads, Bf16Ring::shared_bytes, stream>>>(maps);
  }
};

const auto registered = add_rung<Gemm, Specialized, Bf16>({
    .name = "cuda-10-tensor-specialized",
    .idea = "one warpgroup orders copies, and leaves its registers to two that multiply",
    .techniques = {Technique::warp_centric_programming, Technique::reduce_synchronization,
                   Technique::reduce_register_usage},
    .kernels = {"specialized"},
    .unit = ComputeUnit::tensor,
    .architecture = sm_90a,
});

}  // namespace
}  // namespace dwarfbench::gemm
