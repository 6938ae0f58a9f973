// The tiles of two passes that make up a slab: a plane, or a long transform seen as a matrix. They are those
// of rung 5, but both lengths are constants, and so every address is a thread's base plus a constant.
#pragma once

#include "dwarfs/spectral/fft/tile.cuh"

namespace dwarfbench::fft {

// The first pass transforms Second lines of First points, and writes them as rows. The second transforms the
// columns of that matrix in place. Columns of up to Longest points make a tile at least a cache line wide.
template <class T, int First, int Second, int Longest = First> struct SlabTiles {
  static_assert(First >= Second);
  static constexpr int points = 256 / sizeof(Complex<T>);  // of a thread
  static constexpr int tile_points = Longest * 128 / sizeof(Complex<T>);
  static constexpr int threads = tile_points / points;
  static constexpr int tiles = First * Second / tile_points;  // of a pass

  using Layout = PaddedLayout<points>;
  template <int N> static constexpr int pitch = staggered_pitch<T>(Layout::slot(N), tile_points / N);
  static constexpr int shared_bytes =
      sizeof(Complex<T>) * std::max(tile_points / First * pitch<First>, tile_points / Second * pitch<Second>);

  const Complex<T>* roots;  // from nested_roots(), up to points * Second
  T sign;                   // for Complex::flipped
  bool is_plane;            // the first pass then reads rows, and needs no twiddles

  // Tiles are counted through all the slabs. The whole block must call these.

  __device__ void first_pass(unsigned tile, const Complex<T>* in, Complex<T>* out) const {
    constexpr int lines = tile_points / First;
    constexpr int line_threads = First / points;
    const Seat along = Seat::along(threadIdx.x, line_threads);
    const Seat across = Seat::across(threadIdx.x, lines);
    const int first_line = tile % tiles * lines;
    const Index row = slab_start(tile) + (first_line + along.line) * First + along.t;
    Complex<T> v[points];
    if (is_plane) {
      load<line_threads>(v, in + row);
    } else {
      load<line_threads * Second>(v, in + slab_start(tile) + across.t * Second + first_line + across.line);
    }
#pragma unroll
    for (int i = 0; i < points; ++i) v[i] = v[i].flipped(sign);
    transform<First>(v, is_plane ? along : across, along);
    if (!is_plane) twiddle_column<First, Second>(v, along.t, first_line + along.line, roots);
#pragma unroll
    for (int i = 0; i < points; ++i) out[row + i * line_threads] = v[i];  // the second pass flips it back
  }

  __device__ void second_pass(unsigned tile, Complex<T>* out) const {
    constexpr int lines = tile_points / Second;
    constexpr int step = Second / points * First;
    const Seat across = Seat::across(threadIdx.x, lines);
    Complex<T>* column = out + slab_start(tile) + across.t * First + tile % tiles * lines + across.line;
    Complex<T> v[points];
    load<step>(v, column);
    transform<Second>(v, across, across);
#pragma unroll
    for (int i = 0; i < points; ++i) store_pair(column + i * step, v[i].flipped(sign), true);
  }

 private:
  __device__ static Index slab_start(unsigned tile) { return Index{tile / tiles} * First * Second; }

  // Only what the first pass writes should stay in L2.
  template <int Step> __device__ static void load(Complex<T> (&v)[points], const Complex<T>* from) {
#pragma unroll
    for (int i = 0; i < points; ++i) v[i] = load_pair(from + i * Step, true);
  }

  template <int N> __device__ void transform(Complex<T> (&v)[points], Seat before, Seat after) const {
    BlockFft<T, N, points, Layout>{dynamic_shared<Complex<T>>(), pitch<N>, roots}.run(v, before, after);
  }
};

}  // namespace dwarfbench::fft
