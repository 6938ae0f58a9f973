#include <cmath>
#include <queue>

#include "common/base/text.hpp"
#include "dwarfs/graph/sssp/search.hpp"
#include "inputs/generators/graphs.hpp"
#include "inputs/hdf5/hdf5.hpp"
#include "inputs/readers/read.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::sssp_test {
namespace {

using List = std::vector<double>;

const Workload& workload() { return find_workload("sssp"); }

// Lines of "tail head weight", with ids from 0.
std::unique_ptr<AnyProblem> from_arcs(const std::string& arcs, const std::string& precision = "f32",
                                      const std::string& settings = "source=0") {
  return make_problem(workload(), precision, settings, read_text(arcs, "arcs.wel").parts);
}

List distances_in(AnyProblem& problem) {
  const ArrayRef distance = problem.output()[0];
  List values(distance.size());
  for (Index v = 0; v < distance.size(); ++v) values[v] = element(distance, v);
  return values;
}

List solve(AnyProblem& problem, const Subject& subject) {
  const Measurement result = measure_once(problem, subject);
  EXPECT_STREQ(name_of(result.status), "ok") << result.reason;
  return distances_in(problem);
}

// The direct arc to 3 loses to three light ones, the lighter of two repeats counts, and 4 has only an arc
// out.
const char* const detour = "0 3 9\n0 1 5\n0 1 1.5\n1 2 2\n2 3 0.25\n4 0 1\n3 3 0\n";

const bool by_hand = for_each_variant("sssp", "KnownAnswer", [](const Subject& subject) {
  const auto problem = from_arcs(detour, subject.precision);
  EXPECT_EQ(solve(*problem, subject), (List{0, 1.5, 3.5, 3.75, -1}));
  EXPECT_EQ(problem->summary(0).to_string(),
            "vertices=5 reached=4 max_dist=3.75 sum_dist=8.75 arcs=5 source=0");
  EXPECT_EQ(problem->work().items, 4);
  EXPECT_EQ(solve(*from_arcs(detour, subject.precision, "source=3 undirected=true"), subject),
            (List{3.75, 2.25, 0.25, 0, 4.75}));
  EXPECT_EQ(solve(*from_arcs(detour, subject.precision, "source=3"), subject), (List{-1, -1, -1, 0, -1}));
});

// Cycles of no weight: through the source, beyond an arc of weight 5, and out of reach.
const char* const free_cycles = "0 1 0\n1 0 -0\n1 2 5\n2 3 0\n3 4 0\n4 2 0\n5 6 0\n6 5 0\n";

const bool zeros = for_each_variant("sssp", "ZeroWeights", [](const Subject& subject) {
  EXPECT_EQ(solve(*from_arcs(free_cycles, subject.precision), subject), (List{0, 0, 5, 5, 5, -1, -1}));
  EXPECT_EQ(solve(*from_arcs("0 1 0\n1 2 0\n2 0 0\n", subject.precision), subject), (List{0, 0, 0}));
});

template <class T> List dijkstra(const Graph& graph, const Array<double>& weights) {
  List distance(graph.vertices(), -1);
  std::priority_queue<std::pair<T, Vertex>, std::vector<std::pair<T, Vertex>>, std::greater<>> heap;
  for (heap.push({0, 0}); !heap.empty();) {
    const auto [length, v] = heap.top();
    heap.pop();
    if (distance[v] >= 0) continue;
    distance[v] = length;
    for (Index arc = graph.offsets[v]; arc < graph.offsets[v + 1]; ++arc)
      heap.push({length + static_cast<T>(weights[arc]), graph.neighbours[arc]});
  }
  return distance;
}

// `weight` turns a uniform number from 0 to 1 into a weight.
void expect_dijkstras_answer(const Subject& subject, const Graph& graph,
                             const std::function<double(double)>& weight) {
  const RandomStream random{3, 1};
  const auto weights = Array<double>::from(
      graph.arcs(), [&](Index arc) { return weight(random.bits(arc) % 100003 / 100003.0); });
  Dataset file = graph_dataset(graph);
  file.borrow("values", weights);
  EXPECT_EQ(solve(*make_problem(workload(), subject.precision, "source=0", {file}), subject),
            subject.precision == "f32" ? dijkstra<float>(graph, weights) : dijkstra<double>(graph, weights));
}

const bool reals = for_each_variant("sssp", "RealWeightsOfAnyScale", [](const Subject& subject) {
  for (const Graph& graph : {grid_graph(30), uniform_graph(300, false, 2)}) {
    for (const double scale : {1e-42, 1e-9, 1.0, 1e30})  // the first is subnormal in f32
      expect_dijkstras_answer(subject, graph, [&](double u) { return scale * u; });
    expect_dijkstras_answer(subject, graph, [](double u) { return std::pow(10, 50 * u - 25); });
    expect_dijkstras_answer(subject, graph, [](double u) { return u < 0.4 ? 0 : u; });
  }
});

// Longer than all the reference's buckets together, and than the steps that a block may run ahead.
const bool path = for_each_variant("sssp", "LongPath", [](const Subject& subject) {
  std::string arcs;
  List expected = {0};
  for (int v = 0; v < 4500; ++v) {
    arcs += cat(v, " ", v + 1, " 3\n");
    expected.push_back(3.0 * (v + 1));
  }
  EXPECT_EQ(solve(*from_arcs(arcs, subject.precision, "source=0 undirected=true"), subject), expected);
});

// Enough arcs for rounds that keep a GPU busy, and for the queues of blocks to overflow.
const bool crowded = for_each_variant("sssp", "CrowdedRounds", [](const Subject& subject) {
  for (const char* settings :
       {"graph=uniform scale=17 source=1", "graph=uniform scale=17 source=1 undirected=false"}) {
    const Measurement result = measure_once(*make_problem(workload(), subject.precision, settings), subject);
    ASSERT_STREQ(name_of(result.status), "ok") << result.reason;
    EXPECT_GT(result.summary.integer("reached"), 131000);
  }
});

void expect_corpus_answer(const Subject& subject, const TableRow& expected, const std::string& file) {
  SCOPED_TRACE(file + " from " + expected.at("source"));
  const auto problem =
      make_problem(workload(), subject.precision, "source=" + expected.at("source"), read_files({file}));
  const Measurement result = measure_once(*problem, subject);
  ASSERT_STREQ(name_of(result.status), "ok") << result.reason;
  const bool weighted = expected.at("sum_dist") != "-";
  for (const auto& [field, column] : {std::pair{"vertices", "vertices"},
                                      {"arcs", "simple_arcs"},
                                      {"reached", "reached"},
                                      {"max_dist", weighted ? "max_dist" : "max_depth"},
                                      {"sum_dist", weighted ? "sum_dist" : "sum_depth"}})
    EXPECT_EQ(result.summary.real(field), std::stod(expected.at(column))) << field;
}

const bool corpus = for_each_variant("sssp", "Corpus", [](const Subject& subject) {
  SKIP_WITHOUT_CORPUS();
  const Scratch folder;
  const std::vector<TableRow> rows = corpus_table("expected_graphs.tsv");
  ASSERT_FALSE(rows.empty());
  for (const TableRow& expected : rows) {
    const std::string file = corpus_path("graphs/" + expected.at("file"));
    expect_corpus_answer(subject, expected, file);
    write_hdf5(folder.path("converted.h5"), {{"", read_files({file})[0]}});
    expect_corpus_answer(subject, expected, folder.path("converted.h5"));
  }
});

Verdict judge(const std::string& arcs, const List& claimed, const std::string& precision = "f32") {
  const auto problem = from_arcs(arcs, precision);
  for (Index v = 0; v < std::ssize(claimed); ++v) set_element(problem->output()[0], v, claimed[v]);
  return problem->check(0);
}

void expect_breach(const std::string& arcs, const List& claimed, const std::string& detail) {
  const Verdict verdict = judge(arcs, claimed);
  EXPECT_FALSE(verdict.passed());
  EXPECT_EQ(verdict.detail, detail);
}

TEST(SsspCheck, NamesEachKindOfBreach) {
  EXPECT_TRUE(judge(detour, {0, 1.5, 3.5, 3.75, -1}).passed());
  expect_breach(detour, {1, 2.5, 4.5, 4.75, -1}, "vertex 0 has distance 1, but it is the source");
  expect_breach(detour, {-1, -1, -1, -1, -1}, "vertex 0 has distance -1, but it is the source");
  expect_breach(detour, {0, 1.5, 3.5, 9, -1}, "vertex 3 has distance 9, but an arc offers a shorter path");
  expect_breach(detour, {0, 1.5, 3.5, -1, -1}, "vertex 3 has distance -1, but an arc offers a shorter path");
  expect_breach(detour, {0, 1, 3, 3.25, -1}, "vertex 1 has distance 1, but no path has that length");
  expect_breach(detour, {0, 1.5, 3.5, 3.75, 1}, "vertex 4 has distance 1, but no path has that length");
  expect_breach(detour, {0, 1.5, 3.5, 3.75, -2}, "vertex 4 has distance -2, but no path has that length");
}

// In each wrong answer no arc offers less, and every reached vertex but the source has a tight arc.
TEST(SsspCheck, CyclesThatAddNothingCannotVouchForThemselves) {
  EXPECT_TRUE(judge(free_cycles, {0, 0, 5, 5, 5, -1, -1}).passed());
  expect_breach(free_cycles, {0, 0, 4, 4, 4, -1, -1}, "vertex 2 has distance 4, but no path has that length");
  expect_breach(free_cycles, {0, 0, 5, 5, 5, 7, 7}, "vertex 5 has distance 7, but no path has that length");

  const std::string rounded_away = "0 1 8\n1 2 1e-20\n2 1 1e-20\n";
  EXPECT_TRUE(judge(rounded_away, {0, 8, 8}).passed());
  EXPECT_FALSE(judge(rounded_away, {0, 7, 7}).passed());
}

TEST(SsspCheck, TheLastBitCounts) {
  const std::string arcs = "0 1 0.1\n1 2 0.7\n";
  EXPECT_TRUE(judge(arcs, {0, 0.1F, 0.1F + 0.7F}).passed());
  EXPECT_TRUE(judge(arcs, {0, 0.1, 0.1 + 0.7}, "f64").passed());
  for (const float towards : {0.0F, 1.0F}) {
    EXPECT_FALSE(judge(arcs, {0, 0.1F, std::nextafter(0.1F + 0.7F, towards)}).passed());
    EXPECT_FALSE(judge(arcs, {0, 0.1, std::nextafter(0.1 + 0.7, double{towards})}, "f64").passed());
  }
}

TEST(SsspCheck, SaysWhenIntegerDistancesAreRounded) {
  const std::string arcs = "0 1 16777216\n1 2 1\n";
  EXPECT_EQ(judge(arcs, {0, 16777216, 16777216}).note, "distances from 2^24 up are rounded in f32");
  const Verdict exact = judge(arcs, {0, 16777216, 16777217}, "f64");
  EXPECT_TRUE(exact.passed());
  EXPECT_EQ(exact.note, "");
}

TEST(Sssp, RefusesWeightsThatItCannotTake) {
  EXPECT_TRUE(
      mentions(refusal([] { from_arcs("0 1 2\n1 2 -0.5\n"); }), "from 1 to 2 has the negative weight -0.5"));
  const std::string huge = "0 1 3e38\n1 2 3e38\n";
  EXPECT_TRUE(mentions(refusal([&] { from_arcs(huge); }), "the weights are too large for f32"));
  EXPECT_EQ(refusal([&] { from_arcs(huge, "f64"); }), "");
  EXPECT_TRUE(mentions(refusal([] { from_arcs("0 1 1e308\n1 2 1e308\n", "f64"); }), "too large for f64"));
}

TEST(Sssp, HostSearchServesOneSourceAfterAnother) {
  WeightedGraph<double> graph{grid_graph(3)};
  graph.weights = Array<double>(graph.arcs(), 0.5);
  const auto search = sssp::make_host_search(graph);
  List distances(9);
  search->search(0, distances.data());
  EXPECT_EQ(distances, (List{0, 0.5, 1, 0.5, 1, 1.5, 1, 1.5, 2}));
  search->search(4, distances.data());
  EXPECT_EQ(distances, (List{1, 0.5, 1, 0.5, 0, 0.5, 1, 0.5, 1}));
}

TEST(Sssp, AWeightThatWouldBecomeZeroIsRefused) {
  const auto files = read_text("0 1 1e-50\n", "t.wel").parts;
  EXPECT_TRUE(
      mentions(refusal([&] { make_problem(find_workload("sssp"), "f32", "", files); }), "too small for f32"));
  EXPECT_EQ(refusal([&] { make_problem(find_workload("sssp"), "f64", "", files); }), "");
}

}  // namespace
}  // namespace dwarfbench::test::sssp_test
