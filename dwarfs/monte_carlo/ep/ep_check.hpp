// Draws every candidate again, with arithmetic of its own. The README derives the tolerances.
#pragma once

#include "common/workload/check.hpp"
#include "dwarfs/monte_carlo/ep/ep.hpp"

namespace dwarfbench::ep {

struct Replay {
  CompensatedSum sums[2];
  Index beyond[rings + 1] = {};  // the pairs in each ring and in those outside it
  Index on_borders = 0;          // the pairs that rounding could put in either of two rings
  double largest_t = 0;          // of any pair
};

// The same on any count of threads.
Replay replay(NasRandom start, Index candidates);
Verdict compare(const Tally& actual, const Replay& expected);

inline constexpr int replay_parts = 1024;

template <class T> class Check {
 public:
  static constexpr double bytes_needed = replay_parts * sizeof(Replay);

  Check(const Experiment& shape, NasRandom in, const Group& /*group*/)
      : expected_(replay(in, shape.candidates)) {}

  Verdict operator()(const Tally& out) const { return compare(out, expected_); }

 private:
  Replay expected_;
};

}  // namespace dwarfbench::ep
