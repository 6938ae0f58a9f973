// A block's share of a pass: a tile of neighbouring lines, and the way into and out of it.
#pragma once

#include <functional>
#include <memory>

#include "dwarfs/spectral/fft/block_fft.cuh"
#include "dwarfs/spectral/fft/tables.hpp"
#include "dwarfs/spectral/fft/transform.hpp"

namespace dwarfbench::fft {

// A kernel's view of a pass. Its block has blockDim.x lines, and blockDim.y threads for each.
template <class T> struct Tile {
  Pass pass;
  T sign;                    // for Complex::flipped
  double half_turn;          // 2 / (radix * rest)
  bool evict_input = false;  // before other data in L2; only passes of powers of two heed these
  bool evict_output = false;
  int pitch = 0;  // between lines in shared memory
  const Complex<T>* from = nullptr;
  Complex<T>* to = nullptr;

  // Neighbouring threads must touch neighbouring addresses. Where a line is contiguous they sit along it, and
  // otherwise across the lines.
  __device__ static Seat seat(bool contiguous, unsigned threads_per_line) {
    if (!contiguous) return {static_cast<int>(threadIdx.x), static_cast<int>(threadIdx.y)};
    return Seat::along(threadIdx.y * blockDim.x + threadIdx.x, threads_per_line);
  }
  __device__ Seat reading_seat(int threads_per_line) const {
    return seat(pass.columns() == 1, threads_per_line);
  }
  __device__ Seat writing_seat(int threads_per_line) const {
    return seat(pass.stride == 1, threads_per_line);
  }

  // A seat beyond the last line must still reach the barriers. It repeats that line, and must not store.
  __device__ static Index number(Seat seat) { return Index{blockIdx.x} * blockDim.x + seat.line; }
  __device__ bool has_line(Seat seat) const { return number(seat) < pass.lines(); }
  __device__ Pass::Line line(Seat seat) const {
    return pass.line(has_line(seat) ? number(seat) : pass.lines() - 1);
  }

  __device__ Complex<T> twiddle(Pass::Line line, Index k) const {
    return computed_root(static_cast<T>(half_turn * static_cast<double>(line.p * k)));
  }

  __device__ Complex<T> load(Pass::Line line, Index j) const {
    return from[line.from + j * pass.columns()].flipped(sign);
  }
  __device__ void store(Pass::Line line, Index k, Complex<T> value) const {
    to[line.to + k * pass.stride] = value.flipped(sign);
  }
  __device__ void twiddle_and_store(Pass::Line line, Index k, Complex<T> value) const {
    store(line, k, pass.is_last() ? value : value * twiddle(line, k));
  }
};

template <class T> Tile<T> tile_of(const Pass& pass, bool inverse) {
  return {pass, T(inverse ? -1 : 1), 2 / static_cast<double>(pass.radix * pass.rest)};
}

// A planned pass, which owns its tables.
template <class T>
using Step = std::function<void(const Complex<T>* from, Complex<T>* to, cudaStream_t stream)>;

template <class T> using Table = std::shared_ptr<DeviceBuffer<Complex<T>>>;

template <class Values> auto upload_table(const Values& values) {
  return std::make_shared<DeviceBuffer<std::remove_cvref_t<decltype(values[0])>>>(values);
}

// The points of a block take at most half of an SM's registers.
inline constexpr int most_tile_bytes = 128 * 1024;

template <class T> constexpr int most_threads(int points) {
  return std::min<int>(1024, most_tile_bytes / (points * sizeof(Complex<T>)));
}

// What a kernel needs for each line of its tile.
struct LineNeeds {
  int threads;
  int slots;  // of shared memory
};

// Enough lines to fill a block, and for a strided pass to use whole cache lines, as far as two blocks still
// fit on an SM.
template <class T> int lines_per_tile(const Pass& pass, LineNeeds needs) {
  const Index room = std::min<Index>(72 * 1024, current_gpu().shared_bytes_per_block * 7 / 8);
  const int wanted = std::max<int>(128 / needs.threads, pass.columns() == 1 ? 1 : 128 / sizeof(Complex<T>));
  int lines = 1;
  while (lines < wanted && Index{2} * lines * needs.slots * Index{sizeof(Complex<T>)} <= room) lines *= 2;
  return lines;
}

// Threads that sit across the lines must find different banks, so the lines start evenly spread over them.
template <class T> __host__ __device__ constexpr int staggered_pitch(int slots, int lines) {
  const int stagger = std::max<int>(1, 128 / sizeof(Complex<T>) / lines);
  return (slots + stagger - 1) / (2 * stagger) * (2 * stagger) + stagger;
}

// The step that launches kernel(tile, tables...). AnyTile is Tile, or derives from it.
template <class T, template <class> class AnyTile, class Kernel, class... Tables>
Step<T> tiled_step(Kernel kernel, AnyTile<T> tile, LineNeeds needs, int lines, Tables... tables) {
  tile.pitch = tile.pass.columns() == 1 ? needs.slots : staggered_pitch<T>(needs.slots, lines);
  const std::size_t bytes = lines * tile.pitch * sizeof(Complex<T>);
  allow_shared_memory(kernel, current_gpu().shared_bytes_per_block);  // other steps may use the same kernel
  const unsigned blocks = blocks_for(tile.pass.lines(), lines);
  return [=](const Complex<T>* from, Complex<T>* to, cudaStream_t stream) mutable {
    tile.from = from;
    tile.to = to;
    kernel<<<blocks, dim3(lines, needs.threads), bytes, stream>>>(tile, tables->data()...);
  };
}

// From the rungs that introduce them.
template <class T> Step<T> power_of_two_step(const Tile<T>& tile);
template <class T> Step<T> any_step(const Tile<T>& tile);

template <class T> RadixLimits gpu_radix_limits() {
  Index row = most_tile_bytes / sizeof(Complex<T>);
  while (PaddedLayout<16>::slot(row) * Index{sizeof(Complex<T>)} > current_gpu().shared_bytes_per_block)
    row /= 2;
  return {.row = row, .other_row = std::min<Index>(2048, row / 2), .column = 1024};
}

// The whole transform, from a step for each of its passes.
template <class T>
GpuTransform<T> chain_steps(const std::vector<Pass>& passes, const std::vector<Step<T>>& steps) {
  const auto scratch = std::make_shared<DeviceBuffer<Complex<T>>>(scratch_elements(passes));
  return [=](const T* in, T* out, cudaStream_t stream) {
    for_each_pass(passes, as_complex(in), as_complex(out), scratch->data(),
                  [&](std::size_t i, auto* from, auto* to) { steps[i](from, to, stream); });
  };
}

// Likewise, with make_step(tile) for each pass.
template <class T, class MakeStep>
GpuTransform<T> chain_steps(const Dimensions& shape, MakeStep make_step,
                            RadixLimits limits = gpu_radix_limits<T>()) {
  const std::vector<Pass> passes = plan_passes(shape, limits);
  std::vector<Step<T>> steps;
  for (const Pass& pass : passes) steps.push_back(make_step(tile_of<T>(pass, shape.inverse)));
  return chain_steps<T>(passes, steps);
}

// A rung that runs a planned transform.
template <class T> class Planned : public OnDevice<T> {
 public:
  Planned(const Dimensions& shape, GpuTransform<T> transform)
      : OnDevice<T>(shape), transform_(std::move(transform)) {}

  void run(cudaStream_t stream) override { transform_(this->x.data(), this->y.data(), stream); }

 private:
  GpuTransform<T> transform_;
};

}  // namespace dwarfbench::fft
