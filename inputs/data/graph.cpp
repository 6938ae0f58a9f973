#include "inputs/data/graph.hpp"

#include <algorithm>
#include <atomic>

#include "common/base/text.hpp"
#include "common/mpi/routing.hpp"
#include "inputs/data/entries.hpp"

namespace dwarfbench {
namespace {

struct Arc {
  Vertex head;
  double weight;

  auto operator<=>(const Arc&) const = default;
};

void refuse_negative_weights(const Dataset& file, const Entries& arcs, bool capacities) {
  for (Index i = 0; i < arcs.size(); ++i) {
    if (arcs.value[i] >= 0) continue;
    file.fail(cat("the arc from ", arcs.row[i] + arcs.first_id, " to ", arcs.col[i] + arcs.first_id,
                  " has the negative ", capacities ? "capacity " : "weight ", arcs.value[i],
                  capacities ? "; flows need capacities" : "; shortest paths need weights", " of 0 or more"));
  }
}

// The arcs are sorted. The first to each head gets the weight of all.
void add_up_repeats(std::span<Arc> arcs) {
  for (Index k = std::ssize(arcs) - 1; k > 0; --k) {
    if (arcs[k - 1].head == arcs[k].head) arcs[k - 1].weight += arcs[k].weight;
  }
}

// Groups the arcs by tail, on the ranks that own them, and keeps one to each head.
WeightedGraph<double> gather(const Entries& listed, const Numbering& numbering, const GraphReading& reading,
                             const Group& group) {
  const auto post_arcs = [&](Range some, auto post) {
    for (Index i = some.begin; i < some.end; ++i) {
      if (listed.row[i] == listed.col[i]) continue;
      post(listed.row[i], Arc{static_cast<Vertex>(listed.col[i]), listed.value[i]});
      if (reading.undirected) post(listed.col[i], Arc{static_cast<Vertex>(listed.row[i]), listed.value[i]});
    }
  };
  Lists<Arc> arcs =
      route_into_lists<Arc>(group, numbering.vertices, numbering.owned, {0, listed.size()}, post_arcs);

  const Index vertices = numbering.owned.size();
  WeightedGraph<double> graph;
  graph.offsets = Array<Index>(vertices + 1, 0);
#pragma omp parallel for schedule(dynamic, 256)
  for (Index v = 0; v < vertices; ++v) {
    const std::span<Arc> own = arcs.of(v);
    std::ranges::sort(own);
    if (reading.capacities) add_up_repeats(own);
    graph.offsets[v] = std::ranges::unique(own, {}, &Arc::head).begin() - own.begin();
  }
  graph.neighbours = Array<Vertex>(counts_to_offsets(graph.offsets));
  graph.weights = Array<double>(reading.weighted ? graph.arcs() : 0);
#pragma omp parallel for schedule(static)
  for (Index v = 0; v < vertices; ++v) {
    for (Index k = 0; k < graph.degree(v); ++k) {
      graph.neighbours[graph.offsets[v] + k] = arcs.of(v)[k].head;
      if (reading.weighted) graph.weights[graph.offsets[v] + k] = arcs.of(v)[k].weight;
    }
  }
  return graph;
}

// For route(): the tail of each arc goes to its head.
auto tails_to_heads(const Graph& graph) {
  return [&graph](Range some, auto post) {
    for (Index v = some.begin; v < some.end; ++v) {
      for (const Vertex head : graph.heads_of(v)) post(head, static_cast<Vertex>(graph.owned().begin + v));
    }
  };
}

bool is_symmetric(const Graph& graph, const Group& group) {
  std::atomic<bool> one_way = false;
  route<Vertex>(
      group, graph.all_vertices(), {0, graph.vertices()}, tails_to_heads(graph),
      [&](Index head, Vertex tail) {
        if (!one_way && !std::ranges::binary_search(graph.heads_of(head - graph.owned().begin), tail))
          one_way = true;
      });
  return group.max_of(one_way ? 1 : 0) == 0;
}

}  // namespace

Graph transpose(const Graph& graph) {
  Array<Index> offsets(graph.vertices() + 1, 0);
  for (const Vertex head : graph.neighbours) ++offsets[head];
  Array<Vertex> tails(counts_to_offsets(offsets), 0);
  auto next = Array<Index>::from(graph.vertices(), [&](Index v) { return offsets[v]; });
  for (Vertex v = 0; v < graph.vertices(); ++v) {
    for (Index i = graph.offsets[v]; i < graph.offsets[v + 1]; ++i) tails[next[graph.neighbours[i]]++] = v;
  }
  return {std::move(offsets), std::move(tails), graph.symmetric, graph.numbering};
}

Graph transpose(const Graph& part, const Group& group) {
  Lists<Vertex> tails = route_into_lists<Vertex>(group, part.all_vertices(), part.owned(),
                                                 {0, part.vertices()}, tails_to_heads(part));
#pragma omp parallel for schedule(dynamic, 256)
  for (Index v = 0; v < part.vertices(); ++v) std::ranges::sort(tails.of(v));
  return {std::move(tails.offsets), std::move(tails.items), part.symmetric, part.numbering};
}

WeightedGraph<double> read_graph(const Dataset& file, const GraphReading& reading, const Group& group) {
  Entries arcs = read_entries(file, group);
  if (arcs.rows != arcs.cols)
    file.fail(cat("a graph's matrix must be square, and this one is ", arcs.rows, " x ", arcs.cols));
  if (reading.weighted) group.together([&] { refuse_negative_weights(file, arcs, reading.capacities); });

  Numbering numbering = number_vertices(arcs, reading.sources, group);
  if (numbering.vertices > most_columns)
    file.fail(cat("the graph has ", numbering.vertices, " vertices; the limit is ", most_columns));
  WeightedGraph<double> graph = gather(arcs, numbering, reading, group);
  graph.numbering = std::move(numbering);
  graph.symmetric = reading.undirected || is_symmetric(graph, group);
  return graph;
}

Dataset graph_dataset(const Graph& graph) {
  const Numbering& numbering = graph.numbering;
  Dataset dataset;
  dataset.attributes = {{"cols", numbering.declared}, {"first_id", numbering.first_id}};
  if (!is_stored_by_ids(graph)) {
    dataset.borrow("row_offsets", graph.offsets);
    dataset.borrow("columns", graph.neighbours);
    return dataset;
  }
  std::vector<Index> tails;
  std::vector<Index> heads;
  for (Vertex v = 0; v < graph.vertices(); ++v)
    tails.insert(tails.end(), graph.degree(v), numbering.id_of(v));
  heads.reserve(graph.arcs());
  for (const Vertex head : graph.neighbours) heads.push_back(numbering.id_of(head));
  dataset.keep("row", std::move(tails));
  dataset.keep("col", std::move(heads));
  dataset.attributes.set("rows", numbering.declared);
  return dataset;
}

}  // namespace dwarfbench
