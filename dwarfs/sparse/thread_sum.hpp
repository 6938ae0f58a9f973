#pragma once

#include <omp.h>

#include <numeric>
#include <vector>

namespace dwarfbench::sparse {

// The sum of part() on every thread. Unlike an OpenMP reduction it adds in a fixed order, so a run repeats.
template <class Part> auto sum_over_threads(Part part) {
  using Sum = decltype(part());
  std::vector<Sum> parts(omp_get_max_threads());
#pragma omp parallel
  parts[omp_get_thread_num()] = part();
  return std::accumulate(parts.begin(), parts.end(), Sum{});
}

}  // namespace dwarfbench::sparse
