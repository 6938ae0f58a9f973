// The types that variants add lengths in: the case's precision, or for whole weights a narrow unsigned
// integer.
//
// An integer's `no_path` is half its range, so that no sum of two wraps round. A distance that long or longer
// comes out as `no_path` too. But the path to it has a first part that is shorter by one arc at most. So if
// no distance found comes within the heaviest weight of `no_path`, none was lost. Otherwise the variant
// starts again, in a wider type.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "dwarfs/graph/apsp/apsp.hpp"

namespace dwarfbench::apsp {

template <class Length>
inline constexpr Length no_path = std::is_integral_v<Length> ? std::numeric_limits<Length>::max() / 2
                                                             : std::numeric_limits<Length>::infinity();

template <class Length> DWARFBENCH_HOST_DEVICE Length shorter(Length a, Length b) { return b < a ? b : a; }

template <class T, class Length> DWARFBENCH_HOST_DEVICE T as_distance(Length length) {
  return length == no_path<Length> ? unreached<T> : static_cast<T>(length);
}

class Weights {
 public:
  template <class T> explicit Weights(const WeightedGraph<T>& graph) {
    for (const T weight : graph.weights) {
      heaviest_ = std::max<double>(heaviest_, weight);
      whole_ = whole_ && weight == std::trunc(weight);
    }
  }

  template <class Length> bool are_worth_trying_in() const {
    return !std::is_integral_v<Length> || (whole_ && 2 * heaviest_ < no_path<Length>);
  }

  // A distance from this up to `no_path` casts doubt on the others.
  template <class Length> Length doubtful() const { return no_path<Length> - static_cast<Length>(heaviest_); }

 private:
  double heaviest_ = 0;
  bool whole_ = true;
};

template <class Length> const char* note_on() {
  if (!std::is_integral_v<Length>) return "";
  return sizeof(Length) == 2 ? "lengths were added exactly, in 16 bits"
                             : "lengths were added exactly, in 32 bits";
}

inline constexpr const char* narrow_lengths = "whole weights are added as narrow integers";

}  // namespace dwarfbench::apsp
