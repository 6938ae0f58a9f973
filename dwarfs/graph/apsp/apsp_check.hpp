// Every distance is checked: by a certificate where sums are exact, and otherwise by Dijkstra's method.
#pragma once

#include "common/workload/check.hpp"
#include "dwarfs/graph/apsp/apsp.hpp"

namespace dwarfbench::apsp {

template <class T> class Check {
 public:
  Check(const WeightedGraph<T>& graph, const NoOperands& in, const Group& group);
  Verdict operator()(const Distances<T>& out) const;

 private:
  Verdict by_certificate(DenseView<const T> distance) const;
  Verdict by_dijkstra(DenseView<const T> distance) const;

  const WeightedGraph<T>* graph_;
  bool whole_weights_;
  bool has_certificate_;
};

}  // namespace dwarfbench::apsp
