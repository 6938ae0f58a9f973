// Newtonian gravity between all pairs of n bodies, with G = 1.
#pragma once

#include "common/workload/variant.hpp"
#include "dwarfs/nbody/simulation.hpp"

namespace dwarfbench::gravity {

using namespace nbody;

struct Gravity {
  static constexpr const char* name = "gravity";
  using Precisions = Types<float, double>;
  template <class T> using Shape = Simulation;
  template <class T> using Operands = Bodies<T>;
  template <class T> using Output = FinalState<T>;
};

}  // namespace dwarfbench::gravity
