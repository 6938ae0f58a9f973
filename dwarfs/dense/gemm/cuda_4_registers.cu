// An 8 x 8 patch of C in each thread's registers.
//
// Before, each multiply-add still read two values, and shared memory cannot supply them that fast. Here a
// thread reads 8 values of A and 8 of B and makes all 64 products: a quarter of a value for each. In Nsight
// Compute, watch the load/store pipe give way to the FMA pipe, and bank conflicts appear.

#include "dwarfs/dense/gemm/tiles.cuh"

namespace dwarfbench::gemm {
namespace {

constexpr int side = 128;  // of the block's tile
constexpr int patch = 8;
constexpr int across = side / patch;
constexpr int threads = across * across;

template <class T, int Depth>
__global__ void __launch_bounds__(threads, sizeof(T) == 4 ? 2 : 1) register_patches(Matrices<T> m) {
  __shared__ T a_tile[side][Depth];
  __shared__ T b_tile[Depth][side];
  const Corner corner = tile_corner(m.c.cols, side, side);
  const int top = threadIdx.x / across * patch;
  const int left = threadIdx.x % across * patch;

  T sums[patch][patch] = {};
  for (Index first = 0; first < m.a.cols; first += Depth) {
#pragma unroll
    for (int round = 0; round < side * Depth / threads; ++round) {
      const int i = round * threads + threadIdx.x;
      a_tile[i / Depth][i % Depth] = element_or_zero(m.a, corner.row + i / Depth, first + i % Depth);
      b_tile[i / side][i % side] = element_or_zero(m.b, first + i / side, corner.col + i % side);
    }
    __syncthreads();
#pragma unroll 2
    for (int l = 0; l < Depth; ++l) {
      T a[patch];
      T b[patch];
      for (int i = 0; i < patch; ++i) a[i] = a_tile[top + i][l];
      for (int j = 0; j < patch; ++j) b[j] = b_tile[l][left + j];
      add_outer_product(sums, a, b);
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < patch * patch; ++i) {
    const Index row = corner.row + top + i / patch;
    const Index col = corner.col + left + i % patch;
    if (m.c.contains(row, col)) m.c(row, col) = sums[i / patch][i % patch];
  }
}

template <class T> struct Registers : OnDevice<T> {
  Registers(const Dimensions& shape, const Tuning& tuning) : OnDevice<T>(shape), depth(tuning["depth"]) {}

  void run(cudaStream_t stream) override {
    const auto kernel = depth == 8 ? register_patches<T, 8> : register_patches<T, 16>;
    kernel<<<this->tiles(side), threads, 0, stream>>>(this->matrices());
  }

  int depth;
};

const auto registered = add_rung<Gemm, Registers, float, double>({
    .name = "cuda-4-registers",
    .idea = "an 8 x 8 patch of C in each thread's registers",
    .techniques = {Technique::register_blocking, Technique::varying_work_per_thread,
                   Technique::loop_unrolling},
    .kernels = {"register_patches"},
    .tunables = {{"depth", {16, 8}}},
});

}  // namespace
}  // namespace dwarfbench::gemm
