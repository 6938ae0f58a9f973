// Narrow slices, as the host builds them for cuda-8-narrow and for the reference. A slice is `Lanes` rows,
// and a step is one entry from each of them. The entries of a step share a base column, and store offsets
// from it.
#pragma once

#include <algorithm>

#include "inputs/data/sparse.hpp"

namespace dwarfbench::spmv {

// Cuts a slice into steps, and returns their count. A step's base is the least column still to come, and a
// row whose next entry is beyond an offset's reach sits that step out. Calls place(step, base, lane, entry).
template <class Offset, int Lanes, class Place>
Index cut_into_steps(const Pattern& a, Index slice, Place place) {
  constexpr Index reach = std::numeric_limits<Offset>::max();
  const auto lanes = static_cast<int>(std::min<Index>(Lanes, a.owned.size() - slice * Lanes));
  Range left[Lanes];
  for (int lane = 0; lane < lanes; ++lane) left[lane] = a.entries_of(slice * Lanes + lane);
  for (Index step = 0;; ++step) {
    Index base = a.cols;
    for (int lane = 0; lane < lanes; ++lane) {
      if (left[lane].size() > 0) base = std::min<Index>(base, a.columns[left[lane].begin]);
    }
    if (base == a.cols) return step;
    for (int lane = 0; lane < lanes; ++lane) {
      if (left[lane].size() > 0 && a.columns[left[lane].begin] <= base + reach)
        place(step, base, lane, left[lane].begin++);
    }
  }
}

// Where each slice's steps start, and at the end their total.
template <class Offset, int Lanes> Array<Index> plan_steps(const Pattern& a) {
  const Index slices = ceil_div(a.owned.size(), Lanes);
  auto steps = Array<Index>::from(slices + 1, [&](Index slice) {
    return slice < slices ? cut_into_steps<Offset, Lanes>(a, slice, [](auto...) {}) : 0;
  });
  counts_to_offsets(steps);
  return steps;
}

// A row that sits a step out has a zero at the base.
template <class T, class Offset, int Lanes> struct NarrowSteps {
  Array<Column> bases;
  Array<Offset> offsets;
  Array<T> values;

  NarrowSteps(const Csr<T>& a, const Array<Index>& first_steps)
      : bases(first_steps.end()[-1]), offsets(bases.size() * Lanes, 0), values(bases.size() * Lanes, 0) {
#pragma omp parallel for schedule(static)
    for (Index slice = 0; slice < first_steps.size() - 1; ++slice) {
      cut_into_steps<Offset, Lanes>(a, slice, [&](Index j, Index base, int lane, Index entry) {
        const Index step = first_steps[slice] + j;
        bases[step] = static_cast<Column>(base);
        offsets[step * Lanes + lane] = static_cast<Offset>(a.columns[entry] - base);
        values[step * Lanes + lane] = a.values[entry];
      });
    }
  }
};

}  // namespace dwarfbench::spmv
