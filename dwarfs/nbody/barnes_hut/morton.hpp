// Morton order, without a Morton code.
//
// A code of 64 bits has 21 for each axis, so it cannot part the bodies of a tight cluster, and one far
// outlier puts all the others into a single cell. But a floating-point number is also a fixed-point number of
// a few hundred or thousand bits, and its exponent says where two such numbers first differ. So positions are
// compared as their interleaved bits would be, and the tree is as deep as the bodies need.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "inputs/data/vec3.hpp"

namespace dwarfbench::barnes_hut {

// The level of a cube rises by one when its side doubles.
inline constexpr int point_level = 0;    // of bodies that coincide
inline constexpr int root_level = 4096;  // of bodies on both sides of zero, which no cube holds

template <class T> inline constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;

template <class T> DWARFBENCH_HOST_DEVICE auto bits_of(T x) {
  return std::bit_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(x);
}

template <class Bits> DWARFBENCH_HOST_DEVICE int highest_bit(Bits bits) {
#ifdef __CUDA_ARCH__
  return sizeof(Bits) == 4 ? 31 - __clz(bits) : 63 - __clzll(bits);
#else
  return static_cast<int>(std::bit_width(bits)) - 1;
#endif
}

// Of the smallest cube that holds both. Subnormal numbers have the scale of exponent 1.
template <class T> DWARFBENCH_HOST_DEVICE int level_between(T a, T b) {
  if (bits_of(a) == bits_of(b)) return point_level;
  const int bit = highest_bit(bits_of(a) ^ bits_of(b));
  if (bit == 8 * sizeof(T) - 1) return root_level;
  const auto exponent = static_cast<int>(std::max(bits_of(a), bits_of(b)) << 1 >> (fraction_bits<T> + 1));
  return std::max(exponent, 1) + std::min(bit, int{fraction_bits<T>});
}

template <class T> DWARFBENCH_HOST_DEVICE int level_between(Vec3<T> a, Vec3<T> b) {
  return std::max(level_between(a.x, b.x), std::max(level_between(a.y, b.y), level_between(a.z, b.z)));
}

template <class T> DWARFBENCH_HOST_DEVICE T side_at(int level) {
  return std::ldexp(T{1}, level + std::numeric_limits<T>::min_exponent - std::numeric_limits<T>::digits);
}

// A body's position, and its index in the input.
template <class T> struct alignas(16) Key {
  Vec3<T> position;
  int body;

  // Adding zero turns -0 into 0, so that equal positions have equal bits.
  DWARFBENCH_HOST_DEVICE static Key of(const Vec3<T>* position, Index body) {
    return {position[body] + Vec3<T>{}, static_cast<int>(body)};
  }
};

// The axis on which two positions part first decides.
struct MortonOrder {
  template <class T> DWARFBENCH_HOST_DEVICE bool operator()(const Key<T>& a, const Key<T>& b) const {
    bool before = a.body < b.body;
    int highest = point_level;
    for (int axis = 0; axis < 3; ++axis) {
      const int level = level_between(a.position[axis], b.position[axis]);
      before = level > highest ? bits_of(a.position[axis]) < bits_of(b.position[axis]) : before;
      highest = std::max(highest, level);
    }
    return before;
  }
};

}  // namespace dwarfbench::barnes_hut
