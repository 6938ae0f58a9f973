// What the variants share: the decay of the modes, and the points of the checksum.
#pragma once

#include <cmath>
#include <numbers>

#include "dwarfs/spectral/fft/butterfly.hpp"
#include "dwarfs/spectral/fft/fft.hpp"
#include "dwarfs/spectral/ft/ft.hpp"

namespace dwarfbench::ft {

using Point = fft::Complex<double>;
using fft::as_complex;

inline fft::Dimensions whole_box(const Box& box, bool inverse) {
  return {{box.nz, box.ny, box.nx}, 1, inverse};
}

// The logarithm of what one step leaves of mode i, along an axis of n.
DWARFBENCH_HOST_DEVICE inline double decay_rate(const Box& box, int i, int n) {
  const double k = 2 * i < n ? i : i - n;
  return -4 * std::numbers::pi * std::numbers::pi * box.alpha * k * k;
}

// The exponential of a sum is a product, so a step needs only a short table for each axis. That of z also
// divides by the count of points, for the inverse transform.
struct Decay {
  const double* x;
  const double* y;
  const double* z;

  // Steps count from 0.
  DWARFBENCH_HOST_DEVICE static Decay of_step(const Box& box, const double* tables, int step) {
    const double* x = tables + Index{step} * (box.nx + box.ny + box.nz);
    return {x, x + box.nx, x + box.nx + box.ny};
  }

  static std::vector<double> tables(const Box& box) {
    std::vector<double> factors;
    for (int t = 1; t <= box.steps; ++t) {
      const auto add_axis = [&](int n, Index divisor) {
        for (int i = 0; i < n; ++i)
          factors.push_back(std::exp(decay_rate(box, i, n) * t) / static_cast<double>(divisor));
      };
      add_axis(box.nx, 1);
      add_axis(box.ny, 1);
      add_axis(box.nz, box.points());
    }
    return factors;
  }
};

// For j from 1 to checksum_points.
DWARFBENCH_HOST_DEVICE inline Index checksum_place(const Box& box, int j) {
  return 5 * j % box.nz * box.plane() + 3 * j % box.ny * box.nx + j % box.nx;
}

}  // namespace dwarfbench::ft
