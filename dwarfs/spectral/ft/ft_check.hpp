// Both outputs are linear in the spectrum, so one plain forward transform predicts them, with no inverse one
// of the whole box. The README derives the tolerances.
//
// 1. A checksum is the sum over all modes of a mode, its decay, and what its wave adds up to at the 1,024
// points.
// 2. Each row of the field is summed with random weights, which covers every element.
#pragma once

#include "common/workload/check.hpp"
#include "dwarfs/spectral/ft/ft.hpp"
#include "dwarfs/spectral/ft/ft_plain.hpp"

namespace dwarfbench::ft {

struct Prediction {
  Prediction(const Box& box, const Initial& in);
  Verdict compare(const Solution& out) const;

  Box box;
  double largest;  // of the input's parts
  Array<Number> weights;
  Array<Number> rows;
  std::vector<Number> checksums;
};

template <class T> class Check {
 public:
  // What stays, and the tables that it is made from. The spectrum is gone before any variant starts.
  static double bytes_needed(const Box& box) {
    return static_cast<double>(sizeof(Number)) *
           (static_cast<double>(box.ny) * box.nz + 2.0 * box.steps * (box.nx + box.ny + box.nz));
  }

  Check(const Box& box, const Initial& in, const Group& /*group*/) : expected_(box, in) {}

  Verdict operator()(const Solution& out) const { return expected_.compare(out); }

 private:
  Prediction expected_;
};

}  // namespace dwarfbench::ft
