// Every point of the map against a sum in f64.
#pragma once

#include "common/workload/check.hpp"
#include "dwarfs/nbody/coulomb/coulomb.hpp"

namespace dwarfbench::coulomb {

// The potential at a point, and what it would be if every charge were positive.
struct Sum {
  double value = 0;
  double size = 0;
};

// At every point of the lattice, far more exactly than T holds it if T is float.
template <class T> Array<Sum> expected_map(const Extent& extent, const Molecule<T>& in);

template <class T> class Check {
 public:
  Check(const Extent& extent, const Molecule<T>& in, const Group& /*group*/);
  Verdict operator()(const PotentialMap<T>& out) const;

 private:
  double tolerance(Sum sum) const;

  Extent extent_;
  Array<Sum> expected_;
  double rms_;
  bool sharp_;  // an element that is off by 1% of the rms fails, wherever it is
};

}  // namespace dwarfbench::coulomb
