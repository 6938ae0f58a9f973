// 1 / sqrt(x) for a normal, positive x, by integer instructions and multiply-adds alone.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "common/base/index.hpp"

namespace dwarfbench::coulomb {

// Halving and negating the exponent gives a guess whose square, times x, is within 3/64 of 51/64. The
// polynomial in that residual e interpolates 1 / sqrt(51/64 + e) at five Chebyshev nodes. The result is
// within two units in the last place, as the hardware's is.
DWARFBENCH_HOST_DEVICE inline float polynomial_rsqrt(float x) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &x, sizeof bits);
  bits = 0x5f200000 - bits / 2;
  float guess = 0;
  std::memcpy(&guess, &bits, sizeof guess);

  const float e = fmaf(x * guess, guess, -51.0F / 64);
  float factor = fmaf(e, 0.762348907F, -0.694169334F);
  factor = fmaf(e, factor, 0.661537978F);
  factor = fmaf(e, factor, -0.70288439F);
  return guess * fmaf(e, factor, 1.12022407F);
}

}  // namespace dwarfbench::coulomb
