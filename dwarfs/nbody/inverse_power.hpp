// A distance to the power -1 or -3, from its square, in a CPU's vector registers.
//
// A vector root and division take longer than all the rest of an interaction. x86 has a quick estimate of
// 1 / sqrt, which a few terms of a series bring to full precision.
#pragma once

#include <cmath>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "common/cpu/simd.hpp"

namespace dwarfbench::nbody {

// The terms of the series that the estimate needs, or 0 where there is no estimate.
template <class T, int Bytes> inline constexpr int series_terms = 0;

#ifdef __x86_64__
template <> inline constexpr int series_terms<float, 32> = 2;   // from 12 bits
template <> inline constexpr int series_terms<float, 64> = 1;   // from 14
template <> inline constexpr int series_terms<double, 64> = 4;  // from 14

// By reference, since a caller that is not inlined would pass wide vectors by another convention.
[[gnu::target("avx")]] inline void estimate_rsqrt(const Simd<float, VectorUnit<32, 16>>& x,
                                                  Simd<float, VectorUnit<32, 16>>& y) {
  y = _mm256_rsqrt_ps(x);
}
[[gnu::target("avx512f")]] inline void estimate_rsqrt(const Simd<float, VectorUnit<64, 32>>& x,
                                                      Simd<float, VectorUnit<64, 32>>& y) {
  y = _mm512_maskz_rsqrt14_ps(0xffff, x);
}
[[gnu::target("avx512f")]] inline void estimate_rsqrt(const Simd<double, VectorUnit<64, 32>>& x,
                                                      Simd<double, VectorUnit<64, 32>>& y) {
  y = _mm512_maskz_rsqrt14_pd(0xff, x);
}
#endif

// The coefficient of e^k in (1 - e)^(-power / 2).
constexpr double series_coefficient(int power, int k) {
  double coefficient = 1;
  for (int i = 0; i < k; ++i) coefficient *= (power / 2.0 + i) / (i + 1);
  return coefficient;
}

template <int Power, class T, class Unit> Simd<T, Unit> inverse_power(const Simd<T, Unit>& squared) {
  static_assert(Power == 1 || Power == 3);
  constexpr int terms = series_terms<T, Unit::bytes>;
  Simd<T, Unit> y{};
  if constexpr (terms == 0) {
    for (int lane = 0; lane < Unit::template lanes<T>; ++lane) y[lane] = std::sqrt(squared[lane]);
    return 1 / (Power == 1 ? y : y * squared);
  } else {
    estimate_rsqrt(squared, y);
    const Simd<T, Unit> residual = 1 - squared * (y * y);
    Simd<T, Unit> series = residual * static_cast<T>(series_coefficient(Power, terms));
#pragma GCC unroll 4
    for (int k = terms - 1; k > 0; --k)
      series = residual * (series + static_cast<T>(series_coefficient(Power, k)));
    return (Power == 1 ? y : y * y * y) * (series + 1);
  }
}

}  // namespace dwarfbench::nbody
