// Every force and energy against sums in f64, made from the current positions without any list.
#pragma once

#include "common/workload/check.hpp"
#include "dwarfs/nbody/md/md.hpp"

namespace dwarfbench::md {

// What an atom should feel, and how far from that a right answer can be.
struct Expected {
  Vec3<double> force;
  double energy;
  double force_tolerance;
  double energy_tolerance;
};

template <class T> class Check {
 public:
  // Throws InputError for atoms that overlap.
  Check(const System<T>& system, const Configuration<T>& in, const Group& /*group*/);
  Verdict operator()(const Forces<T>& out) const;

 private:
  Array<Expected> expected_;
  double force_rms_;
  double energy_rms_;
  bool sharp_;  // an element that is off by 1% of its array's rms fails, wherever it is
};

}  // namespace dwarfbench::md
