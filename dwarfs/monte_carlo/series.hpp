// Elementary functions from their power series, good to a few roundings. Unlike the maths library's, they
// have no calls, branches or tables, so a loop over them vectorizes.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

#include "dwarfs/monte_carlo/point.hpp"

namespace dwarfbench::monte_carlo {

template <class T> class SeriesMath {
  static constexpr bool single = sizeof(T) == 4;
  static constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
  using Bits = std::conditional_t<single, std::uint32_t, std::uint64_t>;

  // Adding this to a small number rounds it to an integer, which then stands in the lowest bits.
  static constexpr T rounder = static_cast<T>(Bits{3} << (fraction_bits - 1));

  // Each coefficient is the one before times ratio(n).
  template <std::size_t Count, class Ratio> static constexpr auto series(double first, Ratio ratio) {
    std::array<T, Count> coefficients{};
    for (std::size_t n = 0; n < Count; ++n) {
      coefficients[n] = static_cast<T>(first);
      first *= ratio(static_cast<double>(n + 1));
    }
    return coefficients;
  }

  template <std::size_t Count> static T horner(const std::array<T, Count>& coefficients, T x) {
    T sum = coefficients[Count - 1];
#pragma GCC unroll 16
    for (std::size_t n = 2; n <= Count; ++n) sum = sum * x + coefficients[Count - n];
    return sum;
  }

 public:
  static T sqrt(T x) { return std::sqrt(x); }
  static T reciprocal(T x) { return 1 / x; }

  // 2^x = 2^whole 2^rest, for results in the normal range.
  static T exp2(T x) {
    constexpr auto power = series<single ? 8 : 14>(1, [](double n) { return std::numbers::ln2 / n; });
    const T whole = x + rounder;
    const T of_rest = horner(power, x - (whole - rounder));
    return std::bit_cast<T>(std::bit_cast<Bits>(of_rest) + (std::bit_cast<Bits>(whole) << fraction_bits));
  }

  // x = 2^whole m, with m within a factor of sqrt 2 of 1, and ln m = 2 atanh((m - 1) / (m + 1)).
  static T log2(T x) {
    constexpr auto atanh =
        series<single ? 5 : 11>(2 * std::numbers::log2e, [](double n) { return (2 * n - 1) / (2 * n + 1); });
    constexpr auto least = std::bit_cast<Bits>(std::numbers::sqrt2_v<T> / 2);
    constexpr auto one = std::bit_cast<Bits>(T{1});
    const Bits shifted = std::bit_cast<Bits>(x) + (one - least);
    const T whole = std::bit_cast<T>(std::bit_cast<Bits>(rounder) + (shifted >> fraction_bits)) -
                    (rounder + static_cast<T>(one >> fraction_bits));
    const T m = std::bit_cast<T>((shifted & ((Bits{1} << fraction_bits) - 1)) + least);
    const T s = (m - 1) / (m + 1);
    return whole + s * horner(atanh, s * s);
  }

  // For turn * unit in [-1/2, 1/2]. The series are of half the angle, which is then doubled.
  static Point<T> point_on_circle(T turn, T unit = 1) {
    turn *= unit;
    constexpr double pi = std::numbers::pi;
    constexpr std::size_t count = single ? 7 : 12;
    constexpr auto sine = series<count>(pi, [](double n) { return -pi * pi / (2 * n * (2 * n + 1)); });
    constexpr auto cosine = series<count>(1, [](double n) { return -pi * pi / (2 * n * (2 * n - 1)); });
    const T s = turn * horner(sine, turn * turn);
    const T c = horner(cosine, turn * turn);
    return {(c - s) * (c + s), 2 * s * c};
  }
};

}  // namespace dwarfbench::monte_carlo
