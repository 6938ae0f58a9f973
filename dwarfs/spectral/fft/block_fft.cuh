// A transform whose points stay in registers, and meet in shared memory only between stages.
#pragma once

#include "dwarfs/spectral/fft/device.cuh"

namespace dwarfbench::fft {

// Multiplies v[k] by w^k. It asks power(k) for w^k only where k is a power of two, and the rest are products
// of those: fewer loads than a full table, and less rounding error than multiplying by w again and again.
template <class T, int E, class Power>
__device__ void multiply_by_powers(Complex<T> (&v)[E], const Power& power) {
  Complex<T> w[E];
#pragma unroll
  for (int k = 1; k < E; ++k) {
    const int lowest_bit = k & -k;
    w[k] = k == lowest_bit ? power(k) : w[k - lowest_bit] * w[lowest_bit];
    v[k] = v[k] * w[k];
  }
}

// The twiddles between the two passes of a Rows x Cols matrix, where v[i] is in row t + i Rows / E of column
// `col`. `roots` is from nested_roots(), up to E * Cols.
template <int Rows, int Cols, class T, int E>
__device__ void twiddle_column(Complex<T> (&v)[E], int t, int col, const Complex<T>* roots) {
  Complex<T> w[E] = {computed_root(T(2) / (Rows * Cols) * static_cast<T>(t * col))};
#pragma unroll
  for (int i = 0; i < E; ++i) {
    const int lowest_bit = i & -i;
    if (i > 0) w[i] = w[i - lowest_bit] * roots[E * Cols / lowest_bit + col];
    v[i] = v[i] * w[i];
  }
}

// A thread's place: it is number t of those that work on one of the block's lines.
struct Seat {
  int line;
  int t;

  // Neighbouring threads sit on one line, or on neighbouring lines.
  __device__ static Seat along(unsigned thread, unsigned threads_per_line) {
    return {static_cast<int>(thread / threads_per_line), static_cast<int>(thread % threads_per_line)};
  }
  __device__ static Seat across(unsigned thread, unsigned lines) {
    return {static_cast<int>(thread % lines), static_cast<int>(thread / lines)};
  }
};

// N / E threads transform N points. Thread t holds the points t + i N / E in v[i], before and after.
// Layout::slot(i) is where point i lies in the line's shared memory. It must add up over indices that have no
// bit in common, which makes every address a thread's base plus a constant.
template <class T, int N, int E, class Layout> struct BlockFft {
  static constexpr int threads = N / E;

  Complex<T>* shared;
  int pitch;                // from one line to the next
  const Complex<T>* roots;  // from nested_roots()

  // A thread may change seats at the first exchange, at no cost. The whole block must call this.
  template <int Stride = 1> __device__ void run(Complex<T> (&v)[E], Seat before, Seat after) const {
    constexpr int n = N / Stride;  // the points that remain, as in Pass
    if constexpr (n > E) {
      const int p = static_cast<unsigned>(before.t) / Stride;
      const int q = static_cast<unsigned>(before.t) % Stride;
      small_dft<T>(v);
      multiply_by_powers(v, [&](int k) { return roots[n / k + p]; });

      if (Stride > 1) __syncthreads();  // all have read the last exchange
      Complex<T>* to = shared + before.line * pitch + Layout::slot(p * E * Stride + q);
#pragma unroll
      for (int k = 0; k < E; ++k) to[Layout::slot(k * Stride)] = v[k];
      __syncthreads();
      const Complex<T>* from = shared + after.line * pitch + Layout::slot(after.t);
#pragma unroll
      for (int i = 0; i < E; ++i) v[i] = from[Layout::slot(i * threads)];
      run<Stride * E>(v, after, after);
    } else {  // the last stage: E / n butterflies of radix n, which leave each point where it belongs
#pragma unroll
      for (int b = 0; b < E / n; ++b) {
        Complex<T> butterfly[n];
#pragma unroll
        for (int j = 0; j < n; ++j) butterfly[j] = v[b + j * (E / n)];
        small_dft<T>(butterfly);
#pragma unroll
        for (int k = 0; k < n; ++k) v[b + k * (E / n)] = butterfly[k];
      }
    }
  }
};

// One idle slot after every E points.
template <int E> struct PaddedLayout {
  __host__ __device__ static constexpr unsigned slot(unsigned i) { return i + i / E; }
};

}  // namespace dwarfbench::fft
