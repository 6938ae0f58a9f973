// A warp's part of C in f64, as Down x Across of mma's fragments, which are 16 x 8.
#pragma once

#include "common/gpu/tensor.cuh"
#include "dwarfs/dense/gemm/device.cuh"

namespace dwarfbench::gemm {

#if __CUDA_ARCH__ >= 800

template <int Down, int Across> struct Fragments {
  int top, left;  // in the block's tile
  double sums[Down][Across][4] = {};

  __device__ explicit Fragments(int tile_cols)
      : top(threadIdx.x / warp_size / (tile_cols / (8 * Across)) * 16 * Down),
        left(threadIdx.x / warp_size % (tile_cols / (8 * Across)) * 8 * Across) {}

  // Both tiles are row-major arrays in shared memory. tensor.cuh says which elements a lane holds.
  template <int Depth> __device__ void add_product(const auto& tile_a, const auto& tile_b) {
    const int g = lane_id() / 4, t = lane_id() % 4;
#pragma unroll
    for (int l = 0; l < Depth; l += 8) {
      double a[Down][4];
      double b[Across][2];
#pragma unroll
      for (int i = 0; i < Down; ++i) {
        for (int e = 0; e < 4; ++e) a[i][e] = tile_a[top + 16 * i + g + e % 2 * 8][l + t + e / 2 * 4];
      }
#pragma unroll
      for (int j = 0; j < Across; ++j) {
        for (int e = 0; e < 2; ++e) b[j][e] = tile_b[l + t + 4 * e][left + 8 * j + g];
      }
#pragma unroll
      for (int i = 0; i < Down; ++i) {
#pragma unroll
        for (int j = 0; j < Across; ++j) mma_f64_16x8x8(sums[i][j], a[i], b[j]);
      }
    }
  }

  // C = alpha * sums + beta * C, for the tile at `corner`.
  __device__ void store(DenseView<double> c, Corner corner, double alpha = 1, double beta = 0) const {
    const auto mine =
        c.part({corner.row + top + lane_id() / 4, c.rows}, {corner.col + left + lane_id() % 4 * 2, c.cols});
#pragma unroll
    for (int i = 0; i < Down; ++i) {
#pragma unroll
      for (int j = 0; j < Across; ++j) {
#pragma unroll
        for (int e = 0; e < 4; ++e) {
          const int row = 16 * i + e / 2 * 8, col = 8 * j + e % 2;
          if (mine.contains(row, col))
            mine(row, col) = alpha * sums[i][j][e] + (beta == 0 ? 0 : beta * mine(row, col));
        }
      }
    }
  }
};

#endif

}  // namespace dwarfbench::gemm
