#include <cmath>
#include <numeric>

#include "common/base/text.hpp"
#include "inputs/generators/graphs.hpp"
#include "inputs/readers/read.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::apsp_test {
namespace {

using List = std::vector<double>;

const Workload& workload() { return find_workload("apsp"); }

// Lines of "tail head weight", with ids from 0.
std::unique_ptr<AnyProblem> from_arcs(const std::string& arcs, const std::string& precision = "f64",
                                      const std::string& settings = "") {
  return make_problem(workload(), precision, settings, read_text(arcs, "arcs.wel").parts);
}

List row_of(AnyProblem& problem, Index row) {
  const ArrayRef distance = problem.output()[0];
  List values(distance.shape[1]);
  for (Index to = 0; to < distance.shape[1]; ++to)
    values[to] = element(distance, row * distance.shape[1] + to);
  return values;
}

Values solve(AnyProblem& problem, const Subject& subject) {
  const Measurement result = measure_once(problem, subject);
  EXPECT_STREQ(name_of(result.status), "ok") << result.reason;
  return result.summary;
}

// The direct arc to 3 loses to three light ones, the lighter of two repeats counts, and nothing leaves 3.
const char* const detour = "0 3 9\n0 1 5\n0 1 1\n1 2 2\n2 3 4\n3 3 0\n";
const List detour_distances = {0, 1, 3, 7, -1, 0, 2, 6, -1, -1, 0, 4, -1, -1, -1, 0};

const bool by_hand = for_each_variant("apsp", "KnownAnswer", [](const Subject& subject) {
  const auto problem = from_arcs(detour, subject.precision);
  EXPECT_EQ(solve(*problem, subject).to_string(),
            "vertices=4 reachable_pairs=10 max_dist=7 sum_dist=23 arcs=4");
  for (Index i = 0; i < 16; ++i) EXPECT_EQ(element(problem->output()[0], i), detour_distances[i]) << i;
  EXPECT_EQ(problem->work().items, 64);
  EXPECT_EQ(solve(*from_arcs(detour, subject.precision, "undirected=true"), subject).to_string(),
            "vertices=4 reachable_pairs=16 max_dist=7 sum_dist=46 arcs=8");
  EXPECT_EQ(solve(*from_arcs("0 1 0.25\n1 2 0\n2 1 -0\n", subject.precision), subject).to_string(),
            "vertices=3 reachable_pairs=7 max_dist=0.25 sum_dist=0.5 arcs=3");
  EXPECT_EQ(solve(*from_arcs("7 5000000000 2\n", subject.precision), subject).to_string(),
            "vertices=5000000001 reachable_pairs=5000000002 max_dist=2 sum_dist=2 arcs=1");
});

std::string chain(Index arcs, Index weight) {
  std::string text;
  for (Index v = 0; v < arcs; ++v) text += cat(v, " ", v + 1, " ", weight, "\n");
  return text;
}

// The longest distance lies just below, at and above what 16 and 32 bits hold, and the last sum is past 2^53.
const bool long_paths = for_each_variant("apsp", "LongPathsAreExact", [](const Subject& subject) {
  for (const auto& [arcs, weight] : {std::pair<Index, Index>{149, 217},
                                     {150, 217},
                                     {151, 217},
                                     {152, 217},
                                     {2, 40000},
                                     {127, 16777215},
                                     {129, 16777215},
                                     {2, 5000000000},
                                     {141, 1000000000001}}) {
    SCOPED_TRACE(cat(arcs, " arcs of ", weight));
    const Values summary = solve(*from_arcs(chain(arcs, weight), subject.precision), subject);
    EXPECT_EQ(summary.integer("reachable_pairs"), (arcs + 1) * (arcs + 2) / 2);
    if (subject.precision == "f32" && arcs * weight >= 1 << 24) continue;
    EXPECT_EQ(summary.integer("sum_dist"), arcs * (arcs + 1) * (arcs + 2) / 6 * weight);
  }
});

// On a ring of n arcs of one weight, the distances from each vertex are 0 to n - 1 times that weight.
const bool reals = for_each_variant("apsp", "RealWeightsOfAnyScale", [](const Subject& subject) {
  constexpr int n = 131;
  for (const double weight : {1e-30, 0.1, 1e30}) {
    std::string ring;
    for (int v = 0; v < n; ++v) ring += cat(v * 7 % n, " ", (v + 1) * 7 % n, " ", value_text(weight), "\n");
    const double expected = n * n * (n - 1) / 2.0 * weight;
    EXPECT_NEAR(solve(*from_arcs(ring, subject.precision), subject).real("sum_dist"), expected,
                n * subject.unit_roundoff() * expected);
  }

  const Graph graph = uniform_graph(260, false, 2);
  const RandomStream random{3, 1};
  const auto weights = Array<double>::from(
      graph.arcs(), [&](Index arc) { return arc % 40 == 0 ? 0 : std::pow(10, 9 * random.centred(arc)); });
  const auto pairs_in = [&](const Dataset& file) {
    return solve(*make_problem(workload(), subject.precision, "", {file}), subject)
        .integer("reachable_pairs");
  };
  Dataset file = graph_dataset(graph);
  const Index unweighted = pairs_in(file);
  file.borrow("values", weights);
  EXPECT_EQ(pairs_in(file), unweighted);
});

// The table describes one row of the matrix. A graph of more vertices than `most` would take too long.
void expect_corpus_rows(const Subject& subject, Index most) {
  std::unique_ptr<AnyProblem> problem;
  std::string solved;
  for (const TableRow& expected : corpus_table("expected_graphs.tsv")) {
    if (std::stol(expected.at("vertices")) > most) continue;
    SCOPED_TRACE(expected.at("file") + " from " + expected.at("source"));
    if (std::exchange(solved, expected.at("file")) != expected.at("file")) {
      problem =
          make_problem(workload(), subject.precision, "", read_files({corpus_path("graphs/" + solved)}));
      EXPECT_EQ(solve(*problem, subject).real("arcs"), std::stod(expected.at("simple_arcs")));
    }
    List row = row_of(*problem, std::stol(expected.at("source")) - std::stol(expected.at("first_id")));
    std::erase(row, -1);
    const bool weighted = expected.at("sum_dist") != "-";
    EXPECT_EQ(std::ssize(row), std::stol(expected.at("reached")));
    EXPECT_EQ(std::ranges::max(row), std::stod(expected.at(weighted ? "max_dist" : "max_depth")));
    EXPECT_EQ(std::accumulate(row.begin(), row.end(), 0.0),
              std::stod(expected.at(weighted ? "sum_dist" : "sum_depth")));
  }
  EXPECT_NE(solved, "");
}

const bool corpus = for_each_variant("apsp", "Corpus", [](const Subject& subject) {
  SKIP_WITHOUT_CORPUS();
  const bool is_last =
      &subject.variant == workload().variants().back() && subject.variant.backend == Backend::cuda;
  expect_corpus_rows(subject, subject.precision == "f64" ? 100 : is_last ? 16384 : 4096);
});

Verdict judge(AnyProblem& problem, const List& claimed) {
  for (Index i = 0; i < std::ssize(claimed); ++i) set_element(problem.output()[0], i, claimed[i]);
  return problem.check(0);
}

// With an arc of no weight, the check takes its other way.
TEST(ApspCheck, CatchesAnyOneWrongEntry) {
  const List with_zero = {0, 1, 3, 7, -1, 0, 2, 6, -1, -1, 0, 4, -1, -1, 0, 0};
  for (const auto& [arcs, right] :
       {std::pair{cat(detour), detour_distances}, {cat(detour, "3 2 0\n"), with_zero}}) {
    for (const char* precision : {"f32", "f64"}) {
      const auto problem = from_arcs(arcs, precision);
      EXPECT_TRUE(judge(*problem, right).passed());
      for (std::size_t i = 0; i < right.size(); ++i) {
        for (const double wrong :
             List{right[i] + 1, right[i] - 1, right[i] + 1e-3, -1, 0, 1e30, INFINITY, NAN}) {
          List claimed = right;
          claimed[i] = wrong;
          EXPECT_EQ(judge(*problem, claimed).passed(), wrong == right[i]) << i << " = " << wrong;
        }
      }
    }
  }
}

TEST(ApspCheck, NamesTheEntry) {
  List claimed = detour_distances;
  claimed[3] = 9;
  EXPECT_EQ(judge(*from_arcs(detour), claimed).detail, "distance[0, 3] is 9, expected 7");
}

// In each wrong answer, 0 and 1 agree with each other about a vertex that is further, or out of reach.
TEST(ApspCheck, CyclesCannotVouchForThemselves) {
  const auto free_cycle = from_arcs("0 1 0\n1 0 0\n1 2 5\n");
  EXPECT_TRUE(judge(*free_cycle, {0, 0, 5, 0, 0, 5, -1, -1, 0}).passed());
  EXPECT_FALSE(judge(*free_cycle, {0, 0, 4, 0, 0, 4, -1, -1, 0}).passed());
  const auto rounded_away = from_arcs("0 1 1\n1 0 1\n2 0 1\n");
  EXPECT_TRUE(judge(*rounded_away, {0, 1, -1, 1, 0, -1, 1, 2, 0}).passed());
  EXPECT_FALSE(judge(*rounded_away, {0, 1, 1e30, 1, 0, 1e30, 1, 2, 0}).passed());
}

TEST(ApspCheck, SaysWhenWholeDistancesAreRounded) {
  const std::string arcs = "0 1 16777216\n1 2 1\n";
  const List rounded = {0, 16777216, 16777216, -1, 0, 1, -1, -1, 0};
  const Verdict verdict = judge(*from_arcs(arcs, "f32"), rounded);
  EXPECT_TRUE(verdict.passed());
  EXPECT_EQ(verdict.note, "distances from 2^24 up are rounded in f32");
  EXPECT_FALSE(judge(*from_arcs(arcs), rounded).passed());
}

TEST(Apsp, RefusesWeightsThatItCannotTake) {
  EXPECT_TRUE(
      mentions(refusal([] { from_arcs("0 1 2\n1 2 -0.5\n"); }), "from 1 to 2 has the negative weight -0.5"));
  EXPECT_TRUE(mentions(refusal([] { from_arcs("0 1 3e38\n1 2 3e38\n", "f32"); }), "too large for f32"));
}

TEST(Apsp, SaysWhenTheTableDoesNotFit) {
  try {
    from_arcs("0 999999 1\n");
    FAIL() << "it made a table of 10^12 distances";
  } catch (const Skip& skip) {
    EXPECT_TRUE(mentions(skip.what(), "the distances between all pairs of 1000000 vertices needs"));
  }
  EXPECT_THROW(make_problem(workload(), "f64", "n=2000000000"), Skip);
}

TEST(Apsp, ASizeSetsTheVerticesOfEveryKindOfGraph) {
  const auto resolved = [](const char* settings) {
    return workload().resolve("large", parse_settings(workload().info.params, settings), false).to_string();
  };
  EXPECT_EQ(resolved(""), "graph=uniform n=16384 undirected=false");
  EXPECT_EQ(resolved("scale=5"), "graph=uniform n=32 undirected=false");
  EXPECT_EQ(resolved("graph=grid"), "graph=grid n=128 undirected=false");
  EXPECT_EQ(resolved("graph=kronecker"), "graph=kronecker scale=14 undirected=false");
}

}  // namespace
}  // namespace dwarfbench::test::apsp_test
