// The last step's accelerations against sums in f64; positions and velocities against a run in f64, for as
// long as a bound on rounding can follow it; and past that, what the steps conserve.
#pragma once

#include "dwarfs/nbody/expected.hpp"
#include "dwarfs/nbody/gravity/gravity.hpp"
#include "dwarfs/nbody/gravity/gravity_conserved.hpp"

namespace dwarfbench::gravity {

template <class T> class Check {
 public:
  Check(const Simulation& simulation, const Bodies<T>& in, const Group& group);
  Verdict operator()(const FinalState<T>& out) const;

 private:
  std::vector<Field> field_of(const Expected& position) const;
  bool advance(const std::vector<Field>& field);
  double roundings() const;
  Expected accelerations(const std::vector<Field>& field) const;
  Expected positions_before_last_step(const FinalState<T>& out) const;

  Simulation simulation_;
  Range owned_;
  const Group* group_;
  std::vector<double> mass_;
  std::vector<Field> first_field_;
  Conserved start_;
  Expected position_;
  Expected velocity_;
  bool followed_ = true;  // to the last step
  bool sharp_ = false;    // and closely enough to show a skipped step, or an element that is off by 1%
};

}  // namespace dwarfbench::gravity
