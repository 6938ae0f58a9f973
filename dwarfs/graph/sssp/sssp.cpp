#include "dwarfs/graph/sssp/sssp.hpp"

#include "common/mpi/routing.hpp"
#include "common/workload/workload.hpp"
#include "dwarfs/graph/graph_input.hpp"
#include "dwarfs/graph/path_length.hpp"
#include "dwarfs/graph/sssp/sssp_check.hpp"

namespace dwarfbench::sssp {
namespace {

template <class T> struct Problem {
  const Group& group;
  WeightedGraph<T> shape;
  std::vector<Start> operands;
  std::vector<Vertex> sources;
  graph::Reach reach;
  Index all_arcs;

  // The graph and its weights, the distances, the check's marks and the reference's buckets. A rank among
  // others also has its arcs renumbered, and for each ghost a distance and an offer each way.
  static double bytes_needed(const Request& request) {
    const graph::GraphSize size = graph::graph_size(request);
    const double among_others =
        request.group->size() == 1 ? 0 : size.arcs * sizeof(T) + size.ghosts * (24 + 5 * sizeof(T));
    return size.bytes + size.arcs * sizeof(T) + size.vertices * 16 * sizeof(T) + among_others;
  }

  explicit Problem(Request& request)
      : group(*request.group),
        shape(graph::make_weighted_graph<T>(request)),
        sources(graph::choose_sources(request, shape)),
        reach(graph::mean_reach(shape, sources, group)),
        all_arcs(total_of(group, shape.arcs())) {
    graph::refuse_long_paths(request, shape);
    for (const Vertex source : sources) operands.push_back({source});
  }

  Distances<T> make_output() const { return {Array<T>(shape.vertices())}; }

  // What Dijkstra's method moves: each reached vertex's arcs and an offset to them, and every distance, once.
  Work work() const {
    const double offset_bytes = all_arcs <= most_columns ? 4 : 8;
    return {.flops = 0,
            .bytes = reach.arcs * (sizeof(Vertex) + sizeof(T)) + reach.vertices * offset_bytes +
                     static_cast<double>(shape.all_vertices()) * sizeof(T),
            .items = reach.edges};
  }

  Dataset to_dataset() const { return graph::input_dataset(shape, sources); }

  Values summarize(const Start& in, const Distances<T>& out) const {
    const Array<T>& distance = out.distance;
    const auto is_reached = [&](Index v) { return distance[v] != unreached<T>; };
    const auto if_reached = [&](Index v) { return is_reached(v) ? distance[v] : 0; };
    return {{"vertices", shape.numbering.declared},
            {"reached", static_cast<Index>(group.sum_of(sum_over(distance.size(), is_reached)))},
            {"max_dist", group.max_of(max_over(distance.size(), [&](Index v) { return distance[v]; }))},
            {"sum_dist", group.sum_of(sum_over(distance.size(), if_reached))},
            {"arcs", all_arcs},
            {"source", shape.numbering.id_of(in.source, group)}};
  }
};

const auto registered = add_workload<Sssp, Problem, Check>({
    .dwarf = "graph",
    .about = "single-source shortest paths: the distance to every vertex",
    .rate_unit = "GTEPS",
    .params = graph::graph_params(),
    .sizes = graph::graph_sizes(),
    .awkward = {"scale=1 source=0", "scale=11 source=1", "graph=grid n=1", "graph=grid n=21 source=0",
                "graph=uniform n=33 source=32", "graph=uniform n=17003 undirected=false source=7"},
    .settle = graph::settle_graph,
    .grow = graph::grow_graph,
});

}  // namespace
}  // namespace dwarfbench::sssp
