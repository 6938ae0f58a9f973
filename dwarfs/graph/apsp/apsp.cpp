#include "dwarfs/graph/apsp/apsp.hpp"

#include "common/cpu/limits.hpp"
#include "common/workload/workload.hpp"
#include "dwarfs/graph/apsp/apsp_check.hpp"
#include "dwarfs/graph/graph_input.hpp"
#include "dwarfs/graph/path_length.hpp"

namespace dwarfbench::apsp {
namespace {

// The output, and the padded matrix that the reference works in.
template <class T> double matrix_bytes(double vertices) {
  return 2 * sizeof(T) * std::pow(vertices + 128, 2);
}

struct Totals {
  Index pairs = 0;
  double longest = 0;
  CompensatedSum sum;
  bool whole = true;

  void add(double distance) {
    ++pairs;
    longest = std::max(longest, distance);
    sum.add(distance);
    whole = whole && distance < 0x1p62 && distance > -1 &&
            distance == static_cast<double>(static_cast<Index>(distance));
  }
  void merge(const Totals& other) {
    pairs += other.pairs;
    longest = std::max(longest, other.longest);
    sum.add(other.sum.high);
    sum.add(other.sum.low);
    whole = whole && other.whole;
  }

  // The two halves of a sum of whole numbers are whole, and lose nothing.
  Value exact_sum() const {
    if (!whole || sum.high >= 9e18) return sum.value();
    return static_cast<Index>(sum.high) + static_cast<Index>(sum.low);
  }
};

template <class T> struct Problem {
  WeightedGraph<T> shape;
  NoOperands operands;

  // A file's count of vertices is known only when it has been read, so its matrices are asked for then.
  static double bytes_needed(const Request& request) {
    const graph::GraphSize size = graph::graph_size(request);
    return size.bytes + size.arcs * sizeof(T) + (request.files.empty() ? matrix_bytes<T>(size.vertices) : 0);
  }

  explicit Problem(Request& request) : shape(graph::make_weighted_graph<T>(request)) {
    graph::refuse_long_paths(request, shape);
    require_host_memory(matrix_bytes<T>(static_cast<double>(shape.vertices())),
                        cat("a table of the distances between all pairs of ", shape.vertices(), " vertices"));
  }

  Distances<T> make_output() const { return {Dense<T>(shape.vertices(), shape.vertices(), shape.owned())}; }

  // Floyd and Warshall's: an addition and a minimum for each pair and each vertex between them.
  Work work() const {
    const auto n = static_cast<double>(shape.vertices());
    return {.flops = 2 * n * n * n, .bytes = n * n * sizeof(T), .items = n * n * n};
  }

  Dataset to_dataset() const {
    Dataset dataset = graph_dataset(shape);
    dataset.borrow(weights_name(shape), shape.weights);
    dataset.attributes.set("undirected", false);  // the opposite arcs are listed already
    return dataset;
  }

  Values summarize(const NoOperands& /*in*/, const Distances<T>& out) const {
    const DenseView<const T> distance = out.distance.view();
    const auto rows = Array<Totals>::from(distance.rows, [&](Index from) {
      Totals row;
      for (Index to = 0; to < distance.cols; ++to) {
        if (distance(from, to) != unreached<T>) row.add(distance(from, to));
      }
      return row;
    });
    Totals all;
    for (const Totals& row : rows) all.merge(row);

    // The ids that have no row reach themselves too.
    const Index left_out =
        std::min(shape.numbering.declared - distance.rows, std::numeric_limits<Index>::max() - all.pairs);
    return {{"vertices", shape.numbering.declared},
            {"reachable_pairs", all.pairs + left_out},
            {"max_dist", all.longest},
            {"sum_dist", all.exact_sum()},
            {"arcs", shape.arcs()}};
  }
};

std::vector<Param> params() {
  std::vector<Param> all = graph::graph_params();
  std::erase_if(all, [](const Param& param) { return param.name == "source"; });
  std::ranges::find(all, "graph", &Param::name)->fallback = "uniform";
  return all;
}

// A size sets the count of vertices, whatever the kind of graph.
void settle(Values& params, const Values& given) {
  const std::string kind = params.text("graph");
  if (kind == "grid" && !given.has("n")) params.set("n", Index{std::lround(std::sqrt(params.real("n")))});
  if (kind != "uniform") return;
  if (given.has("scale")) {
    graph::settle_uniform(params, given);
  } else {
    params.erase("scale");
  }
}

const auto registered = add_workload<Apsp, Problem, Check>({
    .dwarf = "graph",
    .about = "all-pairs shortest paths, by Floyd and Warshall's method",
    .rate_unit = "Gupdate/s",
    .params = params(),
    .sizes = {.tiny = "n=139 scale=7",
              .small = "n=1024 scale=10",
              .medium = "n=8192 scale=13",
              .large = "n=16384 scale=14"},
    .awkward = {"n=1", "n=2", "scale=7", "n=257 undirected=false", "graph=kronecker scale=8",
                "graph=grid n=21"},
    .settle = settle,
});

}  // namespace
}  // namespace dwarfbench::apsp
