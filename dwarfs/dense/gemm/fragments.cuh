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

  // The rest of C from this lane's first element in the tile at `corner`. The lane has a pair of neighbours
  // in every eighth row and column.
  __device__ DenseView<double> share_of(DenseView<double> c, Corner corner) const {
    return c.part({corner.row + top + lane_id() / 4, c.rows},
                  {corner.col + left + lane_id() % 4 * 2, c.cols});
  }
  __device__ static bool moves_by_packets(DenseView<double> mine) {
    return is_packet_aligned(mine) && mine.contains(16 * Down - 8, 8 * Across - 7);
  }

  // C = alpha * sums + beta * C, for the tile at `corner`.
  __device__ void store(DenseView<double> c, Corner corner, double alpha = 1, double beta = 0) const {
    const auto mine = share_of(c, corner);
    moves_by_packets(mine) ? store_rows<true>(mine, alpha, beta) : store_rows<false>(mine, alpha, beta);
  }

 private:
  // A load that followed a store would have to wait for it, so a row of fragments does its loads first.
  template <bool Whole> __device__ void store_rows(DenseView<double> mine, double alpha, double beta) const {
#pragma unroll
    for (int i = 0; i < Down; ++i) {
      Packet<double> pairs[2 * Across] = {};
      const auto for_each_pair = [&](auto visit) {
#pragma unroll
        for (int p = 0; p < 2 * Across; ++p)
          visit(pairs[p], &sums[i][p / 2][p % 2 * 2], 16 * i + p % 2 * 8, p / 2 * 8);
      };
      if (beta != 0) {
        for_each_pair([&](Packet<double>& pair, const double* /*sum*/, int row, int col) {
          if (Whole) pair = Packet<double>::load(&mine(row, col));
          for (int e = 0; e < 2; ++e) {
            if (!Whole && mine.contains(row, col + e)) pair[e] = mine(row, col + e);
          }
        });
      }
      for_each_pair([&](Packet<double>& pair, const double* sum, int row, int col) {
        for (int e = 0; e < 2; ++e) {
          pair[e] = alpha * sum[e] + beta * pair[e];
          if (!Whole && mine.contains(row, col + e)) mine(row, col + e) = pair[e];
        }
        if (Whole) pair.store_global(&mine(row, col));
      });
    }
  }
};

#endif

}  // namespace dwarfbench::gemm
