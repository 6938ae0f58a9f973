#include "common/base/text.hpp"
#include "dwarfs/graph/bfs/search.hpp"
#include "inputs/generators/graphs.hpp"
#include "inputs/hdf5/hdf5.hpp"
#include "inputs/readers/read.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::bfs_test {
namespace {

using Depths = std::vector<int>;

std::unique_ptr<AnyProblem> bfs_problem(const std::string& settings, std::vector<Dataset> files = {}) {
  return make_problem(find_workload("bfs"), "i32", settings, std::move(files));
}

std::vector<Dataset> edge_list(const std::string& text) { return read_text(text, "a.el").parts; }

Values summary_of(AnyProblem& problem, const Subject& subject) {
  const Measurement result = measure_once(problem, subject);
  EXPECT_STREQ(name_of(result.status), "ok") << result.reason;
  return result.summary;
}

Depths depths_of(AnyProblem& problem, const Subject& subject) {
  summary_of(problem, subject);
  const ArrayRef depth = problem.output()[0];
  return {static_cast<const int*>(depth.data), static_cast<const int*>(depth.data) + depth.size()};
}

// A one-way ring 0 1 2 3, with a way out to 4 and a way in from 5. Reversed arcs would give other depths.
const std::string ring = "0 1\n1 2\n2 3\n3 0\n2 4\n5 0\n";

const bool by_hand = for_each_variant("bfs", "KnownAnswer", [](const Subject& subject) {
  EXPECT_EQ(depths_of(*bfs_problem("source=0", edge_list(ring)), subject), (Depths{0, 1, 2, 3, 3, -1}));
  EXPECT_EQ(depths_of(*bfs_problem("source=4", edge_list(ring)), subject), (Depths{-1, -1, -1, -1, 0, -1}));
  EXPECT_EQ(depths_of(*bfs_problem("source=0 undirected=true", edge_list(ring)), subject),
            (Depths{0, 1, 2, 1, 3, 1}));
});

// From the centre, a depth is the distance along rows plus that along columns: n^3 / 2 in all, for an even n.
const bool grid = for_each_variant("bfs", "GridFromItsCentre", [](const Subject& subject) {
  EXPECT_EQ(summary_of(*bfs_problem("graph=grid n=300"), subject).to_string(),
            "vertices=90000 reached=90000 max_depth=300 sum_depth=13500000 arcs=358800 source=45150");
});

// A long path, then a hub that overflows every block's queue, then a path again. Beside it, a hub that has
// many arcs into it, of which only the last comes from a vertex that is reached.
const bool broom = for_each_variant("bfs", "HubBetweenPaths", [](const Subject& subject) {
  constexpr int path = 70;
  constexpr int fan = 5000;
  std::string text;
  Depths expected;
  for (int v = 0; v < path; ++v) text += cat(v, " ", v + 1, "\n");
  for (int v = 0; v <= path; ++v) expected.push_back(v);
  const int strangers = path + 1;
  const int leaves = strangers + fan;
  const int sink = leaves + fan;
  for (int k = 0; k < fan; ++k) text += cat(path, " ", leaves + k, "\n", strangers + k, " ", sink, "\n");
  text += cat(sink - 1, " ", sink, "\n", sink, " ", sink + 1, "\n", sink + 1, " ", sink + 2, "\n");
  text += cat(strangers + 1, " ", strangers, "\n", strangers + 2, " ", strangers, "\n");
  expected.insert(expected.end(), fan, -1);
  expected.insert(expected.end(), fan, path + 1);
  expected.insert(expected.end(), {path + 2, path + 3, path + 4});
  EXPECT_EQ(depths_of(*bfs_problem("source=0", edge_list(text)), subject), expected);
});

const bool corpus = for_each_variant("bfs", "Corpus", [](const Subject& subject) {
  SKIP_WITHOUT_CORPUS();
  const Scratch folder;
  const std::vector<TableRow> rows = corpus_table("expected_graphs.tsv");
  ASSERT_FALSE(rows.empty());
  for (const TableRow& row : rows) {
    const std::string original = corpus_path("graphs/" + row.at("file"));
    write_hdf5(folder.path("converted.h5"), {{"", read_files({original}).at(0)}});
    for (const std::string& path : {original, folder.path("converted.h5")}) {
      SCOPED_TRACE(cat(row.at("file"), " as ", path));
      const Values summary =
          summary_of(*bfs_problem("source=" + row.at("source"), read_files({path})), subject);
      for (const char* name : {"vertices", "source", "reached", "max_depth", "sum_depth"})
        EXPECT_EQ(summary.integer(name), std::stoll(row.at(name))) << name;
      EXPECT_EQ(summary.integer("arcs"), std::stoll(row.at("simple_arcs")));
    }
  }
});

Verdict verdict_on(const Depths& depths) {
  const auto problem = bfs_problem("source=0", edge_list(ring + "0 2\n6 7\n7 6\n"));
  for (Index v = 0; v < std::ssize(depths); ++v) set_element(problem->output()[0], v, depths[v]);
  return problem->check(0);
}

TEST(BfsCheck, AcceptsTheTrueDepthsAlone) {
  EXPECT_TRUE(verdict_on({0, 1, 1, 2, 2, -1, -1, -1}).passed());
  const std::vector<std::pair<Depths, std::string>> wrongs = {
      {{0, 1, 2, 3, 3, -1, -1, -1}, "vertex 2 has depth 2, but an arc leads to it from vertex 0 at depth 0"},
      {{0, 1, 1, 2, -1, -1, -1, -1}, "vertex 4 has depth -1, but an arc leads to it from vertex 2"},
      {{1, 2, 2, 3, 3, -1, -1, -1}, "vertex 0 has depth 1, but it is the source"},
      {{-1, -1, -1, -1, -1, -1, -1, -1}, "it is the source"},
      {{0, 1, 1, 1, 2, -1, -1, -1}, "vertex 3 has depth 1, but no arc"},  // against an arc
      {{0, 1, 1, 2, 2, -1, 0, 1}, "vertex 6 has depth 0, but no arc"},    // a second source
      {{0, 1, 1, 2, 2, -1, 3, 3}, "vertex 6 has depth 3, but no arc"},    // each other's parent
      {{0, 1, 1, 2, 2, -2, -1, -1}, "vertex 5 has depth -2, but no arc"}};
  for (const auto& [depths, detail] : wrongs) {
    const Verdict verdict = verdict_on(depths);
    EXPECT_FALSE(verdict.passed()) << detail;
    EXPECT_TRUE(mentions(verdict.detail, detail));
  }
}

TEST(BfsSearch, OnTheHostServesOneSourceAfterAnother) {
  const Graph graph = grid_graph(40);
  const auto searcher = bfs::make_host_search(graph);
  Depths depth(graph.vertices());
  for (const Vertex source : {0, 1599, 777}) {
    searcher->search(source, depth.data());
    for (int v = 0; v < graph.vertices(); ++v)
      ASSERT_EQ(depth[v], std::abs(v / 40 - source / 40) + std::abs(v % 40 - source % 40)) << v;
  }
}

}  // namespace
}  // namespace dwarfbench::test::bfs_test
