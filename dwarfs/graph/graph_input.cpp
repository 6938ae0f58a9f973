#include "dwarfs/graph/graph_input.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <variant>

#include "common/base/text.hpp"
#include "common/mpi/ghosts.hpp"
#include "inputs/data/entries.hpp"
#include "inputs/generators/graphs.hpp"
#include "inputs/generators/kronecker.hpp"

namespace dwarfbench::graph {
namespace {

constexpr int seeded_sources = 8;
constexpr Index most_listed_sources = 4096;

// The ids that the user or the file asks to start from.
std::vector<Index> named_sources(const Request& request) {
  if (request.params.has("source") && request.params.integer("source") >= 0)
    return {request.params.integer("source")};
  if (request.files.empty()) return {};
  const Dataset& file = request.files[0];
  if (file.attributes.has("source")) return {file.integer("source", 0, std::numeric_limits<Index>::max())};
  if (!file.has("sources")) return {};
  if (const Index count = file.length("sources"); count < 1 || count > most_listed_sources)
    file.fail(cat("'sources' must list from 1 to ", most_listed_sources, " vertices, not ", count));
  const Array<Index> ids = file.read<Index>("sources");
  return {ids.begin(), ids.end()};
}

Vertex source_vertex(const Request& request, const Numbering& numbering, Index id) {
  if (const std::optional<Vertex> vertex = numbering.vertex_of(id, *request.group)) return *vertex;
  request.refuse(cat("the source is ", id, ", but the graph's vertices are numbered from ",
                     numbering.first_id, " to ", numbering.declared - 1 + numbering.first_id));
}

// The first of highest out-degree.
Vertex hub_of(const Graph& graph, const Group& group) {
  struct Candidate {
    Index degree = -1;
    Index vertex = 0;
  };
  Candidate best;
  for (Index v = 0; v < graph.vertices(); ++v) {
    if (graph.degree(v) > best.degree) best = {graph.degree(v), graph.owned().begin + v};
  }
  return static_cast<Vertex>(std::ranges::max(gather_values(group, best), {}, &Candidate::degree).vertex);
}

std::vector<Vertex> default_sources(const Request& request, const Graph& graph) {
  if (!request.files.empty()) return {hub_of(graph, *request.group)};
  if (request.params.text("graph") != "grid")
    return random_sources(graph, seeded_sources, request.seed, *request.group);
  const Index n = request.params.integer("n");
  return {static_cast<Vertex>(n / 2 * n + n / 2)};
}

Graph generate(Request& request) {
  Values& params = request.params;
  const std::string kind = params.text("graph");
  const bool directed = request.given.has("undirected") && !params.flag("undirected");
  if (directed && kind != "uniform") throw InputError(cat("graph=", kind, " is always undirected"));
  params.set("undirected", !directed);
  const Group& group = *request.group;
  if (kind == "kronecker")
    return kronecker_graph(static_cast<int>(params.integer("scale")), request.seed, group);
  if (kind == "grid") return grid_graph(params.integer("n"), group);
  return uniform_graph(params.integer("n"), !directed, request.seed, group);
}

WeightedGraph<double> read(const Request& request, bool weighted) {
  return read_graph(request.files[0], {request.params.flag("undirected"), weighted, named_sources(request)},
                    *request.group);
}

// Marks the owned vertices that `source` reaches.
Reach explore(const Graph& graph, Vertex source, std::vector<bool>& seen, const Group& group) {
  const Index first = graph.owned().begin;
  seen.assign(graph.vertices(), false);
  const auto visit = [&](Vertex v, std::monostate) {
    if (seen[v - first]) return false;
    seen[v - first] = true;
    return true;
  };
  std::vector<Vertex> queue;
  if (graph.owned().contains(source) && visit(source, {})) queue.push_back(source);

  Index vertices = 0;
  Index arcs = 0;
  const auto follow = [&](Vertex v, auto post) {
    ++vertices;
    arcs += graph.degree(v - first);
    for (const Vertex head : graph.heads_of(v - first)) post(head, {});
  };
  spread<std::monostate>(group, graph.all_vertices(), std::move(queue), follow, visit);
  arcs = total_of(group, arcs);
  return {static_cast<double>(total_of(group, vertices)), static_cast<double>(arcs),
          static_cast<double>(graph.symmetric ? arcs / 2 : arcs)};
}

// `reach` is how far apart the numbers of an arc's ends may be.
GraphSize part_of(GraphSize whole, double reach, const Group& group) {
  const double ranks = group.size();
  if (ranks == 1) return whole;
  const double arcs = whole.arcs / ranks;
  constexpr double on_their_way = 2;  // bytes for each arc, in one round of routing
  return {whole.vertices / ranks, arcs,
          whole.bytes / ranks + on_their_way * arcs + Ghosts::bytes_for(whole.vertices),
          std::min({whole.vertices - whole.vertices / ranks, 2 * arcs, 2 * reach})};
}

}  // namespace

std::vector<Param> graph_params() {
  return {{.name = "graph",
           .help = "the generator",
           .fallback = "kronecker",
           .choices = {"kronecker", "grid", "uniform"},
           .generator = true},
          {.name = "scale",
           .help = "2^scale vertices",
           .most = Kronecker::largest_scale,
           .generator = true,
           .only_with = "graph=kronecker,uniform"},
          {.name = "n",
           .help = "the grid's side, or the uniform graph's vertices in place of 2^scale",
           .generator = true,
           .only_with = "graph=grid,uniform"},
          {.name = "source",
           .help = "the vertex to start from, in the file's numbering; -1 leaves the choice to the input",
           .fallback = Index{-1},
           .least = -1,
           .most = 9.2e18},
          {.name = "undirected", .help = "adds the opposite of each of a file's arcs", .fallback = false}};
}

Sizes graph_sizes() {
  return {.tiny = "scale=8 n=19",
          .small = "scale=16 n=256",
          .medium = "scale=20 n=1024",
          .large = "scale=22 n=2048"};
}

void settle_graph(Values& params, const Values& given) {
  if (params.integer("source") < 0) params.erase("source");
  if (params.text("graph") == "uniform") settle_uniform(params, given);
}

void settle_uniform(Values& params, const Values& given) {
  if (given.has("n") && given.has("scale")) throw InputError("graph=uniform takes n or scale, not both");
  if (!given.has("n")) params.set("n", Index{1} << params.integer("scale"));
  params.erase("scale");
}

void grow_graph(Values& params, int ranks) {
  const std::string& kind = params.text("graph");
  if (kind == "kronecker") {
    params.set("scale", params.integer("scale") + Index{std::lround(std::log2(ranks))});
  } else {
    params.set("n", Index{std::lround(params.real("n") * (kind == "grid" ? std::sqrt(ranks) : ranks))});
  }
}

GraphSize graph_size(const Request& request) {
  const Values& params = request.params;
  if (!request.files.empty()) {
    const EntryCounts counts = count_entries(request.files[0], *request.group);
    const auto vertices = static_cast<double>(vertices_at_most(counts.rows, counts.size));
    const auto listed = static_cast<double>(counts.size);
    const double arcs = params.flag("undirected") ? 2 * listed : listed;
    return part_of({vertices, arcs, 32 * vertices + 40 * listed + 28 * arcs}, vertices, *request.group);
  }

  const std::string& kind = params.text("graph");
  const double n = kind == "kronecker" ? std::exp2(params.real("scale")) : params.real("n");
  if (kind == "grid" && n > largest_grid_side) {
    throw InputError(cat("graph=grid has n^2 vertices, so n can be ", largest_grid_side, " at most, not ",
                         params.integer("n")));
  }
  if (n > most_columns) throw InputError(cat("that is ", n, " vertices, and the limit is ", most_columns));
  const double vertices = kind == "grid" ? n * n : n;
  const double arcs = vertices * (kind == "grid" ? 4 : 2 * edges_per_vertex);
  return part_of({vertices, arcs, 24 * vertices + 2 * sizeof(Vertex) * arcs}, n, *request.group);
}

Graph make_graph(Request& request) {
  if (request.files.empty()) return generate(request);
  WeightedGraph<double> graph = read(request, false);
  return std::move(static_cast<Graph&>(graph));
}

template <class T> WeightedGraph<T> make_weighted_graph(Request& request) {
  if (request.files.empty()) {
    Graph graph = generate(request);
    Array<T> weights = random_weights<T>(graph, request.seed);
    return {std::move(graph), std::move(weights)};
  }
  WeightedGraph<double> graph = read(request, true);
  const Group& group = *request.group;
  group.together([&] {
    for (const double weight : graph.weights) {
      if (weight > std::numeric_limits<T>::max() || (std::is_integral_v<T> && weight != std::trunc(weight)))
        request.files[0].fail(cat("the weight ", weight, " is not an ", precision_name<T>, " value"));
    }
  });
  // A weight that is negligible beside the others may round to zero, but not all of them.
  const double heaviest = group.max_of(max_over(graph.arcs(), [&](Index i) { return graph.weights[i]; }));
  if (heaviest > 0 && static_cast<T>(heaviest) == 0) {
    request.files[0].fail(cat("the largest weight, ", heaviest, ", is too small for ", precision_name<T>,
                              "; scale the weights"));
  }
  auto weights = Array<T>::from(graph.arcs(), [&](Index i) { return graph.weights[i]; });
  return {std::move(static_cast<Graph&>(graph)), std::move(weights)};
}

template WeightedGraph<std::int32_t> make_weighted_graph(Request&);
template WeightedGraph<float> make_weighted_graph(Request&);
template WeightedGraph<double> make_weighted_graph(Request&);

std::vector<Vertex> choose_sources(Request& request, const Graph& graph) {
  std::vector<Vertex> sources;
  for (const Index id : named_sources(request))
    sources.push_back(source_vertex(request, graph.numbering, id));
  if (sources.empty()) sources = default_sources(request, graph);
  if (sources.size() == 1) request.params.set("source", graph.numbering.id_of(sources[0], *request.group));
  return sources;
}

Reach mean_reach(const Graph& graph, const std::vector<Vertex>& sources, const Group& group) {
  std::vector<bool> seen;
  Reach last;
  Reach sum;
  for (const Vertex source : sources) {
    const bool was_seen =
        !seen.empty() && graph.owned().contains(source) && seen[source - graph.owned().begin];
    const bool same_component = graph.symmetric && group.max_of(was_seen ? 1 : 0) > 0;
    if (!same_component) last = explore(graph, source, seen, group);
    sum = {sum.vertices + last.vertices, sum.arcs + last.arcs, sum.edges + last.edges};
  }
  const auto count = static_cast<double>(sources.size());
  return {sum.vertices / count, sum.arcs / count, sum.edges / count};
}

Dataset input_dataset(const Graph& graph, const std::vector<Vertex>& sources) {
  Dataset dataset = graph_dataset(graph);
  dataset.attributes.set("undirected", false);  // the opposite arcs are listed already
  std::vector<Index> ids;
  for (const Vertex v : sources) {
    if (graph.owned().contains(v)) ids.push_back(graph.numbering.id_of(v));
  }
  dataset.keep("sources", std::move(ids));
  return dataset;
}

}  // namespace dwarfbench::graph
