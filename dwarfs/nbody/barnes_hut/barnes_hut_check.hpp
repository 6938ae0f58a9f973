// The last step's accelerations against direct sums, within what theta allows, and against the sums that
// theta defines, within rounding; and the steps before it against a run in f64.
#pragma once

#include <optional>

#include "dwarfs/nbody/barnes_hut/barnes_hut_pulls.hpp"
#include "dwarfs/nbody/expected.hpp"

namespace dwarfbench::barnes_hut {

template <class T> class Check {
 public:
  Check(const TreeSimulation& simulation, const Bodies<T>& in, const Group& group);
  Verdict operator()(const LastStep<T>& out) const;

 private:
  struct DirectSum {
    Index body;
    Vec3<double> acceleration;
    double bound;
  };

  // What a step from given positions must find.
  struct Forces {
    Expected by_tree;
    std::vector<DirectSum> direct;
  };

  Expected accelerations(const Array<Pull>& pull, const Vectors& position) const;
  Forces forces_at(const Vectors& position, const Pulls<T>& pulls, const Array<Pull>& pull) const;
  void refuse_out_of_range(const Array<Pull>& pull, Index step) const;
  bool advance(const Array<Pull>& pull);
  Verdict against(const char* name, const Array<Vec3<T>>& actual, const Expected& expected) const;
  Verdict against_direct_sums(const Array<Vec3<T>>& actual, const std::vector<DirectSum>& direct) const;
  Verdict judge(const LastStep<T>& out, const Vectors& previous, const Forces& forces) const;

  TreeSimulation simulation_;
  std::vector<double> mass_;
  Expected position_;  // before the last step, as is the velocity
  Expected velocity_;
  bool followed_ = true;  // that far
  std::string unseen_;    // what the run in f64 is not sharp enough to show
  std::optional<Forces> only_step_;
};

}  // namespace dwarfbench::barnes_hut
