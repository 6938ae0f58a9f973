// The stages of Rader's convolution (see rader.hpp), in place in shared memory.
#pragma once

#include "dwarfs/spectral/fft/device.cuh"
#include "dwarfs/spectral/fft/rader.hpp"

namespace dwarfbench::fft {

// Calls body(R) with `radix` as a compile-time constant.
template <int... Radix, class Body>
__device__ __forceinline__ void with_radix(std::integer_sequence<int, Radix...> /*radices*/, int radix,
                                           const Body& body) {
  (void)((radix == Radix && (body(std::integral_constant<int, Radix>{}), true)) || ...);
}

// A thread's part in the convolution of one line: it takes butterflies t, t + threads, and so on.
template <class T> struct ConvolvedLine {
  Complex<T>* slots;
  const Complex<T>* factors;
  int t;
  int threads;

  template <int First, int R>
  __device__ void multiply(Complex<T> (&v)[R], const RaderStage& stage, int b) const {
    const auto* from =
        reinterpret_cast<const BuiltinPair<T>*>(factors) + (stage.factors + factor_index(b, R));
#pragma unroll
    for (int k = First; k < R; ++k) {
      const BuiltinPair<T> factor = __ldg(from + k * factor_pitch);
      v[k] = v[k] * Complex<T>{factor.x, factor.y};
    }
  }

  // The way back is the transpose of the way there: the same stages in reverse, each with its twiddles first.
  template <int R> __device__ __forceinline__ void outer_stage(const RaderStage& stage, bool back) const {
    const bool twiddled = R <= largest_twiddled_radix && stage.factors >= 0;
#pragma unroll 1
    for (int b = t; b < stage.butterflies; b += threads) {
      const int q = b - stage.group(b) * stage.stride;
      Complex<T>* at = slots + stage.first_slot(b);
      Complex<T> v[R];
#pragma unroll
      for (int j = 0; j < R; ++j) v[j] = at[j * stage.stride];
      if (twiddled && back) multiply<1>(v, stage, q);
      small_dft<T>(v);
      if (twiddled && !back) multiply<1>(v, stage, q);
#pragma unroll
      for (int k = 0; k < R; ++k) at[k * stage.stride] = v[k];
    }
  }

  // The last stage there, the filter, and the first stage back, without leaving the registers.
  template <int R> __device__ __forceinline__ void last_stage(const RaderStage& stage) const {
#pragma unroll 1
    for (int b = t; b < stage.butterflies; b += threads) {
      Complex<T> v[R];
#pragma unroll
      for (int j = 0; j < R; ++j) v[j] = slots[b * R + j];
      small_dft<T>(v);
      Complex<T> x0{};
      if (b ==
          0) {  // frequency 0 is the sum of all inputs but x[0], and what is added to it reaches all outputs
        x0 = slots[stage.butterflies * R];
        slots[stage.butterflies * R] = x0 + v[0];
      }
      multiply<0>(v, stage, b);
      v[0] = v[0] + x0;
      small_dft<T>(v);
#pragma unroll
      for (int k = 0; k < R; ++k) slots[b * R + k] = v[k];
    }
  }

  // The whole block must call this. It begins and ends with a barrier.
  __device__ __forceinline__ void convolve(const RaderStage* stages, int count) const {
    __syncthreads();
    for (int step = 1 - count; step < count; ++step) {
      const RaderStage stage = stages[count - 1 - abs(step)];
      if (step == 0) {
        with_radix(LastRadices{}, stage.radix, [&](auto r) { last_stage<decltype(r)::value>(stage); });
      } else {
        with_radix(OuterRadices{}, stage.radix, [&](auto r) {
          if constexpr (decltype(r)::value <= largest_rader_radix<T>)
            outer_stage<decltype(r)::value>(stage, step > 0);
        });
      }
      __syncthreads();
    }
  }
};

}  // namespace dwarfbench::fft
