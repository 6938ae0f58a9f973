#include "dwarfs/graph/maxflow/maxflow.hpp"

#include "common/workload/workload.hpp"
#include "dwarfs/graph/maxflow/maxflow_check.hpp"
#include "dwarfs/graph/maxflow/maxflow_input.hpp"
#include "inputs/data/entries.hpp"

namespace dwarfbench::maxflow {
namespace {

template <class T> struct Problem {
  Network<T> shape;
  NoOperands operands;

  // The network, the flow and the check's incoming arcs; then a variant's residual network, in which an arc
  // of a file may need an opposite. That is more than reading the file takes.
  static double bytes_needed(const Request& request) {
    constexpr double per_vertex = 64 + 3 * sizeof(T);
    constexpr double per_arc = 12 + 2 * sizeof(T);
    constexpr double per_slot = 12 + 2 * sizeof(T);
    if (request.files.empty())
      return std::pow(request.params.real("n"), 2) * (per_vertex + 6 * per_arc + 4 * per_slot);
    const EntryCounts counts = count_entries(request.files[0]);
    return static_cast<double>(vertices_at_most(counts.rows, counts.size)) * (per_vertex + 4 * per_slot) +
           static_cast<double>(counts.size) * (16 + per_arc + 2 * per_slot);
  }

  explicit Problem(Request& request) : shape(make_network<T>(request)) {}

  FlowAndCut<T> make_output() const { return {Array<T>(shape.arcs()), Array<Side>(shape.vertices())}; }

  // Each arc's capacity and flow, and each vertex's side, once. A grid needs no list of heads.
  Work work() const {
    const auto arcs = static_cast<double>(shape.arcs());
    return {.bytes = arcs * 2 * sizeof(T) + static_cast<double>(shape.vertices()) * sizeof(Side),
            .items = arcs};
  }

  Dataset to_dataset() const {
    Dataset dataset = graph_dataset(shape);
    dataset.borrow(weights_name(shape), shape.weights);
    dataset.attributes.set("source", shape.numbering.id_of(shape.source));
    dataset.attributes.set("sink", shape.numbering.id_of(shape.sink));
    return dataset;
  }

  Values summarize(const NoOperands& /*in*/, const FlowAndCut<T>& out) const {
    std::uint64_t value = 0;  // unsigned, since a wrong answer may overflow it
    for (Index arc = shape.offsets[shape.source]; arc < shape.offsets[shape.source + 1]; ++arc)
      value += out.flow[arc];
    for (Index arc = 0; arc < shape.arcs(); ++arc) {
      if (shape.neighbours[arc] == shape.source) value -= out.flow[arc];
    }
    return {{"flow", static_cast<Index>(value)},
            {"sink_side", Index{std::ranges::count(out.side, sink_side)}},
            {"vertices", shape.numbering.declared},
            {"arcs", shape.arcs()}};
  }
};

Param terminal_param(const std::string& name) {
  return {.name = name,
          .help = "the " + name + ", in the file's numbering; -1 leaves the choice to the input",
          .fallback = Index{-1},
          .least = -1,
          .most = 9.2e18};
}

void settle_terminals(Values& params, const Values& /*given*/) {
  for (const char* name : {"source", "sink"}) {
    if (params.integer(name) < 0) params.erase(name);
  }
}

const auto registered = add_workload<Maxflow, Problem, Check>({
    .dwarf = "graph",
    .about = "maximum flow and minimum cut, by push-relabel",
    .rate_unit = "Garc/s",
    .params =
        {{.name = "n", .help = "the side of the image to segment", .most = largest_side, .generator = true},
         {.name = "smoothness",
          .help = "the capacity between equal neighbours; with more, flow travels further",
          .fallback = Index{256},
          .least = 0,
          .most = 1e6,
          .generator = true},
         terminal_param("source"),
         terminal_param("sink")},
    .sizes = {.tiny = "n=19", .small = "n=256", .medium = "n=1024", .large = "n=2048"},
    .awkward = {"n=1", "n=2", "n=32 smoothness=0", "n=33 smoothness=5000", "n=12 source=5 sink=100", "n=131",
                "n=200 smoothness=2000"},
    .settle = settle_terminals,
});

}  // namespace
}  // namespace dwarfbench::maxflow
