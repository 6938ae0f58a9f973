// The nearest centroid by dot products, on the CPU and the GPU.
//
// |x - c|^2 = |x|^2 - 2 (x.c - |c|^2 / 2), so the nearest centroid has the highest score x.c - |c|^2 / 2.
// That takes one multiply-add a coordinate, where the distance takes a subtraction too. But a score's error
// grows with |x| and |c|, however near they are to each other. So where the best two scores are close, the
// distances decide, and the label is as good as theirs.
#pragma once

#include <limits>

#include "common/base/index.hpp"

namespace dwarfbench::kmeans {

// For padding. It is finite, so that the difference of two is not NaN.
template <class T> inline constexpr T hopeless_score = std::numeric_limits<T>::lowest() / 2;

// The lead that rounding cannot explain. Each of the two scores is off by at most `roundings` unit roundoffs
// of |x| |c| + |c|^2 / 2, which is at most |x|^2 / 2 + |c|^2.
template <class T>
DWARFBENCH_HOST_DEVICE T safe_lead(T roundings, T point_square, T largest_centroid_square) {
  return roundings * std::numeric_limits<T>::epsilon() * (point_square / 2 + largest_centroid_square) +
         roundings * std::numeric_limits<T>::min();
}

// Of a score that is summed by multiply-adds: those of |c|^2, and then those of x.c.
DWARFBENCH_HOST_DEVICE constexpr Index roundings_of_score(Index dimensions) { return 2 * dimensions + 4; }

}  // namespace dwarfbench::kmeans
