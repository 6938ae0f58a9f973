// A block whose warps each take some of a pass's steps. cuda_6_relay.cu explains the method.
#pragma once

#include <algorithm>

#include "dwarfs/grid/hotspot/belt.cuh"
#include "dwarfs/grid/hotspot/strip.cuh"

namespace dwarfbench::hotspot {
namespace {

inline constexpr int relay_depth = 4 * leg;

// A stage of the assembly line, which takes one step. It is given a row, and returns the one above, advanced.
template <class T> struct FivePoints {
  using Row = WideRow<T>;
  Row north;
  Row here;

  // Rule::next has as many operations, but adds two stored cells, which often share a bank of the register
  // file and so cost a cycle. Here each cell meets only the running sum, which can lie in the other bank.
  __device__ Row advance(const Rule<T>& rule, const Row& south, const Row& source) {
    const T east = __shfl_down_sync(all_lanes, here[0], 1);
    const T west = __shfl_up_sync(all_lanes, here[Row::size - 1], 1);
    Row next;
#pragma unroll
    for (int e = 0; e < Row::size; ++e) {
      T sum = fma(rule.vertical, north[e], source[e]);
      sum = fma(rule.horizontal, e > 0 ? here[e - 1] : west, sum);
      sum = fma(rule.horizontal, e + 1 < Row::size ? here[e + 1] : east, sum);
      sum = fma(rule.vertical, south[e], sum);
      next[e] = fma(rule.centre, here[e], sum);
    }
    north = here;
    here = south;
    return next;
  }
};

// Each warp runs the assembly line of cuda_5_deep.cu, `leg` stages long, on the rows of the belt.
template <class T, class Stage, int Warps, bool Powered>
__global__ void __launch_bounds__(Warps* warp_size)
    relay_strips(const __grid_constant__ Pass<T> pass, int height) {
  using Row = WideRow<T>;
  Belt<T, Warps, Powered> belt(pass, height);
  Stage stage[leg] = {};
  Row source[leg] = {};
  for (int tick = 0; tick < belt.ticks(); ++tick) {
    belt.start_tick(tick);
    belt.store_finished();
#pragma unroll  // after `leg` rows every source is back in its first register, so no move remains
    for (int i = 0; i < leg; ++i) {
      Row row = belt.temperature(i);
#pragma unroll
      for (int s = 0; s < leg; ++s) row = stage[s].advance(pass.rule, row, source[s]);
      belt.temperature(i) = row;

      if constexpr (Powered) {
#pragma unroll
        for (int s = leg - 1; s > 0; --s) source[s] = source[s - 1];
        source[0] = belt.power(i);
        for (T& cell : source[0].element) cell = pass.rule.source(cell);
      }
    }
  }
}

// Taller strips waste less on their extra rows, but may leave much of the card idle. A pass lasts as long as
// a strip, times the waves of blocks that it needs.
inline int quickest_height(Index rows, Index across, Index resident, int extra_rows) {
  const auto height = [&](Index waves) {
    return ceil_div(rows, std::max<Index>(1, waves * resident / across));
  };
  const auto time = [&](Index h) {
    return ceil_div(ceil_div(rows, h) * across, resident) * (h + extra_rows);
  };
  return static_cast<int>(std::ranges::min({height(1), height(2), height(3), height(4)}, {}, time));
}

// pass.steps must be a power of two, up to relay_depth. The views are as advance_on_gpu needs them. A
// short pass gets fewer warps, and one that a single warp can hold goes to that function.
template <class Stage, bool Powered = true, int Warps = relay_depth / leg, class T>
void advance_by_relay(const Pass<T>& pass, cudaStream_t stream) {
  using Rows = Belt<T, Warps, Powered>;
  if (pass.steps < Rows::steps) {
    if constexpr (Rows::steps / 2 > gpu_depth<T>) {
      return advance_by_relay<Stage, Powered, Warps / 2>(pass, stream);
    }
    return advance_on_gpu(pass, stream);
  }
  constexpr int threads = Warps * warp_size;
  const auto kernel = relay_strips<T, Stage, Warps, Powered>;
  static const Index resident = [&] {
    allow_shared_memory(kernel, Rows::shared_bytes);
    return resident_blocks(kernel, threads, Rows::shared_bytes);
  }();
  const int height =
      quickest_height(pass.rows.size(), ceil_div(pass.to.cols, Rows::inner_cols), resident, Rows::extra_rows);
  const unsigned strips = tiles_for(pass.rows.size(), pass.to.cols, height, Rows::inner_cols);
  mirror_edges(pass, stream);
  kernel<<<strips, threads, Rows::shared_bytes, stream>>>(pass, height);
}

}  // namespace
}  // namespace dwarfbench::hotspot
