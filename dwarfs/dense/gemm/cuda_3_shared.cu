// Tiles of A and B in shared memory.
//
// Before, each multiply-add cost two loads from global memory, although a block's 1,024 threads want only 64
// different values at each step. Here the block copies a tile of each matrix once, and every value is used 32
// times. In Nsight Compute, watch global load requests fall 32 times.

#include "dwarfs/dense/gemm/tiles.cuh"

namespace dwarfbench::gemm {
namespace {

template <class T, int Side> __global__ void __launch_bounds__(Side* Side) shared_tiles(Matrices<T> m) {
  __shared__ T a_tile[Side][Side];
  __shared__ T b_tile[Side][Side];
  const Corner corner = tile_corner(m.c.cols, Side, Side);
  const int y = threadIdx.y;
  const int x = threadIdx.x;

  T sum = 0;
  for (Index first = 0; first < m.a.cols; first += Side) {
    a_tile[y][x] = element_or_zero(m.a, corner.row + y, first + x);
    b_tile[y][x] = element_or_zero(m.b, first + y, corner.col + x);
    __syncthreads();  // the tiles are whole before anyone reads them
    for (int l = 0; l < Side; ++l) sum += a_tile[y][l] * b_tile[l][x];
    __syncthreads();  // everyone has finished with them before they are replaced
  }
  if (m.c.contains(corner.row + y, corner.col + x)) m.c(corner.row + y, corner.col + x) = sum;
}

template <class T> struct Shared : OnDevice<T> {
  Shared(const Dimensions& shape, const Tuning& tuning) : OnDevice<T>(shape), side(tuning["side"]) {}

  void run(cudaStream_t stream) override {
    const auto kernel = side == 8    ? shared_tiles<T, 8>
                        : side == 16 ? shared_tiles<T, 16>
                                     : shared_tiles<T, 32>;
    kernel<<<this->tiles(side), dim3(side, side), 0, stream>>>(this->matrices());
  }

  int side;
};

const auto registered = add_rung<Gemm, Shared, float, double>({
    .name = "cuda-3-shared",
    .idea = "tiles of A and B in shared memory",
    .techniques = {Technique::dedicated_memories, Technique::spatial_blocking},
    .kernels = {"shared_tiles"},
    .tunables = {{"side", {32, 16, 8}}},
});

}  // namespace
}  // namespace dwarfbench::gemm
