// Bodies that move under Newtonian gravity, with G = 1, however their forces are summed.
#pragma once

#include "inputs/data/bodies.hpp"

namespace dwarfbench::nbody {

// One step is  a_i = sum over j != i of m_j (x_j - x_i) / (|x_j - x_i|^2 + softening^2)^(3/2),
// then v += dt a, and then x += dt v.
struct Simulation {
  Index n;
  Index steps;
  double dt;
  double softening;
};

// No coordinate may be larger, or the inverse cube of a distance would underflow.
template <class T> inline constexpr double largest_coordinate = sizeof(T) == 4 ? 1e12 : 1e40;

template <class T> struct FinalState {
  Array<Vec3<T>> position;
  Array<Vec3<T>> velocity;
  Array<Vec3<T>> acceleration;  // of the last step, and so from the positions before it

  std::vector<ArrayRef> arrays() {
    return {named_vectors("position", position), named_vectors("velocity", velocity),
            named_vectors("acceleration", acceleration)};
  }
};

template <class T> struct alignas(16) PointMass {
  Vec3<T> position;
  T mass;
};

// Views of n bodies, on the host or the device.
template <class T> struct PointMasses {
  Index n;
  const Vec3<T>* position;
  const T* mass;
  T softening_squared;

  // Past the end lies padding: a body without mass, far from every real one. So a ragged tile needs no code
  // of its own. Two such bodies meet with a NaN, but what they feel is never stored.
  DWARFBENCH_HOST_DEVICE PointMass<T> body(Index i) const {
    if (i < n) return {position[i], mass[i]};
    return {{static_cast<T>(1e6 * largest_coordinate<T>), 0, 0}, 0};
  }
};

}  // namespace dwarfbench::nbody
