// A patch of the image that one warp steps in its registers.
#pragma once

#include "common/gpu/approximations.cuh"
#include "dwarfs/grid/srad/fused.cuh"

namespace dwarfbench::srad {
namespace {

// A lane holds a packet of each row. The first lane and the last hold the ghost zone, and store nothing.
// A block is a stack of patches, a warp each.
template <class T> class Patch {
  using Row = Packet<T>;
  static constexpr int height = 10;
  static constexpr int warps = 4;
  static constexpr int inner_cols = (warp_size - 2) * Row::size;

 public:
  static constexpr int threads = warps * warp_size;

  // Blocks on a multiprocessor. Left to itself, the compiler takes so many registers that only two fit.
  static constexpr int resident = sizeof(T) == 4 ? 5 : 4;

  static unsigned blocks(DenseView<T> image) {
    return tiles_for(image.rows, image.cols, warps * height, inner_cols);
  }

  // Stacks are numbered row by row. A side has under 2^30 pixels.
  __device__ Patch(const FusedStep<T>& step, unsigned stack)
      : step_(step), rows_(static_cast<int>(step.to.rows)), cols_(static_cast<int>(step.to.cols)) {
    const unsigned across = (cols_ + inner_cols - 1) / inner_cols;
    top_ = (stack / across * warps + threadIdx.x / warp_size) * height;
    col_ = static_cast<int>(stack % across) * inner_cols + (lane_id() - 1) * Row::size;
  }

  // Returns the sum of the squares of what this lane stored.
  __device__ T advance() const {
    Row u[height + 3];  // from the row above the patch
    load(u);
    const Diffusivity<T> diffusivity = step_.diffusivity();
    const bool stores = lane_id() > 0 && lane_id() < warp_size - 1 && col_ < cols_;
    const int stored_rows = stores ? rows_ - top_ : 0;
    T* output = &step_.to(top_, col_);

    Row squares{};
    Line here = line_of(u[0], u[1], u[2], diffusivity);
#pragma unroll
    for (int row = 0; row < height; ++row, output += step_.to.pitch) {
      const Line south = line_of(u[row + 1], u[row + 2], u[row + 3], diffusivity);
      Row next;
      for (int e = 0; e < Row::size; ++e) {
        next[e] = u[row + 1][e] + step_.rate * (here.inflow[e] + south.upward[e]);
        if (row < stored_rows) squares[e] += next[e] * next[e];
      }
      if (row < stored_rows) next.store_global(output);  // a row's last packet may reach into its padding
      here = south;
    }
    T sum = 0;
    for (int e = 0; e < Row::size; ++e) sum += col_ + e < cols_ ? squares[e] : 0;
    return sum;
  }

 private:
  // What crosses an edge is the difference times the coefficient of the pixel below it, or to its right. One
  // pixel's gain is the other's loss, so each is computed once.
  struct Line {
    Row inflow;  // over all but the lower edge
    Row upward;  // what the row above gains from this one
  };

  // All the loads are in flight at once. Beyond the image they take its nearest packet, and repeat its edge.
  __device__ void load(Row (&u)[height + 3]) const {
    const int first = clamped(col_, cols_) / Row::size * Row::size;
#pragma unroll
    for (int row = 0; row < height + 3; ++row)
      u[row] = Row::load(&step_.from(clamped(top_ - 1 + row, rows_), first));
    if (col_ >= 0 && col_ + Row::size <= cols_) return;

    const int edge = col_ < 0 ? 0 : cols_ - 1 - first;
#pragma unroll
    for (int row = 0; row < height + 3; ++row) {
      for (int e = 1; e < Row::size; ++e) u[row][e] = e > edge ? u[row][e - 1] : u[row][e];
      if (col_ >= cols_) u[row][0] = u[row][Row::size - 1];  // no other pixel of that lane reaches a result
    }
  }

  // Only the two ends of a packet come from other lanes.
  __device__ static Line line_of(const Row& north, const Row& here, const Row& south,
                                 const Diffusivity<T>& diffusivity) {
    const T beyond = __shfl_down_sync(all_lanes, here[0], 1);
    T over_west = here[0] - __shfl_up_sync(all_lanes, here[Row::size - 1], 1);
    Line line;
    T leftward[Row::size + 1];
#pragma unroll
    for (int e = 0; e < Row::size; ++e) {
      const T over_north = here[e] - north[e];
      const T east = (e + 1 < Row::size ? here[e + 1] : beyond) - here[e];
      const T c = coefficient(diffusivity, here[e], {-over_north, south[e] - here[e], -over_west, east});
      line.upward[e] = c * over_north;
      leftward[e] = c * over_west;
      over_west = east;
    }
    leftward[Row::size] = __shfl_down_sync(all_lanes, leftward[0], 1);
    for (int e = 0; e < Row::size; ++e) line.inflow[e] = leftward[e + 1] - leftward[e] - line.upward[e];
    return line;
  }

  // A division takes eight instructions and a branch. In f32 the special function unit needs one.
  __device__ static T coefficient(const Diffusivity<T>& diffusivity, T u, const Differences<T>& d) {
    if constexpr (sizeof(T) == 4) {
      const auto [numerator, denominator] = diffusivity.unclamped(u, d);
      return __saturatef(numerator * approximate_reciprocal(denominator));
    } else {
      return diffusivity(u, d);
    }
  }

  const FusedStep<T>& step_;
  int rows_;
  int cols_;
  int top_;
  int col_;
};

}  // namespace
}  // namespace dwarfbench::srad
