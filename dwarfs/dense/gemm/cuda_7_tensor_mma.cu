// f64 on the tensor cores.
//
// Before, every multiply-add was an instruction that read three registers, and the f64 units were the limit.
// One mma multiplies 16 x 8 by 8 x 8 for a whole warp, on units that round in the same way, and on
// Hopper are twice as fast. Its lanes share their operands, so each value is read from shared memory by one
// lane, not by 4 or 8. In Nsight Compute, watch the work move from the FP64 pipe to the tensor pipe.

#include "dwarfs/dense/gemm/bands.cuh"
#include "dwarfs/dense/gemm/fragments.cuh"
#include "dwarfs/dense/gemm/multiply.hpp"
#include "dwarfs/dense/gemm/padded.cuh"

namespace dwarfbench::gemm {
namespace {

// Where two of these blocks fit on a multiprocessor, one multiplies while the other waits at its barrier.
constexpr int tile_rows = 64, tile_cols = 128, threads = 4 * warp_size;
constexpr int stages = 3;
using Tiles = PaddedTiles<double, tile_rows, tile_cols, 16>;
constexpr Index shared_bytes = stages * sizeof(Tiles);

__global__ void __launch_bounds__(threads, 2) by_mma(Multiplication<double> p, Bands order) {
#if __CUDA_ARCH__ >= 800
  const Corner corner = order.corner(blockIdx.x);
  if (p.skips_tile(corner.row, corner.col, tile_cols)) return;
  Fragments<2, 8> mine(tile_cols);
  for_each_pair<Tiles, stages, threads>(
      p.a, p.b, corner, [&](const Tiles& tiles) { mine.add_product<Tiles::depth>(tiles.a.at, tiles.b.at); });
  mine.store(p.c, corner, p.alpha, p.beta);
#endif
}

template <class T> struct Mma : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void run(cudaStream_t stream) override {
    const Matrices<T> m = this->matrices();
    multiply_on_tensor_cores({1, m.a, m.b, 0, m.c}, stream);
  }
};

const auto registered = add_rung<Gemm, Mma, double>({
    .name = "cuda-7-tensor-mma",
    .idea = "f64 on the tensor cores, by a warp's mma instructions",
    .techniques = {Technique::warp_functions, Technique::register_blocking},
    .kernels = {"by_mma"},
    .unit = ComputeUnit::tensor,
    .architecture = 80,
});

}  // namespace

bool can_multiply_on_tensor_cores() {
  return current_gpu().code_architecture >= 80 && current_gpu().shared_bytes_per_block >= shared_bytes;
}

void multiply_on_tensor_cores(const Multiplication<double>& product, cudaStream_t stream) {
  if (product.c.rows == 0 || product.c.cols == 0) return;
  const Bands order(product.c, tile_rows, tile_cols);
  allow_shared_memory(by_mma, shared_bytes);
  by_mma<<<order.tiles(), threads, shared_bytes, stream>>>(product, order);
}

}  // namespace dwarfbench::gemm
