// States whose forces T cannot hold. Each function takes this rank's bodies after `step` steps, and throws
// InputError on every rank.
#pragma once

#include "dwarfs/nbody/field.hpp"
#include "dwarfs/nbody/simulation.hpp"

namespace dwarfbench::nbody {

template <class T>
void refuse_too_far(const Vectors& position, const Vectors& velocity, const Simulation& simulation,
                    Index step, const Group& group);

// `heaviest` is the largest mass that pulls from one point.
template <class T>
void refuse_too_near(const Vectors& position, const std::vector<Field>& field, double heaviest,
                     const Simulation& simulation, Index step, const Group& group);

}  // namespace dwarfbench::nbody
