// An order of the tiles of C that suits the L2 cache.
#pragma once

#include "common/gpu/launch.cuh"
#include "inputs/data/dense.hpp"

namespace dwarfbench::gemm {

// Tiles that run at the same time share their rows of A and columns of B. In row-major order they make a flat
// strip, which needs all of B. Going down each column of a band of tile rows makes them a square instead.
struct Bands {
  int tile_rows, tile_cols;
  int down, across;  // tiles
  int band;          // rows of tiles

  template <class T>
  Bands(DenseView<T> c, int tile_rows, int tile_cols, int band_rows = 2048)
      : tile_rows(tile_rows),
        tile_cols(tile_cols),
        down(blocks_for(c.rows, tile_rows)),
        across(blocks_for(c.cols, tile_cols)),
        band(std::min(down, band_rows / tile_rows)) {
    tiles_for(c.rows, c.cols, tile_rows, tile_cols);  // throws if an int cannot count them
  }

  __host__ __device__ unsigned tiles() const { return down * across; }

  __device__ Corner corner(int tile) const {
    const int top = tile / (band * across) * band;
    const int within = tile % (band * across);
    const int height = min(band, down - top);
    return {Index{top + within % height} * tile_rows, Index{within / height} * tile_cols};
  }
};

// The same order, but with `upper` only the square tiles on and above the diagonal. A band then starts with a
// triangle.
struct UpperBands {
  Bands all;
  bool upper;

  UpperBands(Bands all, bool upper) : all(all), upper(upper && all.down <= all.across) {}

  __host__ __device__ unsigned tiles() const { return all.tiles() - (upper ? triangle(all.down - 1) : 0); }

  __device__ Corner corner(int tile) const {
    if (!upper) return all.corner(tile);
    int top = 0;
    int height = all.band;
    const auto tiles_in_band = [&] { return height * (all.across - top) - triangle(height - 1); };
    while (tile >= tiles_in_band()) {
      tile -= tiles_in_band();
      top += height;
      height = min(all.band, all.down - top);
    }
    int col = 0;
    while (col < height && tile > col) tile -= ++col;
    return {Index{top + tile % height} * all.tile_rows, Index{top + col + tile / height} * all.tile_cols};
  }

 private:
  __host__ __device__ static int triangle(int side) { return static_cast<int>(Index{side} * (side + 1) / 2); }
};

}  // namespace dwarfbench::gemm
