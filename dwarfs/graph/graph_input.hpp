// The input that the graph searches share: its parameters, the graph, the sources and the count of work.
// In a group, the graph is the rank's part, and whatever takes the request or the group is collective.
#pragma once

#include <vector>

#include "common/workload/registry.hpp"
#include "inputs/data/graph.hpp"

namespace dwarfbench::graph {

// For a WorkloadInfo's `params`, `sizes`, `settle` and `grow`.
std::vector<Param> graph_params();
Sizes graph_sizes();
void settle_graph(Values& params, const Values& given);
void grow_graph(Values& params, int ranks);

// The part of settle_graph() that turns the uniform graph's `scale` into `n`.
void settle_uniform(Values& params, const Values& given);

// Upper bounds, known before the graph is made. A rank is taken to have an even share.
struct GraphSize {
  double vertices;
  double arcs;
  double bytes;       // on the host, for the graph without its weights and for all that making it takes
  double ghosts = 0;  // other ranks' vertices that have an arc to or from this one's
};
GraphSize graph_size(const Request& request);

// From the generator or the file. T is float, double or std::int32_t; a weight that T cannot hold is refused.
Graph make_graph(Request& request);
template <class T> WeightedGraph<T> make_weighted_graph(Request& request);

// The first of these that applies: the parameter `source`, which a file's attribute also sets; a file's array
// `sources`; a file's vertex of highest out-degree; the grid's centre; eight seeded vertices that have an
// arc.
std::vector<Vertex> choose_sources(Request& request, const Graph& graph);

// What one search reaches, as a mean over the sources. It takes a serial search, so keep the result.
struct Reach {
  double vertices = 0;
  double arcs = 0;
  double edges = 0;  // Graph500's count, for TEPS: half the arcs of a symmetric graph, and otherwise all
};
Reach mean_reach(const Graph& graph, const std::vector<Vertex>& sources, const Group& group = one_process);

// What `generate` stores. The dataset borrows the graph. A part lists the sources that it owns.
Dataset input_dataset(const Graph& graph, const std::vector<Vertex>& sources);

template <class T> Dataset input_dataset(const WeightedGraph<T>& graph, const std::vector<Vertex>& sources) {
  Dataset dataset = input_dataset(static_cast<const Graph&>(graph), sources);
  dataset.borrow(weights_name(graph), graph.weights);
  return dataset;
}

}  // namespace dwarfbench::graph
