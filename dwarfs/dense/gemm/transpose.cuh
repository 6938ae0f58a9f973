// The body of a kernel that turns a matrix over, with coalesced loads and stores.
#pragma once

#include "dwarfs/dense/gemm/tiles.cuh"

namespace dwarfbench::gemm {

inline constexpr int transpose_side = 64;
inline constexpr int transpose_threads = 256;

template <class T> unsigned transpose_blocks(DenseView<const T> from) {
  return tiles_for(from.rows, from.cols, transpose_side, transpose_side);
}

// Calls store(row, col, value) for each element of the transpose in this block's tile.
template <class T, class Store> __device__ void for_each_transposed(DenseView<const T> from, Store store) {
  constexpr int rows_at_once = transpose_threads / transpose_side;
  __shared__ T tile[transpose_side][transpose_side + 1];
  const Corner corner = tile_corner(from.cols, transpose_side, transpose_side);
  const int x = threadIdx.x % transpose_side;
#pragma unroll
  for (int first = 0; first < transpose_side; first += rows_at_once) {
    const int y = first + threadIdx.x / transpose_side;
    tile[y][x] = element_or_zero(from, corner.row + y, corner.col + x);
  }
  __syncthreads();
  for (int y = threadIdx.x / transpose_side; y < transpose_side; y += rows_at_once) {
    if (from.contains(corner.row + x, corner.col + y)) store(corner.col + y, corner.row + x, tile[x][y]);
  }
}

}  // namespace dwarfbench::gemm
