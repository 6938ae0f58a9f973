// The step as every variant computes it, and the kernels of `omp` and cuda-5-deep for others to call.
#pragma once

#include <bit>

#include "dwarfs/grid/hotspot/hotspot.hpp"

namespace dwarfbench::hotspot {

// The step with its terms collected, so that a cell costs two additions and three multiply-adds.
template <class T> struct Rule {
  T centre, horizontal, vertical, gain, from_ambient;

  explicit Rule(const Coefficients& c)
      : centre(static_cast<T>(1 - c.outflow())),
        horizontal(static_cast<T>(c.horizontal)),
        vertical(static_cast<T>(c.vertical)),
        gain(static_cast<T>(c.gain)),
        from_ambient(static_cast<T>(c.cooling * ambient)) {}

  // What a cell gains in every step, whatever its temperature.
  DWARFBENCH_HOST_DEVICE T source(T power) const { return gain * power + from_ambient; }

  // The large term comes last, so that only one rounding is of the temperature's size.
  DWARFBENCH_HOST_DEVICE T next(T here, T north, T south, T west, T east, T source) const {
    return centre * here + (vertical * (north + south) + (horizontal * (west + east) + source));
  }
};

// A neighbour outside the chip is the cell itself. That is what mirroring the chip at its edges gives, and a
// mirrored chip stays mirrored at every step. So a kernel that loads through this function needs no other
// code for edges.
DWARFBENCH_HOST_DEVICE inline Index mirrored(Index i, Index extent) {
  while (i < 0 || i >= extent) i = i < 0 ? -1 - i : 2 * extent - 1 - i;
  return i;
}

// Some steps in one pass over memory, written to `rows` of `to`. The three views have one shape. On each side
// they must reach the chip's edge, or have a halo of `steps` rows beyond `rows`.
template <class T> struct Pass {
  Rule<T> rule;
  DenseView<const T> from;
  DenseView<const T> power;
  DenseView<T> to;
  Range rows;
  int steps;
};

// A whole run, as passes of at most `depth` steps that go back and forth between two grids and end in
// `result`.
template <class T, class Advance>
void run_in_passes(const Chip& chip, int depth, DenseView<const T> from, DenseView<const T> power,
                   DenseView<T> result, DenseView<T> spare, Advance advance) {
  // The steps that are left over go by powers of two, so that a kernel needs few depths.
  const auto steps_of_pass = [depth](Index left) {
    return left >= depth ? depth : static_cast<int>(std::bit_floor(static_cast<unsigned>(left)));
  };
  Index passes = chip.steps / depth + std::popcount(static_cast<unsigned>(chip.steps % depth));
  for (Index left = chip.steps; left > 0; left -= steps_of_pass(left)) {
    const DenseView<T> to = passes-- % 2 == 1 ? result : spare;
    advance(Pass<T>{Rule<T>(chip.coefficients), from, power, to, {0, to.rows}, steps_of_pass(left)});
    from = to.read_only();
  }
}

inline constexpr int default_tile_cols = 1024;
template <class T> void advance_on_cpu(const Pass<T>& pass, int tile_cols = default_tile_cols);

// pass.steps must be gpu_depth<T>, or a smaller power of two. The views must be of whole grids that have
// `gpu_margin` spare cells on every side, as DeviceDense makes them. The call overwrites those margins.
inline constexpr int gpu_margin = 32;
template <class T> inline constexpr int gpu_depth = sizeof(T) == 4 ? 12 : 4;
template <class T> void advance_on_gpu(const Pass<T>& pass, cudaStream_t stream);

}  // namespace dwarfbench::hotspot
