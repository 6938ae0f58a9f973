// The force of one pair. V is a number on the GPU, and a register of them on the CPU.
#pragma once

#include "dwarfs/nbody/md/md.hpp"

namespace dwarfbench::md {

// A position that comes in whole 16-byte loads.
template <class T> struct alignas(16) Atom {
  Vec3<T> position;
  T unused;
};

// Lists are padded with an atom that lies here, beyond every cutoff, so that they need no test for their end.
template <class T> DWARFBENCH_HOST_DEVICE Atom<T> nowhere() {
  return {{static_cast<T>(1e6 * longest_side), 0, 0}, 0};
}

// From the nearest image of `other` to `own`. Across a face, the upper of the two moves down by a side, which
// is exact. Correcting own - other afterwards would leave an error as large as a rounding of the side.
template <class V, class T>
DWARFBENCH_HOST_DEVICE Vec3<V> nearest_image(const Vec3<V>& own, const Vec3<V>& other, Vec3<T> box) {
  const auto along = [](const V& a, const V& b, T side) -> V {
    const V direct = a - b;
    return (direct > side / 2 ? a - side : a) - (direct < -side / 2 ? b - side : b);
  };
  return {along(own.x, other.x, box.x), along(own.y, other.y, box.y), along(own.z, other.z, box.z)};
}

// Any other atom needs no images: those that it would take are out of range, and the atoms themselves
// further still. The margin covers rounding.
template <class T> DWARFBENCH_HOST_DEVICE bool is_near_a_face(Vec3<T> position, const System<T>& system) {
  const Vec3<T> rest = system.box - position;
  const T range = static_cast<T>(1.001) * system.cutoff;
  return position.x < range || position.y < range || position.z < range || rest.x < range || rest.y < range ||
         rest.z < range;
}

template <class V> struct alignas(4 * sizeof(V)) Felt {
  Vec3<V> force;
  V energy;

  // Given 1 / r^2, or 0 beyond the cutoff. The constant factors are left for `scaled`.
  template <class T> DWARFBENCH_HOST_DEVICE void add(const Vec3<V>& apart, const V& inverse_2) {
    const V inverse_4 = inverse_2 * inverse_2;
    const V inverse_6 = inverse_4 * inverse_2;
    force += apart * (inverse_4 * inverse_4 * (inverse_6 - static_cast<T>(0.5)));
    energy += inverse_6 * (inverse_6 - 1);
  }

  DWARFBENCH_HOST_DEVICE Felt scaled() const {
    return {{48 * force.x, 48 * force.y, 48 * force.z}, 2 * energy};
  }
};

}  // namespace dwarfbench::md
