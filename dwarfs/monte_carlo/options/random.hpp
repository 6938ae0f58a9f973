// The counter-based normal numbers of the variants. `Math` supplies log2, sqrt and point_on_circle.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "common/base/index.hpp"
#include "dwarfs/monte_carlo/point.hpp"
#include "dwarfs/monte_carlo/scramble.hpp"

namespace dwarfbench::options {

using namespace monte_carlo;

// The normal numbers that one block of 128 random bits gives: four in f32 and two in f64.
template <class T> struct alignas(16) Draw {
  static constexpr int size = 16 / sizeof(T);
  T normal[size];
};

// 52 random bits as the fraction of a number in [1, 2).
DWARFBENCH_HOST_DEVICE inline double one_to_two(std::uint32_t low, std::uint32_t high) {
  const std::uint64_t bits = std::uint64_t{0x3ff} << 52 | (std::uint64_t{high} << 32 | low) >> 12;
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// Box and Muller's method: `level` in (0, 1] gives a radius, and turn * unit in [-1/2, 1/2] a direction.
// The unit stays apart so that it can join other constants. An approximate logarithm may have either sign
// near 1, hence abs().
template <class Math, class T>
DWARFBENCH_HOST_DEVICE Point<T> normal_pair(T level, T turn, T deviation, T unit = 1) {
  constexpr T root_of_2_ln_2 = 1.1774100225154747;
  const T radius = (deviation * root_of_2_ln_2) * Math::sqrt(std::abs(Math::log2(level)));
  const Point<T> direction = Math::point_on_circle(turn, unit);
  return {radius * direction.x, radius * direction.y};
}

template <class Math, class T>
DWARFBENCH_HOST_DEVICE Draw<T> normals(const std::uint32_t (&word)[4], T deviation) {
  if constexpr (sizeof(T) == 4) {
    const auto pair = [deviation](std::uint32_t level, std::uint32_t turn) {
      return normal_pair<Math>(static_cast<T>(level) * 0x1p-32F + 0x1p-33F,
                               static_cast<T>(static_cast<std::int32_t>(turn)), deviation, 0x1p-32F);
    };
    const Point<T> first = pair(word[0], word[1]);
    const Point<T> second = pair(word[2], word[3]);
    return {{first.x, first.y, second.x, second.y}};
  } else {
    const Point<T> only = normal_pair<Math>(one_to_two(word[0], word[1]) - (1 - 0x1p-53),
                                            one_to_two(word[2], word[3]) - 1.5, deviation);
    return {{only.x, only.y}};
  }
}

}  // namespace dwarfbench::options
