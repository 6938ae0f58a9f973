// A strip of the grid that one warp walks down, with its rows in registers.
#pragma once

#include "dwarfs/grid/hotspot/device.cuh"

namespace dwarfbench::hotspot {
namespace {

// Writes the mirror image of the chip into a ring of the margin, one cell wide for each step. A strip can
// then run off the edge, and needs no test. The ring is taken as whole rows above and below, and short rows
// on the two sides.
template <class T> __global__ void mirror_ring(Pass<T> pass) {
  const Index rows = pass.from.rows, cols = pass.from.cols, ring = 2 * pass.steps;
  const auto outside = [&](Index i, Index extent) {
    return i < pass.steps ? -1 - i : extent + i - pass.steps;
  };
  const Index i = global_thread() % ring;
  const Index along = global_thread() / ring;
  if (along >= rows + cols + ring) return;
  const Index row = along < rows ? along : outside(i, rows);
  const Index col = along < rows ? outside(i, cols) : along - rows - pass.steps;
  for (const DenseView<const T> grid : {pass.from, pass.power}) {
    const_cast<T&>(grid(row, col)) = grid(mirrored(row, rows), mirrored(col, cols));
  }
}

template <class T> void mirror_edges(const Pass<T>& pass, cudaStream_t stream) {
  const Index ring = 2 * pass.steps;
  mirror_ring<<<blocks_for(ring * (pass.from.rows + pass.from.cols + ring), 256), 256, 0, stream>>>(pass);
}

// A lane holds four neighbouring cells of a row. The outer lanes hold the halo for `Steps` steps, and store
// nothing. A block is one warp, which lets the compiler see that all lanes take the same branches.
template <class T, int Steps> class Strip {
  static constexpr int cells = 4;
  static constexpr int halo_lanes = (Steps + cells - 1) / cells;

 public:
  static constexpr int inner_cols = (warp_size - 2 * halo_lanes) * cells;

  using Row = Packet<T, cells>;
  struct Input {
    Row temperature;
    Row power;
  };

  static unsigned count(const Pass<T>& pass, int height) {
    return tiles_for(pass.rows.size(), pass.to.cols, height, inner_cols);
  }

  __device__ Strip(const Pass<T>& pass, int height) : pass_(pass) {
    const Corner corner = tile_corner(pass.to.cols, height, inner_cols);
    const Index top = pass.rows.begin + corner.row;
    const Index col = corner.col + (lane_id() - halo_lanes) * cells;
    rows_ = static_cast<int>(min(Index{height}, pass.rows.end - top));
    stores_ = lane_id() >= halo_lanes && lane_id() < warp_size - halo_lanes && col < pass.to.cols;

    // Lanes far past the edge read the margin's last cells, which reach no result.
    const Index column = min(col, (pass.to.cols + gpu_margin) / cells * cells - cells);
    temperature_ = &pass.from(top - Steps, column);
    power_ = &pass.power(top - Steps, column);
    output_ = &pass.to(top, column);
  }

  __device__ int rows() const { return rows_; }

  // Starts `Steps` rows above the strip, and may go on for `gpu_margin` rows below it.
  __device__ Input load_next() {
    const Input input{Row::load(temperature_), Row::load(power_)};
    temperature_ += pass_.from.pitch;
    power_ += pass_.power.pitch;
    return input;
  }

  __device__ Row source(Row power) const {
    for (int e = 0; e < cells; ++e) power[e] = pass_.rule.source(power[e]);
    return power;
  }

  // North and south are in this lane's own registers. Only the two ends come from other lanes.
  __device__ Row step(const Row& north, const Row& here, const Row& south, const Row& source) const {
    const T west = __shfl_up_sync(all_lanes, here[cells - 1], 1);
    const T east = __shfl_down_sync(all_lanes, here[0], 1);
    Row next;
#pragma unroll
    for (int e = 0; e < cells; ++e) {
      next[e] = pass_.rule.next(here[e], north[e], south[e], e > 0 ? here[e - 1] : west,
                                e + 1 < cells ? here[e + 1] : east, source[e]);
    }
    return next;
  }

  // Does nothing for a row that is not one of the strip's own. The last packet of a row may reach into the
  // margin.
  __device__ void store(int row, const Row& values) const {
    if (stores_ && row >= 0 && row < rows_) values.store_global(output_ + row * pass_.to.pitch);
  }

 private:
  const Pass<T>& pass_;
  const T* temperature_;
  const T* power_;
  T* output_;
  int rows_;
  bool stores_;
};

}  // namespace
}  // namespace dwarfbench::hotspot
