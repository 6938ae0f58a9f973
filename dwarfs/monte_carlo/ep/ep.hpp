// NAS EP: pairs of normal numbers by Marsaglia's polar method, summed, and counted in square rings.
#pragma once

#include "common/workload/variant.hpp"
#include "inputs/generators/nas.hpp"

namespace dwarfbench::ep {

inline constexpr int rings = 10;

struct Experiment {
  Index candidates;  // points of the square, of which those in the unit circle become pairs
};

struct Tally {
  double sums[2];       // of X and of Y
  Index counts[rings];  // of the pairs, by the whole part of max(|X|, |Y|)

  void operator+=(const Tally& other) {
    for (int i = 0; i < 2; ++i) sums[i] += other.sums[i];
    for (int ring = 0; ring < rings; ++ring) counts[ring] += other.counts[ring];
  }

  Index pairs() const {
    Index all = 0;
    for (const Index count : counts) all += count;
    return all;
  }

  std::vector<ArrayRef> arrays() { return {{"sums", sums, {2}}, {"counts", counts, {rings}}}; }
};

struct Ep {
  static constexpr const char* name = "ep";
  using Precisions = Types<double>;
  template <class T> using Shape = Experiment;
  template <class T> using Operands = NasRandom;
  template <class T> using Output = Tally;
};

}  // namespace dwarfbench::ep
