// Direct Coulomb summation: the electrostatic potential of point charges at every point of a cubic lattice.
#pragma once

#include "common/workload/variant.hpp"
#include "inputs/data/vec3.hpp"

namespace dwarfbench::coulomb {

// The potential at p is the sum over the atoms of  charge / sqrt(|p - position|^2 + softening^2).
struct Extent {
  Index atoms;
  Index n;  // points along a side
  double softening;

  DWARFBENCH_HOST_DEVICE Index points() const { return n * n * n; }
};

template <class T> struct alignas(16) Atom {
  Vec3<T> position;
  T charge;
};

template <class T> struct Molecule {
  Array<Atom<T>> atoms;
  Array<Vec3<T>> ticks;  // point (i, j, k) of the lattice lies at (ticks[i].x, ticks[j].y, ticks[k].z)
  double spacing = 0;
};

template <class T> struct PotentialMap {
  Index n = 0;
  Array<T> potential;  // x varies fastest

  std::vector<ArrayRef> arrays() { return {{"potential", potential.data(), {n, n, n}}}; }
};

// Every variant sums this many atoms apart, and then the tiles' sums. One running sum of all the terms would
// round away much of each in f32.
inline constexpr int tile_size = 128;

// Views of a case, on the host or the device. A row is the n points that share y and z.
template <class T> struct Summation {
  Extent extent;
  const Atom<T>* atoms;
  const Vec3<T>* ticks;
  T softening_squared = static_cast<T>(extent.softening * extent.softening);

  DWARFBENCH_HOST_DEVICE Index rows() const { return extent.n * extent.n; }

  // Past the end lie atoms without charge, and copies of the last column and row.
  DWARFBENCH_HOST_DEVICE Atom<T> atom(Index i) const { return i < extent.atoms ? atoms[i] : Atom<T>{}; }
  DWARFBENCH_HOST_DEVICE Vec3<T> point(Index row, Index column) const {
    const Index n = extent.n;
    if (row >= rows()) row = rows() - 1;
    return {ticks[column < n ? column : n - 1].x, ticks[row % n].y, ticks[row / n].z};
  }

  // The part of a softened, squared distance that is the same all along the row of `point`.
  DWARFBENCH_HOST_DEVICE T off_row(Vec3<T> point, Vec3<T> position) const {
    const Vec3<T> apart = point - position;
    return apart.y * apart.y + (apart.z * apart.z + softening_squared);
  }
};

struct Coulomb {
  static constexpr const char* name = "coulomb";
  using Precisions = Types<float, double>;
  template <class T> using Shape = Extent;
  template <class T> using Operands = Molecule<T>;
  template <class T> using Output = PotentialMap<T>;
};

}  // namespace dwarfbench::coulomb
