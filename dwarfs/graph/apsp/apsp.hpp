// All-pairs shortest paths: the least total weight from every vertex to every other.
#pragma once

#include "common/workload/variant.hpp"
#include "inputs/data/dense.hpp"
#include "inputs/data/graph.hpp"

namespace dwarfbench::apsp {

struct NoOperands {};

template <class T> inline constexpr T unreached = -1;

template <class T> struct Distances {
  Dense<T> distance;  // from the row's vertex to the column's

  std::vector<ArrayRef> arrays() { return {distance.named("distance")}; }
};

struct Apsp {
  static constexpr const char* name = "apsp";
  using Precisions = Types<double, float>;
  template <class T> using Shape = WeightedGraph<T>;
  template <class T> using Operands = NoOperands;
  template <class T> using Output = Distances<T>;
};

}  // namespace dwarfbench::apsp
