// The box and its atoms, generated or from a file.
#pragma once

#include "common/workload/problem.hpp"
#include "dwarfs/nbody/md/md.hpp"

namespace dwarfbench::md {

template <class T> System<T> system_of(const Request& request);
template <class T> Configuration<T> configuration_of(const System<T>& system, const Request& request);

}  // namespace dwarfbench::md
