// One pixel's step, as every variant takes it.
//
// Variants keep u = J / mean(J) - 1 in place of J. Scaling J changes no coefficient, and a step conserves the
// mean, so q0^2 = variance / mean^2 is always the mean of u^2. Nothing cancels in that sum, and an image that
// is nearly constant keeps all its digits.
#pragma once

#include <limits>

#include "dwarfs/grid/srad/srad.hpp"

namespace dwarfbench::srad {

// The four neighbours less the pixel. A neighbour outside the image is the pixel itself.
template <class T> struct Differences {
  T north, south, west, east;
};

template <class T>
DWARFBENCH_HOST_DEVICE Differences<T> differences(T here, T north, T south, T west, T east) {
  return {north - here, south - here, west - here, east - here};
}

template <class T> struct Quotient {
  T numerator, denominator;
};

// The diffusion coefficient, c = 1 / (a + b q^2) up to 1, where a and b follow from the image's statistics.
template <class T> class Diffusivity {
 public:
  Diffusivity() = default;

  // A constant image has q0 = 0. The trifle that is added keeps b finite, and rounds away otherwise.
  DWARFBENCH_HOST_DEVICE explicit Diffusivity(double mean_square) {
    const T q0_squared = static_cast<T>(mean_square) + std::numeric_limits<T>::min() * 0x1p24F;
    b_ = 1 / (q0_squared * (1 + q0_squared));
    a_ = q0_squared * (q0_squared * b_);
  }

  // q^2 is (8 sum of d^2 - (sum of d)^2) over the square of the neighbours' total, so one division does.
  DWARFBENCH_HOST_DEVICE Quotient<T> unclamped(T u, const Differences<T>& d) const {
    const T sum = (d.north + d.west) + (d.south + d.east);
    const T squares = d.north * d.north + d.south * d.south + d.west * d.west + d.east * d.east;
    const T total = (4 * u + 4) + sum;
    return {total * total, a_ * (total * total) + b_ * (8 * squares - sum * sum)};
  }

  DWARFBENCH_HOST_DEVICE T operator()(T u, const Differences<T>& d) const {
    const auto [numerator, denominator] = unclamped(u, d);
    return numerator / (denominator > numerator ? denominator : numerator);
  }

 private:
  T a_;
  T b_;
};

// `rate` is lambda / 4.
template <class T>
DWARFBENCH_HOST_DEVICE T diffused(T u, const Differences<T>& d, T c, T c_south, T c_east, T rate) {
  return u + rate * (c * (d.north + d.west) + c_south * d.south + c_east * d.east);
}

}  // namespace dwarfbench::srad
