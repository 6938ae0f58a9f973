// Maximum flow: the most that a network can carry from its source to its sink, and the cut that proves it.
#pragma once

#include "common/workload/variant.hpp"
#include "inputs/data/graph.hpp"

namespace dwarfbench::maxflow {

// Variants number arcs, and an opposite for each, in 32 bits.
inline constexpr Index most_arcs = (Index{1} << 30) - 1;

// The weights are the capacities. T holds the sum of those at any vertex but the source and the sink.
template <class T> struct Network : WeightedGraph<T> {
  Vertex source = 0;
  Vertex sink = 0;
};

struct NoOperands {};

using Side = std::int32_t;
inline constexpr Side sink_side = 0;  // the vertex could send more to the sink
inline constexpr Side source_side = 1;

template <class T> struct FlowAndCut {
  Array<T> flow;     // for each arc
  Array<Side> side;  // for each vertex

  std::vector<ArrayRef> arrays() { return {{"flow", flow}, {"side", side}}; }
};

struct Maxflow {
  static constexpr const char* name = "maxflow";
  using Precisions = Types<std::int32_t, std::int64_t>;
  template <class T> using Shape = Network<T>;
  template <class T> using Operands = NoOperands;
  template <class T> using Output = FlowAndCut<T>;
};

}  // namespace dwarfbench::maxflow
