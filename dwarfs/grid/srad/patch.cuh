// A patch of the image that one warp steps in its registers.
#pragma once

#include "common/gpu/approximations.cuh"
#include "dwarfs/grid/srad/fused.cuh"

namespace dwarfbench::srad {
namespace {

// A lane holds a packet of each row. The first lane and the last hold the ghost zone, and store nothing.
// A block is a stack of patches, a warp each.
template <class T, int Height = sizeof(T) == 4 ? 12 : 8, int Warps = 4> class Patch {
  using Row = Packet<T>;
  static constexpr int inner_cols = (warp_size - 2) * Row::size;

 public:
  static constexpr int threads = Warps * warp_size;

  static unsigned blocks(DenseView<T> image) {
    return tiles_for(image.rows, image.cols, Warps * Height, inner_cols);
  }

  // Stacks are numbered row by row. A side has under 2^30 pixels.
  __device__ Patch(const FusedStep<T>& step, unsigned stack)
      : step_(step), rows_(static_cast<int>(step.to.rows)), cols_(static_cast<int>(step.to.cols)) {
    const unsigned across = (cols_ + inner_cols - 1) / inner_cols;
    top_ = (stack / across * Warps + threadIdx.x / warp_size) * Height;
    col_ = static_cast<int>(stack % across) * inner_cols + (lane_id() - 1) * Row::size;
  }

  // Returns the sum of the squares of what this lane stored.
  __device__ T advance() const {
    Row u[Height + 3];  // from the row above the patch
    load(u);
    const Diffusivity<T> diffusivity = step_.diffusivity();
    const bool stores = lane_id() > 0 && lane_id() < warp_size - 1 && col_ < cols_;
    const int stored_rows = stores ? rows_ - top_ : 0;
    T* output = &step_.to(top_, col_);

    Row squares{};
    Line here = line_of(u[0], u[1], u[2], diffusivity);
#pragma unroll
    for (int row = 0; row < Height; ++row, output += step_.to.pitch) {
      const Line south = line_of(u[row + 1], u[row + 2], u[row + 3], diffusivity);
      const Row next = diffuse(u[row + 1], here, south.c);
      if (row < stored_rows) {
        next.store_global(output);  // the last packet of a row may reach into its padding
        for (int e = 0; e < Row::size; ++e) squares[e] += next[e] * next[e];
      }
      here = south;
    }
    T sum = 0;
    for (int e = 0; e < Row::size; ++e) sum += col_ + e < cols_ ? squares[e] : 0;
    return sum;
  }

 private:
  struct Line {
    Differences<T> d[Row::size];
    Row c;
  };

  // All the loads are in flight at once. Beyond the image, they repeat its edge.
  __device__ void load(Row (&u)[Height + 3]) const {
    if (col_ >= 0 && col_ + Row::size <= cols_ && top_ > 0 && top_ + Height + 2 <= rows_) {
      const T* input = &step_.from(top_ - 1, col_);
#pragma unroll
      for (int row = 0; row < Height + 3; ++row, input += step_.from.pitch) u[row] = Row::load(input);
    } else {
#pragma unroll
      for (int row = 0; row < Height + 3; ++row) {
        const T* input = &step_.from(clamped(top_ - 1 + row, rows_), 0);
        for (int e = 0; e < Row::size; ++e) u[row][e] = input[clamped(col_ + e, cols_)];
      }
    }
  }

  // Only the two ends of a packet come from other lanes. Each difference serves two pixels, with either sign.
  __device__ static Line line_of(const Row& north, const Row& here, const Row& south,
                                 const Diffusivity<T>& diffusivity) {
    const T beyond = __shfl_down_sync(all_lanes, here[0], 1);
    Line line;
    T from_west = here[0] - __shfl_up_sync(all_lanes, here[Row::size - 1], 1);
#pragma unroll
    for (int e = 0; e < Row::size; ++e) {
      const T to_east = (e + 1 < Row::size ? here[e + 1] : beyond) - here[e];
      line.d[e] = {-(here[e] - north[e]), south[e] - here[e], -from_west, to_east};
      line.c[e] = coefficient(diffusivity, here[e], line.d[e]);
      from_west = to_east;
    }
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

  __device__ Row diffuse(const Row& u, const Line& line, const Row& c_south) const {
    const T c_beyond = __shfl_down_sync(all_lanes, line.c[0], 1);
    Row next;
#pragma unroll
    for (int e = 0; e < Row::size; ++e) {
      next[e] = diffused(u[e], line.d[e], line.c[e], c_south[e], e + 1 < Row::size ? line.c[e + 1] : c_beyond,
                         step_.rate);
    }
    return next;
  }

  const FusedStep<T>& step_;
  int rows_;
  int cols_;
  int top_;
  int col_;
};

}  // namespace
}  // namespace dwarfbench::srad
