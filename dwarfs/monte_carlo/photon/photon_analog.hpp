// The check's own simulation. It has no weights and no roulette: a photon is whole until it is absorbed or
// leaves, so each counts in exactly one tally.
#pragma once

#include <vector>

#include "dwarfs/monte_carlo/photon/photon.hpp"

namespace dwarfbench::photon {

struct Fates {
  Index photons = 0;
  std::vector<Index> counts;  // laid out as the tallies are
};

// Follows about as many photons as the experiment has, or as many as a fixed budget of events allows. The
// result is the same on any count of threads.
Fates follow_whole_photons(const Experiment& experiment, const Tissue& tissue);

// The share of the beam that the top surface turns back.
double specular_share(const Tissue& tissue);

}  // namespace dwarfbench::photon
