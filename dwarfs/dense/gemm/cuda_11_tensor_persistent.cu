// A persistent grid.
//
// Only one block fits on a multiprocessor, so before, nothing ran while it started and filled its ring. Here
// each block stays, and takes tile after tile: the producer fetches the next one's first stages while the
// consumers store this one. The blocks also choose the order of the tiles, and take one that keeps their
// operands in L2. In Nsight Compute, watch the bytes read from device memory fall.

#include "dwarfs/dense/gemm/bands.cuh"
#include "dwarfs/dense/gemm/bf16_stage.cuh"

namespace dwarfbench::gemm {
namespace {

__global__ void __launch_bounds__(specialized_threads, 1)
    persistent(const __grid_constant__ Bf16Maps m, Bands order) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  auto& ring = Bf16Ring::set_up();
  unsigned turn = 0;  // it goes on from one tile to the next
  specialize(
      [&] {
        for (unsigned tile = blockIdx.x; tile < order.tiles(); tile += gridDim.x) {
          const Corner corner = order.corner(tile);
          for (int step = 0; step < m.steps; ++step) fetch(ring, turn++, m, corner, step);
        }
      },
      [&] {
        for (unsigned tile = blockIdx.x; tile < order.tiles(); tile += gridDim.x)
          multiply_tile(ring, turn, m, order.corner(tile));
      });
#endif
}

template <class T> struct Persistent : OnDevice<T> {
  Bf16Maps maps{this->matrices()};
  Bands order;

  Persistent(const Dimensions& shape, const Tuning& tuning)
      : OnDevice<T>(shape), order(maps.c, tile_rows, Bf16Stage::cols, tuning["band"]) {
    allow_shared_memory(persistent, Bf16Ring::shared_bytes);
  }
  void run(cudaStream_t stream) override {
    const unsigned blocks = std::min<unsigned>(order.tiles(), current_gpu().multiprocessors);
    persistent<<<blocks, specialized_threads, Bf16Ring::shared_bytes, stream>>>(maps, order);
  }
};

const auto registered = add_rung<Gemm, Persistent, Bf16>({
    .name = "cuda-11-tensor-persistent",
    .idea = "blocks that stay, and take tiles in an order that suits L2",
    .techniques = {Technique::varying_work_per_thread, Technique::spatial_blocking, Technique::prefetching},
    .kernels = {"persistent"},
    .tunables = {{"band", {2048, 1024, 4096}}},
    .unit = ComputeUnit::tensor,
    .architecture = sm_90a,
});

}  // namespace
}  // namespace dwarfbench::gemm
