// A check's arithmetic on a few bodies side by side.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace dwarfbench::nbody {

// The squared distance of a body that is to be left out of a sum.
inline constexpr double far_squared = 1e120;

// Each loop over a row is short and vectorizes, and is several registers long, so that a core has independent
// work while it waits for a product. The roots are good for checking a result in T.
template <class Unit, class T> struct RowsOfDoubles {
  static constexpr int count = 4 * Unit::template lanes<double>;
  using Row = std::array<double, count>;

  static double multiply_add(double a, double b, double c) {
    return Unit::bytes > 16 ? std::fma(a, b, c) : a * b + c;  // the baseline may have no such instruction
  }

  // By value, unlike std::min and std::max, whose references keep a loop from vectorizing.
  static double smaller(double a, double b) { return a < b ? a : b; }
  static double larger(double a, double b) { return a > b ? a : b; }

  // Newton's iteration needs only products, which a CPU does many times faster than roots and quotients.
  // Halving and negating the exponent gives a start within 3.5%; three rounds bring that to 4e-11, and four
  // to rounding.
  static Row inverse_roots(const Row& x) {
    constexpr int rounds = sizeof(T) == 4 ? 3 : 4;
    Row y;
#pragma omp simd
    for (int i = 0; i < count; ++i)
      y[i] = std::bit_cast<double>(0x5fe6'eb50'0000'0000 - (std::bit_cast<std::uint64_t>(x[i]) >> 1));
#pragma GCC unroll 4
    for (int round = 0; round < rounds; ++round) {
#pragma omp simd
      for (int i = 0; i < count; ++i) y[i] *= multiply_add(-0.5 * x[i], y[i] * y[i], 1.5);
    }
    return y;
  }
};

}  // namespace dwarfbench::nbody
