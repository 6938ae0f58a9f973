// Graphs as lists of neighbours, and how they come from and go to datasets.
#pragma once

#include <vector>

#include "inputs/data/numbering.hpp"

namespace dwarfbench {

class Dataset;

// Memory that belongs to someone else, on the host or the device. The arcs out of vertex v lead to
// neighbours[offsets[v]] up to, but not including, neighbours[offsets[v + 1]].
struct GraphView {
  Index vertices;
  const Index* offsets;
  const Vertex* neighbours;

  DWARFBENCH_HOST_DEVICE Range arcs_of(Index v) const { return {offsets[v], offsets[v + 1]}; }
  DWARFBENCH_HOST_DEVICE Index degree(Index v) const { return offsets[v + 1] - offsets[v]; }
};

// Each vertex's neighbours ascend, without repeats or self-loops.
//
// In a group, a rank holds the arcs out of its share of the vertices. Heads are numbered as in the whole
// graph. The functions that count or take a vertex are about the part, whose vertex 0 is owned().begin.
struct Graph {
  Array<Index> offsets;
  Array<Vertex> neighbours;
  bool symmetric = false;  // every arc has an opposite, though perhaps of another weight
  Numbering numbering;

  Range owned() const { return numbering.owned; }
  Index all_vertices() const { return numbering.vertices; }

  Index vertices() const { return offsets.size() - 1; }
  Index arcs() const { return neighbours.size(); }
  Range arcs_of(Index v) const { return {offsets[v], offsets[v + 1]}; }
  Index degree(Index v) const { return arcs_of(v).size(); }
  std::span<const Vertex> heads_of(Index v) const {
    return {neighbours.data() + offsets[v], neighbours.data() + offsets[v + 1]};
  }
  GraphView view() const { return {vertices(), offsets.data(), neighbours.data()}; }
};

template <class T> struct WeightedGraph : Graph {
  Array<T> weights;  // one for each arc
};

// The graph with every arc turned round: a whole one, or a rank's part.
Graph transpose(const Graph& graph);
Graph transpose(const Graph& part, const Group& group);

struct GraphReading {
  bool undirected = false;     // adds the opposite of every arc
  bool weighted = false;       // otherwise `weights` stays empty, and the file's may be negative
  std::vector<Index> sources;  // ids that must become vertices, even without an arc
  bool capacities = false;     // the weights of repeated arcs add up
};

// Entry (i, j) is the arc from i to j. Of repeated arcs the lightest counts, unless the weights are
// capacities. Without weights, each arc weighs 1.
WeightedGraph<double> read_graph(const Dataset& file, const GraphReading& reading,
                                 const Group& group = one_process);

// A rank's part does not know the ids of its heads. Its dataset has their vertices, and serves only digests.
inline bool is_stored_by_ids(const Graph& graph) {
  return graph.numbering.skips_ids() && graph.vertices() == graph.all_vertices();
}

// The dataset borrows the graph. Weights go into it under weights_name().
Dataset graph_dataset(const Graph& graph);
inline const char* weights_name(const Graph& graph) { return is_stored_by_ids(graph) ? "value" : "values"; }

}  // namespace dwarfbench
