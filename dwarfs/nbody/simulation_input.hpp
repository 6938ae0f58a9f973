// The parameters, files and generator of a simulation.
#pragma once

#include "common/workload/params.hpp"
#include "common/workload/problem.hpp"
#include "dwarfs/nbody/simulation.hpp"
#include "inputs/generators/plummer.hpp"

namespace dwarfbench::nbody {

inline std::vector<Param> simulation_params() {
  return {{.name = "n", .help = "bodies in a Plummer sphere", .generator = true},
          {.name = "steps", .help = "time steps"},
          {.name = "dt", .help = "the length of a step", .fallback = 0.001, .least = 1e-12, .most = 1e12},
          {.name = "softening",
           .help = "a length that is added, in quadrature, to every distance",
           .fallback = 0.01,
           .least = 0,
           .most = 1e12}};
}

inline Index bodies_in(const Request& request) {
  return request.files.empty() ? request.params.integer("n") : count_bodies(request.files[0]);
}

inline Simulation simulation_of(const Request& request) {
  return {bodies_in(request), request.params.integer("steps"), request.params.real("dt"),
          request.params.real("softening")};
}

// This rank's share. The parameter `n` learns a file's count.
template <class T> Bodies<T> bodies_of(Request& request) {
  const Index n = bodies_in(request);
  const Range owned = request.group->share(n);
  request.params.set("n", n);
  return request.files.empty() ? plummer_sphere<T>(n, request.seed, owned)
                               : read_bodies<T>(request.files[0], owned);
}

}  // namespace dwarfbench::nbody
