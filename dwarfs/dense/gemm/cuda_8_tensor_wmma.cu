// bf16 on the tensor cores, through WMMA.
//
// The same pipeline as before, for factors of a quarter the size and far faster units. WMMA hides which
// lane holds which element: a fragment is a 16 x 16 matrix that belongs to a whole warp. But every operand
// still passes through registers, and every thread still works out addresses, so in Nsight Compute the tensor
// pipe is idle most of the time.

#include <cuda_bf16.h>
#include <mma.h>

#include "dwarfs/dense/gemm/padded.cuh"

namespace dwarfbench::gemm {
namespace {

constexpr int side = 128;  // of a block's tile, of which each of four warps has a quarter
constexpr int threads = 4 * warp_size;
constexpr int stages = 4;
using Tiles = PaddedTiles<Bf16, side, side, 32>;

__global__ void __launch_bounds__(threads, 2) by_wmma(Matrices<Bf16> m) {
#if __CUDA_ARCH__ >= 800
  using namespace nvcuda::wmma;
  constexpr int fragments = side / 2 / 16;  // each way
  const Corner corner = tile_corner(m.c.cols, side, side);
  const int warp = threadIdx.x / warp_size;
  const int top = warp / 2 * side / 2;
  const int left = warp % 2 * side / 2;

  fragment<accumulator, 16, 16, 16, float> sums[fragments][fragments];
#pragma unroll
  for (int i = 0; i < fragments * fragments; ++i) fill_fragment(sums[i / fragments][i % fragments], 0);

  for_each_pair<Tiles, stages, threads>(m.a, m.b, corner, [&](const Tiles& tiles) {
    const auto load = [](auto& into, const auto& tile, int row, int col) {
      load_matrix_sync(into, reinterpret_cast<const __nv_bfloat16*>(&tile.at[row][col]), tile.pitch);
    };
#pragma unroll
    for (int l = 0; l < Tiles::depth; l += 16) {
      fragment<matrix_a, 16, 16, 16, __nv_bfloat16, row_major> a[fragments];
      fragment<matrix_b, 16, 16, 16, __nv_bfloat16, row_major> b[fragments];
#pragma unroll
      for (int i = 0; i < fragments; ++i) {
        load(a[i], tiles.a, top + 16 * i, l);
        load(b[i], tiles.b, l, left + 16 * i);
      }
#pragma unroll
      for (int i = 0; i < fragments; ++i) {
#pragma unroll
        for (int j = 0; j < fragments; ++j) mma_sync(sums[i][j], a[i], b[j], sums[i][j]);
      }
    }
  });

  // A fragment can only be stored whole, and C has edges. So it goes through the stages' memory.
  __syncthreads();
  float* tile = dynamic_shared<float>();
#pragma unroll
  for (int i = 0; i < fragments; ++i) {
#pragma unroll
    for (int j = 0; j < fragments; ++j)
      store_matrix_sync(tile + (top + 16 * i) * side + left + 16 * j, sums[i][j], side, mem_row_major);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < side * side; i += threads) {
    const Index row = corner.row + i / side;
    const Index col = corner.col + i % side;
    if (m.c.contains(row, col)) m.c(row, col) = tile[i];
  }
#endif
}

template <class T> struct Wmma : OnDevice<T> {
  static constexpr std::size_t shared_bytes = stages * sizeof(Tiles);
  static_assert(shared_bytes >= side * side * sizeof(float));

  explicit Wmma(const Dimensions& shape) : OnDevice<T>(shape) { allow_shared_memory(by_wmma, shared_bytes); }
  void run(cudaStream_t stream) override {
    by_wmma<<<this->tiles(side), threads, shared_bytes, stream>>>(this->matrices());
  }
};

const auto registered = add_rung<Gemm, Wmma, Bf16>({
    .name = "cuda-8-tensor-wmma",
    .idea = "bf16 on the tensor cores, through WMMA's fragments",
    .techniques = {Technique::warp_functions, Technique::compress_data},
    .kernels = {"by_wmma"},
    .unit = ComputeUnit::tensor,
    .architecture = 80,
});

}  // namespace
}  // namespace dwarfbench::gemm
