// The input that the graph searches share.

#include <set>

#include "common/base/text.hpp"
#include "common/runner/plan.hpp"
#include "dwarfs/graph/graph_input.hpp"
#include "inputs/generators/graphs.hpp"
#include "inputs/generators/kronecker.hpp"
#include "inputs/readers/read.hpp"
#include "validate/support/files.hpp"

namespace dwarfbench::test::bfs_input_test {
namespace {

Request request_for(const std::string& settings, std::vector<Dataset> files = {}) {
  const Workload& bfs = find_workload("bfs");
  const Values given = parse_settings(bfs.info.params, settings);
  return {bfs.resolve("tiny", given, !files.empty()), given, 1, std::move(files)};
}

std::vector<Dataset> file(const std::string& text, const std::string& name = "a.wel") {
  return read_text(text, name).parts;
}

// "0>1:5 1>2:7", in the file's numbering.
std::string arcs_of(Request request) {
  const WeightedGraph<double> graph = graph::make_weighted_graph<double>(request);
  std::vector<std::string> arcs;
  for (Vertex v = 0; v < graph.vertices(); ++v) {
    for (Index i = graph.offsets[v]; i < graph.offsets[v + 1]; ++i) {
      arcs.push_back(cat(graph.numbering.id_of(v), ">", graph.numbering.id_of(graph.neighbours[i]), ":",
                         graph.weights[i]));
    }
  }
  return join(arcs, " ");
}

std::vector<Index> sources_of(Request request) {
  const Graph graph = graph::make_graph(request);
  std::vector<Index> ids;
  for (const Vertex v : graph::choose_sources(request, graph)) ids.push_back(graph.numbering.id_of(v));
  return ids;
}

double edges_of(Request request) {
  const Graph graph = graph::make_graph(request);
  return graph::mean_reach(graph, graph::choose_sources(request, graph)).edges;
}

TEST(GraphInput, KeepsTheLightestOfRepeatedArcsAndNoLoops) {
  const std::string text = "0 1 5\n0 1 2.5\n1 1 9\n1 0 7\n2 1 0\n";
  EXPECT_EQ(arcs_of(request_for("", file(text))), "0>1:2.5 1>0:7 2>1:0");
  EXPECT_EQ(arcs_of(request_for("undirected=true", file(text))), "0>1:2.5 1>0:2.5 1>2:0 2>1:0");
  EXPECT_EQ(arcs_of(request_for("", file("2 0\n", "a.el"))), "2>0:1");
}

TEST(GraphInput, RefusesBadWeightsOnlyWhereTheyAreUsed) {
  const std::string text = "p sp 3 2\na 1 2 4\na 3 2 -1\n";
  EXPECT_TRUE(mentions(refusal([&] { arcs_of(request_for("", file(text, "a.gr"))); }),
                       "the arc from 3 to 2 has the negative weight -1"));
  EXPECT_EQ(edges_of(request_for("", file(text, "a.gr"))), 1);
  Request huge = request_for("", file("0 1 1e300\n"));
  EXPECT_TRUE(mentions(refusal([&] { graph::make_weighted_graph<float>(huge); }), "is not an f32 value"));
  Request real = request_for("", file("0 1 0.5\n"));
  EXPECT_TRUE(mentions(refusal([&] { graph::make_weighted_graph<int>(real); }), "is not an i32 value"));
}

TEST(GraphInput, RefusesWhatIsNoGraphOrNoVertex) {
  const auto cause = [](const Request& request) { return refusal([&] { sources_of(request); }); };
  const std::string wide = "%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 3\n";
  EXPECT_TRUE(mentions(cause(request_for("", file(wide, "a.mtx"))), "must be square, and this one is 2 x 3"));
  EXPECT_TRUE(mentions(cause(request_for("source=0", file("p sp 3 1\na 1 2 4\n", "a.gr"))),
                       "the source is 0, but the graph's vertices are numbered from 1 to 3"));
  EXPECT_TRUE(mentions(cause(request_for("graph=grid n=3 source=9")), "from 0 to 8"));
  EXPECT_TRUE(
      mentions(refusal([] { graph::graph_size(request_for("graph=grid n=46341")); }), "46340 at most"));
  EXPECT_TRUE(mentions(refusal([] { request_for("graph=uniform n=5 scale=3"); }), "not both"));
}

TEST(GraphInput, SourceIsTheUsersThenTheFilesThenTheHub) {
  const std::string arcs = "a 1 2 1\na 1 2 2\na 1 1 3\na 3 1 1\na 3 2 1\n";
  const std::string named = "p max 4 5\nn 2 s\nn 4 t\n" + arcs;
  EXPECT_EQ(sources_of(request_for("source=4", file(named, "a.max"))), std::vector<Index>{4});
  EXPECT_EQ(sources_of(request_for("", file(named, "a.max"))), std::vector<Index>{2});
  EXPECT_EQ(sources_of(request_for("", file("p sp 4 5\n" + arcs, "a.gr"))), std::vector<Index>{3});
  EXPECT_EQ(sources_of(request_for("graph=grid n=5")), std::vector<Index>{12});
}

TEST(GraphInput, SeededSourcesAreDistinctAndHaveAnEdge) {
  const Graph graph = kronecker_graph(12, 1);
  const std::vector<Index> sources = sources_of(request_for("scale=12"));
  EXPECT_EQ(std::set(sources.begin(), sources.end()).size(), 8U);
  for (const Index v : sources) EXPECT_GT(graph.degree(v), 0);
}

TEST(GraphInput, HugeIdsCostNoMemoryAndSurviveStoring) {
  const std::string text = "9000000000000 5 2\n5 70000000000 3\n";
  Request request = request_for("source=123456789012", file(text));
  EXPECT_LT(graph::graph_size(request).bytes, 1e8);
  const WeightedGraph<double> graph = graph::make_weighted_graph<double>(request);
  EXPECT_EQ(graph.vertices(), 4);
  EXPECT_EQ(graph.numbering.declared, 9000000000001);

  const Dataset stored = graph::input_dataset(graph, graph::choose_sources(request, graph));
  EXPECT_EQ(arcs_of(request_for("", {stored})), "5>70000000000:3 9000000000000>5:2");
  EXPECT_EQ(sources_of(request_for("", {stored})), std::vector<Index>{123456789012});
}

TEST(GraphInput, TraversedEdgesAreThoseOfTheComponentOnceEach) {
  const std::string text = "0 1\n1 2\n2 0\n3 4\n5 0\n";
  EXPECT_EQ(edges_of(request_for("source=0", file(text, "a.el"))), 3);
  EXPECT_EQ(edges_of(request_for("source=0 undirected=true", file(text, "a.el"))), 4);
  EXPECT_EQ(edges_of(request_for("source=0", file("0 1\n1 0\n", "a.el"))), 1);
  EXPECT_EQ(edges_of(request_for("graph=grid n=10")), 180);
}

TEST(GraphInput, KroneckerGraphIsTheGeneratorsEdgesBothWays) {
  const Kronecker generator(9, 3);
  std::set<std::pair<Vertex, Vertex>> expected;
  for (Index i = 0; i < generator.edges(); ++i) {
    if (const auto [from, to] = generator.edge(i); from != to) expected.insert({{from, to}, {to, from}});
  }
  const Graph graph = kronecker_graph(9, 3);
  std::vector<std::pair<Vertex, Vertex>> arcs;
  for (Vertex v = 0; v < graph.vertices(); ++v) {
    for (Index i = graph.offsets[v]; i < graph.offsets[v + 1]; ++i) arcs.emplace_back(v, graph.neighbours[i]);
  }
  EXPECT_TRUE(std::ranges::equal(arcs, expected));
}

TEST(GraphInput, GeneratedWeightsRunFrom1To255AndAreEqualBothWays) {
  Request request = request_for("graph=uniform n=500");
  const WeightedGraph<int> graph = graph::make_weighted_graph<int>(request);
  std::map<std::pair<Vertex, Vertex>, int> weights;
  for (Vertex v = 0; v < graph.vertices(); ++v) {
    for (Index i = graph.offsets[v]; i < graph.offsets[v + 1]; ++i)
      weights[{v, graph.neighbours[i]}] = graph.weights[i];
  }
  for (const auto& [arc, weight] : weights) ASSERT_EQ(weights.at({arc.second, arc.first}), weight);
  EXPECT_EQ(std::ranges::min(graph.weights), 1);
  EXPECT_EQ(std::ranges::max(graph.weights), 255);
}

TEST(GraphInput, SettingsThatMeanTheSameMakeTheSameCase) {
  const auto id = [](const std::vector<std::string>& settings) {
    return make_plan({.names = {"bfs"}, .size = "tiny", .settings = settings}).at(0).spec.id;
  };
  EXPECT_EQ(id({"source=-1"}), id({}));
  EXPECT_EQ(id({"graph=uniform", "scale=9"}), id({"graph=uniform", "n=512"}));
}

}  // namespace
}  // namespace dwarfbench::test::bfs_input_test
