// One evaluation of the Lennard-Jones forces in a periodic box, in units where sigma and epsilon are 1.
#pragma once

#include "common/workload/variant.hpp"
#include "inputs/data/vec3.hpp"

namespace dwarfbench::md {

// Two atoms whose nearest images are r apart have the energy 4 (r^-12 - r^-6) if r < cutoff, and else none.
template <class T> struct System {
  Index n;
  Vec3<T> box;  // each side is at least two cutoffs
  T cutoff;
  double skin;
};

inline constexpr Index most_atoms = 0x7fffff00;  // a list names an atom with 32 bits
inline constexpr double longest_side = 1e9;

// Every coordinate lies in [0, side).
template <class T> struct Configuration {
  Array<Vec3<T>> position;
  Array<Vec3<T>> listed;  // where the atoms were when the list was due: within half the skin of `position`
};

template <class T> struct Forces {
  Array<Vec3<T>> force;
  Array<T> energy;  // an atom has half of each of its pairs'

  std::vector<ArrayRef> arrays() { return {named_vectors("force", force), {"energy", energy}}; }
};

struct Md {
  static constexpr const char* name = "md";
  using Precisions = Types<float, double>;
  template <class T> using Shape = System<T>;
  template <class T> using Operands = Configuration<T>;
  template <class T> using Output = Forces<T>;
};

}  // namespace dwarfbench::md
