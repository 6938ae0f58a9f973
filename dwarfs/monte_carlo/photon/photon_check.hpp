// Weight must be conserved exactly, and go where an independent simulation sends it, within chance.
#pragma once

#include "common/workload/check.hpp"
#include "dwarfs/monte_carlo/photon/photon_analog.hpp"

namespace dwarfbench::photon {

class TallyCheck {
 public:
  TallyCheck(const Experiment& experiment, const Tissue& tissue, const Group& group);
  Verdict operator()(const Tallies& out) const;

 private:
  std::string why_unbalanced(const Tallies& out) const;
  std::string note_on(const Tallies& out) const;

  Experiment experiment_;
  double specular_share_;
  Fates fates_;
};

template <class T> using Check = TallyCheck;

}  // namespace dwarfbench::photon
