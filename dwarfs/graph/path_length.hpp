// How long a shortest path can be.
#pragma once

#include "common/base/text.hpp"
#include "common/workload/problem.hpp"
#include "inputs/data/graph.hpp"

namespace dwarfbench::graph {

// A path leaves each vertex once at most, so none is longer than the sum of their heaviest arcs.
template <class T> double longest_path_bound(const WeightedGraph<T>& graph, const Group& group) {
  return group.sum_of(sum_over(graph.vertices(), [&](Index v) {
    T heaviest = 0;
    for (Index arc = graph.offsets[v]; arc < graph.offsets[v + 1]; ++arc)
      heaviest = std::max(heaviest, graph.weights[arc]);
    return static_cast<double>(heaviest);
  }));
}

template <class T> void refuse_long_paths(const Request& request, const WeightedGraph<T>& graph) {
  if (request.files.empty() || longest_path_bound(graph, *request.group) < checkable_limit<T>) return;
  request.files[0].fail(cat("the weights are too large for ", precision_name<T>,
                            ": the length of a path could pass ", checkable_limit<T>));
}

}  // namespace dwarfbench::graph
