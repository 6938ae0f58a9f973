// Lloyd's algorithm for a fixed number of iterations. Each gives every point to its nearest centroid, and
// then moves each centroid to the mean of its points.
//
// Of centroids that are equally near, the first takes the point. A centroid without points stays where it is.
#pragma once

#include "common/workload/variant.hpp"
#include "inputs/data/dense.hpp"

namespace dwarfbench::kmeans {

using Label = std::int32_t;

// The most points that a variant may add up in its own precision. Longer sums are in f64.
inline constexpr int longest_short_sum = 256;

struct Spec {
  Index n;
  Index dimensions;
  Index clusters;
  Index iterations;

  // The elements in one set of centroids.
  DWARFBENCH_HOST_DEVICE Index set_size() const { return clusters * dimensions; }

  // The centroids start at evenly spaced points.
  DWARFBENCH_HOST_DEVICE Index first_point_of(Index cluster) const { return cluster * n / clusters; }
};

template <class T> struct Clustering {
  Spec spec{};
  Array<Label> labels;  // of the last iteration
  Array<T> path;        // a set of centroids for each iteration to start from, and then the final one

  DenseView<const T> before(Index iteration) const {
    return {&path[iteration * spec.set_size()], spec.clusters, spec.dimensions, spec.dimensions};
  }

  std::vector<ArrayRef> arrays() {
    return {{"labels", labels},
            {"centroids", &path[spec.iterations * spec.set_size()], {spec.clusters, spec.dimensions}},
            {"history", path.data(), {spec.iterations, spec.clusters, spec.dimensions}}};
  }
};

struct Kmeans {
  static constexpr const char* name = "kmeans";
  using Precisions = Types<float, double>;
  template <class T> using Shape = Spec;
  template <class T> using Operands = Dense<T>;  // a row for each point
  template <class T> using Output = Clustering<T>;
};

}  // namespace dwarfbench::kmeans
