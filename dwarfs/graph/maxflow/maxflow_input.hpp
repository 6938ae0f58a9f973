// Where networks come from: a file, or the segmentation of a generated image.
#pragma once

#include "common/workload/problem.hpp"
#include "dwarfs/graph/maxflow/maxflow.hpp"

namespace dwarfbench::maxflow {

inline constexpr Index largest_side = 13000;  // of an image whose arcs stay below most_arcs

// Refuses a network without two terminals, and capacities that T cannot hold or add up.
template <class T> Network<T> make_network(Request& request);

}  // namespace dwarfbench::maxflow
