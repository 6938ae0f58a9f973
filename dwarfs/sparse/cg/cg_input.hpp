// The system that a request describes. Every fault is an InputError, on all ranks.
#pragma once

#include "common/workload/problem.hpp"
#include "dwarfs/sparse/cg/cg.hpp"

namespace dwarfbench::cg {

// Ends the message about a matrix that will not do.
inline constexpr const char* needs_definite = "; cg needs a symmetric positive definite one";

// Refuses a matrix whose entries show that it is not symmetric positive definite.
template <class T> System<T> make_system(Request& request);

// Also sets the system's goal, which depends on the size of b.
template <class T> RightSide<T> make_right_side(Request& request, System<T>& system);

}  // namespace dwarfbench::cg
