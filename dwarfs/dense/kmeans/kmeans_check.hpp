// Checks each iteration by itself, from the centroids that the variant had before it.
//
// A point that two centroids are about equally near may go to either, and later iterations magnify the
// difference, so there is no one right result to compare with. But a single iteration has narrow bounds.
#pragma once

#include "common/workload/check.hpp"
#include "dwarfs/dense/kmeans/kmeans.hpp"

namespace dwarfbench::kmeans {

template <class T> class Check {
 public:
  static double bytes_needed(const Spec& spec);

  Check(const Spec& spec, const Dense<T>& points, const Group& /*group*/)
      : spec_(spec), points_(points.view()) {}
  Verdict operator()(const Clustering<T>& out) const;

 private:
  Spec spec_;
  DenseView<const T> points_;
};

}  // namespace dwarfbench::kmeans
