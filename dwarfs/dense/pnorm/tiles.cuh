// A slice of the dense part, taken through shared memory a tile at a time.
#pragma once

#include "dwarfs/dense/pnorm/slices.cuh"

namespace dwarfbench::pnorm {

inline constexpr int tile_cols = warp_size;  // a slice is a whole number of tiles wide

// One row for each thread of the block, followed by `Padding` unused elements. `Unroll` applies to both
// loops.
template <class T, int Rows, int Padding, int Unroll> struct Tile {
  T values[Rows][tile_cols + Padding];

  // A warp loads its 32 rows one after another, with its lanes side by side. Outside A, the tile is zero.
  __device__ void load(DenseView<const T> a, Index own_row, Index first_col) {
    const int first_in_tile = threadIdx.x - lane_id();
    const Index first_row = own_row - lane_id();
    const Index col = first_col + lane_id();
    const int rows = col < a.cols ? min(a.rows - first_row, Index{warp_size}) : 0;
    Index at = first_row * a.pitch + col;
#pragma unroll Unroll
    for (int r = 0; r < warp_size; ++r, at += a.pitch)
      values[first_in_tile + r][lane_id()] = r < rows ? __ldg(a.data + at) : 0;
  }

  // Here the lanes of a warp read down a column of the tile, and all read the same element of x.
  __device__ T own_row_times(const T* x) const {
    T sum = 0;
#pragma unroll Unroll
    for (int c = 0; c < tile_cols; ++c) sum += values[threadIdx.x][c] * x[c];
    return sum;
  }
};

template <class T, int Rows, int Padding, int Unroll>
__global__ void __launch_bounds__(Rows) tiled_slices(SystemView<T> system, Slices<T> slices) {
  __shared__ Tile<T, Rows, Padding, Unroll> tile;
  __shared__ T x[tile_cols];
  const Range cols = slices.own_cols(system.a.cols);
  T sum = 0;
  for (Index col = cols.begin; col < cols.end; col += tile_cols) {
    const T own_x = system.x[col + lane_id()];
    tile.load(system.a, slices.own_row(), col);
    if (threadIdx.x < tile_cols) x[threadIdx.x] = own_x;
    __syncthreads();  // the tile is whole
    sum += tile.own_row_times(x);
    __syncthreads();  // nobody still reads it
  }
  slices.store_own(system.a.rows, sum);
}

template <int Rows, int Padding, int Unroll> struct Tiled {
  template <class T> static void launch(const SystemView<T>& system, Slices<T> slices, cudaStream_t stream) {
    const auto kernel = tiled_slices<T, Rows, Padding, Unroll>;
    kernel<<<slices.blocks(system.a.rows, Rows), Rows, 0, stream>>>(system, slices);
  }
};

// What rung 6 arrives at, and rungs 7 and 8 keep.
using UnrolledTiles = Tiled<block_rows, 1, 8>;

// Rung 9's defaults, which rung 10 keeps.
inline constexpr int tuned_rows = 32;
inline constexpr int tuned_unroll = 32;
inline constexpr int tuned_blocks_per_sm = 32;

// The width of slice that gives each multiprocessor about so many blocks of `rows` threads.
inline Index slice_width_for(const Spec& spec, int rows, int blocks_per_sm) {
  const Index blocks = Index{blocks_per_sm} * current_gpu().multiprocessors;
  const Index slices = ceil_div(blocks, ceil_div(spec.n, rows));
  return round_up(ceil_div(spec.k, slices), tile_cols);
}

}  // namespace dwarfbench::pnorm
