// Gravity by an octree: a cell that is far enough from a body pulls on it as one mass (Barnes and Hut, "A
// hierarchical O(N log N) force-calculation algorithm", 1986).
#pragma once

#include "common/workload/variant.hpp"
#include "dwarfs/nbody/simulation.hpp"

namespace dwarfbench::barnes_hut {

using namespace nbody;

// A cell is a cube whose side is a power of two and whose corners are multiples of that side, and is the
// smallest such cube round its bodies. A body takes it whole from further than side / theta + offset from its
// centre of mass, which lies `offset` from the cube's middle.
struct TreeSimulation : Simulation {
  double theta;
};

template <class T> struct LastStep : FinalState<T> {
  // Those that the last tree was built from. Undoing the drift would move some bodies into another cell.
  Array<Vec3<T>> previous_position;

  std::vector<ArrayRef> arrays() {
    std::vector<ArrayRef> all = FinalState<T>::arrays();
    all.push_back(named_vectors("previous_position", previous_position));
    return all;
  }
};

struct BarnesHut {
  static constexpr const char* name = "barnes_hut";
  using Precisions = Types<float, double>;
  template <class T> using Shape = TreeSimulation;
  template <class T> using Operands = Bodies<T>;
  template <class T> using Output = LastStep<T>;
};

}  // namespace dwarfbench::barnes_hut
