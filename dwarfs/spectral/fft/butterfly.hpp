// Complex arithmetic, and transforms short enough for registers. The CPU and the GPU share them.
//
// All are forward transforms. The inverse is the conjugate of the forward transform of the conjugate.
#pragma once

#include <numbers>
#include <type_traits>
#include <utility>

#include "common/base/index.hpp"

namespace dwarfbench::fft {

// V is float or double, or on the CPU a vector of them.
template <class V> struct alignas(sizeof(V) <= 8 ? 2 * sizeof(V) : sizeof(V)) Complex {
  V re;
  V im;

  DWARFBENCH_HOST_DEVICE Complex operator+(const Complex& b) const { return {re + b.re, im + b.im}; }
  DWARFBENCH_HOST_DEVICE Complex operator-(const Complex& b) const { return {re - b.re, im - b.im}; }
  template <class W> DWARFBENCH_HOST_DEVICE Complex operator*(const Complex<W>& b) const {
    return {re * b.re - im * b.im, re * b.im + im * b.re};
  }
  template <class T> DWARFBENCH_HOST_DEVICE Complex scaled(T by) const { return {re * by, im * by}; }
  DWARFBENCH_HOST_DEVICE Complex times_minus_i() const { return {im, -re}; }
  DWARFBENCH_HOST_DEVICE Complex conjugate() const { return {re, -im}; }

  // Itself for a sign of 1, and its conjugate for -1.
  template <class T> DWARFBENCH_HOST_DEVICE Complex flipped(T sign) const { return {re, im * sign}; }
};

template <class T> Complex<T>* as_complex(T* pairs) { return reinterpret_cast<Complex<T>*>(pairs); }
template <class T> const Complex<T>* as_complex(const T* pairs) {
  return reinterpret_cast<const Complex<T>*>(pairs);
}

// Calls body(0) to body(Count - 1), each with a compile-time constant, so that arrays stay in registers.
template <int Count, int First = 0, class Body>
DWARFBENCH_HOST_DEVICE inline void unrolled(const Body& body) {
  if constexpr (First < Count) {
    body(std::integral_constant<int, First>{});
    unrolled<Count, First + 1>(body);
  }
}

// cos(2 pi k / n) by its series, since std::cos is not constexpr.
constexpr double cosine_series(int k, int n) {
  k = k % n > n / 2 ? n - k % n : k % n;
  const long double angle = 2 * std::numbers::pi_v<long double> * k / n;
  long double sum = 1;
  for (int power = 40; power > 0; power -= 2) sum = 1 - sum * angle * angle / (power * (power - 1));
  return static_cast<double>(sum);
}

template <int K, int N> inline constexpr double cosine = cosine_series(K, N);
template <int K, int N> inline constexpr double sine = cosine_series(4 * K + 3 * N, 4 * N);

// a + w b and a - w b, where w = exp(-2 pi i K / N). With its cosine taken out of w, they are six fused
// multiply-adds.
template <class T, int K, int N, class V>
DWARFBENCH_HOST_DEVICE inline void butterfly(const Complex<V>& a, const Complex<V>& b, Complex<V>& sum,
                                             Complex<V>& difference) {
  Complex<V> turned = b;
  if constexpr (4 * K == N) {
    turned = b.times_minus_i();
  } else if constexpr (K > 0) {
    turned = (b + b.times_minus_i().scaled(T(sine<K, N> / cosine<K, N>))).scaled(T(cosine<K, N>));
  }
  sum = a + turned;
  difference = a - turned;
}

// The transform of R values of precision T, in place and in natural order.
template <class T, int R, class V> DWARFBENCH_HOST_DEVICE inline void small_dft(Complex<V> (&v)[R]) {
  constexpr int half = R / 2;
  if constexpr (R % 2 == 0) {  // Cooley and Tukey: the even terms, the odd terms, and R / 2 butterflies
    Complex<V> even[half];
    Complex<V> odd[half];
    unrolled<half>([&](auto j) {
      even[j] = v[2 * j];
      odd[j] = v[2 * j + 1];
    });
    small_dft<T>(even);
    small_dft<T>(odd);
    unrolled<half>([&](auto k) { butterfly<T, decltype(k)::value, R>(even[k], odd[k], v[k], v[k + half]); });
  } else if constexpr (R > 1) {  // direct sums, in which terms j and R - j share a cosine and a sine
    const Complex<V> first = v[0];
    Complex<V> sum[half];
    Complex<V> difference[half];
    unrolled<half>([&](auto j) {
      sum[j] = v[j + 1] + v[R - 1 - j];
      difference[j] = (v[j + 1] - v[R - 1 - j]).times_minus_i();
      v[0] = v[0] + sum[j];
    });
    unrolled<half>([&](auto k) {
      Complex<V> cosines = first;
      Complex<V> sines{};
      unrolled<half>([&](auto j) {
        constexpr int turn = (decltype(j)::value + 1) * (decltype(k)::value + 1) % R;
        cosines = cosines + sum[j].scaled(T(cosine<turn, R>));
        sines = sines + difference[j].scaled(T(sine<turn, R>));
      });
      v[k + 1] = cosines + sines;
      v[R - 1 - k] = cosines - sines;
    });
  }
}

// One butterfly of a Stockham stage (see Pass in plan.hpp) on a line of n points, where roots[m] is
// the m-th power of exp(-2 pi i / n). The radices of the earlier stages multiply to `stride`, and q is less
// than that.
template <int R, class T, class V>
DWARFBENCH_HOST_DEVICE inline void stockham_butterfly(const Complex<V>* from, Complex<V>* to,
                                                      const Complex<T>* roots, int n, int stride, int p,
                                                      int q) {
  Complex<V> v[R];
  unrolled<R>([&](auto j) { v[j] = from[p * stride + q + j * (n / R)]; });
  small_dft<T>(v);
  if (p > 0) unrolled<R - 1>([&](auto k) { v[k + 1] = v[k + 1] * roots[p * stride * (k + 1)]; });
  unrolled<R>([&](auto k) { to[(p * R + k) * stride + q] = v[k]; });
}

// Calls stage(R) with the radix that comes next where n points remain. No prime factor of n is beyond 7.
template <class Stage> DWARFBENCH_HOST_DEVICE inline int next_stage(int n, const Stage& stage) {
  const auto with = [&](auto radix) {
    stage(radix);
    return decltype(radix)::value;
  };
  if (n % 7 == 0) return with(std::integral_constant<int, 7>{});
  if (n % 10 == 0) return with(std::integral_constant<int, 10>{});
  if (n % 5 == 0) return with(std::integral_constant<int, 5>{});
  if (n % 6 == 0) return with(std::integral_constant<int, 6>{});
  if (n % 3 == 0) return with(std::integral_constant<int, 3>{});
  if (n % 8 == 0) return with(std::integral_constant<int, 8>{});
  if (n % 4 == 0) return with(std::integral_constant<int, 4>{});
  return with(std::integral_constant<int, 2>{});
}

}  // namespace dwarfbench::fft
