#include <queue>

#include "common/base/text.hpp"
#include "inputs/generators/philox.hpp"
#include "inputs/hdf5/hdf5.hpp"
#include "inputs/readers/read.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::maxflow_test {
namespace {

using List = std::vector<double>;

struct Arc {
  Index tail;
  Index head;
  Index capacity;
};
using Arcs = std::vector<Arc>;

const Workload& workload() { return find_workload("maxflow"); }

// Vertices count from 1. The source is 1 and the sink 2.
std::string dimacs(Index vertices, const Arcs& arcs) {
  std::string text = cat("p max ", vertices, " ", arcs.size(), "\nn 1 s\nn 2 t\n");
  for (const Arc& arc : arcs) text += cat("a ", arc.tail, " ", arc.head, " ", arc.capacity, "\n");
  return text;
}

std::unique_ptr<AnyProblem> from_text(const std::string& text, const std::string& precision = "i32",
                                      const std::string& settings = "", const std::string& name = "net.max") {
  return make_problem(workload(), precision, settings, read_text(text, name).parts);
}

List values_of(const ArrayRef& array) {
  List values(array.size());
  for (Index i = 0; i < array.size(); ++i) values[i] = element(array, i);
  return values;
}

// The rungs for grids may skip what is no grid, and the first rung what is past its stated size.
void expect_flow(AnyProblem& problem, const Subject& subject, Index expected, bool is_grid = false) {
  const Measurement result = measure_once(problem, subject);
  if (!is_grid && subject.variant.info.idea.starts_with("for grids") && mentions(result.reason, "not a grid"))
    return;
  if (mentions(result.reason, "this rung is kept to 8192")) return;
  ASSERT_STREQ(name_of(result.status), "ok") << result.reason;
  EXPECT_EQ(result.summary.integer("flow"), expected);
}

void expect_flow(const Subject& subject, Index vertices, const Arcs& arcs, Index expected) {
  SCOPED_TRACE(dimacs(vertices, arcs));
  expect_flow(*from_text(dimacs(vertices, arcs), subject.precision), subject, expected, true);
}

// 3 can pass on only 5 of its 9, so 4 go back. The arcs, as the output has them: 1-3, 1-4, 3-2, 3-4, 4-2.
const Arcs diamond = {{1, 3, 9}, {1, 4, 2}, {3, 4, 1}, {3, 2, 4}, {4, 2, 8}};

const bool by_hand = for_each_variant("maxflow", "KnownAnswer", [](const Subject& subject) {
  const auto problem = from_text(dimacs(4, diamond), subject.precision);
  expect_flow(*problem, subject, 7, true);
  EXPECT_EQ(values_of(problem->output()[0]), (List{5, 2, 4, 1, 3}));
  EXPECT_EQ(values_of(problem->output()[1]), (List{1, 0, 1, 0}));
  EXPECT_EQ(problem->summary(0).to_string(), "flow=7 sink_side=2 vertices=4 arcs=5");
  expect_flow(*from_text(dimacs(4, diamond), subject.precision, "source=3"), subject, 5, true);
  expect_flow(*from_text(dimacs(4, diamond), subject.precision, "source=2 sink=1"), subject, 0, true);
});

const bool odd_arcs = for_each_variant("maxflow", "OddArcs", [](const Subject& subject) {
  expect_flow(subject, 2, {}, 0);
  expect_flow(subject, 2, {{1, 2, 5}, {1, 2, 6}, {2, 1, 9}}, 11);
  expect_flow(subject, 4, {{1, 3, 9}, {3, 4, 2}, {3, 4, 2}, {3, 4, 3}, {4, 3, 5}, {4, 2, 9}}, 7);
  expect_flow(subject, 3, {{1, 1, 4}, {1, 3, 3}, {3, 3, 9}, {3, 1, 9}, {3, 2, 2}, {2, 3, 9}, {2, 2, 1}}, 2);
  expect_flow(subject, 5, {{1, 3, 7}, {3, 4, 7}, {4, 3, 7}, {5, 2, 7}}, 0);
  expect_flow(subject, 4, {{1, 3, 7}, {3, 4, 0}, {4, 2, 7}}, 0);
  expect_flow(subject, 9000000000, {{1, 8000000000, 3}, {8000000000, 2, 4}}, 3);
});

const bool wide_sums = for_each_variant("maxflow", "SumsPast32Bits", [](const Subject& subject) {
  constexpr Index billion = 1000000000;
  Arcs arcs = {{1, 2, 2147483646}};
  for (Index v = 3; v < 9; ++v) arcs.insert(arcs.end(), {{1, v, billion + v}, {v, 2, billion}});
  expect_flow(subject, 8, arcs, 6 * billion + 2147483646);
  if (subject.precision == "i32") return;
  constexpr Index huge = Index{1} << 50;
  expect_flow(subject, 5, {{1, 3, huge}, {1, 5, huge}, {3, 4, huge}, {5, 4, huge}, {4, 2, huge + 1}},
              huge + 1);
});

// Edmonds and Karp's shortest augmenting paths.
Index augment_all(Index vertices, const Arcs& arcs) {
  Arcs room;  // arcs 2k and 2k + 1 are opposites
  std::vector<std::vector<Index>> out_of(vertices + 1);
  for (const Arc& arc : arcs) {
    for (const Arc& way : {arc, Arc{arc.head, arc.tail, 0}}) {
      out_of[way.tail].push_back(std::ssize(room));
      room.push_back(way);
    }
  }
  for (Index total = 0;;) {
    std::vector<Index> reached_by(vertices + 1, -1);
    for (std::queue<Index> queue({1}); !queue.empty() && reached_by[2] < 0; queue.pop()) {
      for (const Index arc : out_of[queue.front()]) {
        if (room[arc].capacity == 0 || reached_by[room[arc].head] >= 0) continue;
        reached_by[room[arc].head] = arc;
        queue.push(room[arc].head);
      }
    }
    if (reached_by[2] < 0) return total;
    Index amount = std::numeric_limits<Index>::max();
    for (Index v = 2; v != 1; v = room[reached_by[v]].tail)
      amount = std::min(amount, room[reached_by[v]].capacity);
    for (Index v = 2; v != 1; v = room[reached_by[v]].tail) {
      room[reached_by[v]].capacity -= amount;
      room[reached_by[v] ^ 1].capacity += amount;
    }
    total += amount;
  }
}

bool is_first_rung(const Subject& subject) { return subject.variant.info.name.starts_with("cuda-1-"); }

// The largest has several of the reference's regions, and most pushes cross between them.
const bool random_networks =
    for_each_variant("maxflow", "AgreesWithAugmentingPaths", [](const Subject& subject) {
      for (const Index vertices : {30, 60, 150, 2100}) {
        if (vertices > 150 && is_first_rung(subject)) continue;
        const RandomStream random{static_cast<std::uint64_t>(vertices), 1};
        const auto draw = [&](Index i, int k, Index count) {
          return static_cast<Index>(random.bits(i, k) % count);
        };
        Arcs arcs;
        for (Index i = 0; i < 4 * vertices; ++i) {
          arcs.push_back({i % 100 < 2 ? 1 : 1 + draw(i, 0, vertices),
                          i % 100 > 97 ? 2 : 1 + draw(i, 1, vertices),
                          draw(i, 2, 20) * (i % 100 < 2 || i % 100 > 97 ? 9 : 1)});
        }
        expect_flow(*from_text(dimacs(vertices, arcs), subject.precision), subject,
                    augment_all(vertices, arcs));
      }
    });

// The terminals come first, the last row is short, and flow must cross from the left edge to the right.
const bool grids = for_each_variant("maxflow", "GridFromAFile", [](const Subject& subject) {
  const RandomStream random{5, 1};
  for (const auto& [width, pixels] : {std::pair<Index, Index>{2, 71}, {70, 205}, {33, 33 * 34 - 4}}) {
    if (pixels > 300 && is_first_rung(subject)) continue;
    Arcs arcs;
    const auto join = [&](Index a, Index b) {
      for (const Index tail : {a, b})
        arcs.push_back({3 + tail, 3 + a + b - tail, 1 + static_cast<Index>(random.bits(arcs.size()) % 5)});
    };
    for (Index v = 0; v < pixels; ++v) {
      if (v % width == 0) arcs.push_back({1, 3 + v, 9});
      if (v % width == width - 1) arcs.push_back({3 + v, 2, 9});
      if (v % width > 0) join(v - 1, v);
      if (v >= width) join(v - width, v);
    }
    expect_flow(*from_text(dimacs(pixels + 2, arcs), subject.precision), subject,
                augment_all(pixels + 2, arcs), true);
  }
});

// The narrow arc is near the end, so that excess goes all the way and most of it all the way back.
const bool path = for_each_variant("maxflow", "LongPath", [](const Subject& subject) {
  const Index last = is_first_rung(subject) ? 100 : 2500;
  Arcs arcs = {{1, 3, 50}, {last, 2, 50}};
  for (Index v = 3; v < last; ++v) arcs.push_back({v, v + 1, v == last - 5 ? 8 : 50});
  expect_flow(*from_text(dimacs(last, arcs), subject.precision), subject, 8, true);
});

const bool corpus = for_each_variant("maxflow", "Corpus", [](const Subject& subject) {
  SKIP_WITHOUT_CORPUS();
  const Scratch folder;
  const std::vector<TableRow> rows = corpus_table("expected_flow.tsv");
  ASSERT_FALSE(rows.empty());
  for (const TableRow& expected : rows) {
    const std::string file = corpus_path("flow/" + expected.at("file"));
    write_hdf5(folder.path("converted.h5"), {{"", read_files({file})[0]}});
    for (const std::string& path : {file, folder.path("converted.h5")}) {
      SCOPED_TRACE(path);
      const auto problem = make_problem(workload(), subject.precision, "", read_files({path}));
      expect_flow(*problem, subject, std::stol(expected.at("max_flow")));
      EXPECT_EQ(problem->work().items, std::stod(expected.at("simple_arcs")));
    }
  }
});

// Without arcs between pixels, each passes on the lesser of its two capacities.
TEST(Maxflow, GeneratedPixelsHaveAnArcFromTheSourceAndOneToTheSink) {
  const auto problem = make_problem(workload(), "i32", "n=9 smoothness=0");
  const Dataset file = problem->input();
  const Array<Index> offsets = file.read<Index>("row_offsets");
  const Array<Index> capacities = file.read<Index>("values");
  ASSERT_EQ(capacities.size(), 2 * 81 + 4 * 9 * 8);
  Index expected = 0;
  for (Index v = 0; v < 81; ++v) {
    const Index supply = capacities[offsets[81] + v];
    EXPECT_EQ(supply + capacities[offsets[v + 1] - 1], 255);
    expected += std::min(supply, 255 - supply);
  }
  expect_flow(*problem, {workload(), workload().variant("omp"), "i32"}, expected);
}

std::string breach(const Arcs& arcs, const List& flow, const List& side) {
  const auto problem = from_text(dimacs(std::ssize(side), arcs));
  for (Index i = 0; i < std::ssize(flow); ++i) set_element(problem->output()[0], i, flow[i]);
  for (Index i = 0; i < std::ssize(side); ++i) set_element(problem->output()[1], i, side[i]);
  const Verdict verdict = problem->check(0);
  EXPECT_EQ(verdict.passed(), verdict.detail.empty());
  return verdict.detail;
}

TEST(MaxflowCheck, NamesEachKindOfBreach) {
  EXPECT_EQ(breach(diamond, {5, 2, 4, 1, 3}, {1, 0, 1, 0}), "");
  EXPECT_EQ(breach(diamond, {6, 2, 5, 1, 3}, {1, 0, 1, 0}), "the arc from 3 to 2 carries 5, outside 0 to 4");
  EXPECT_EQ(breach(diamond, {3, 2, 4, -1, 1}, {1, 0, 1, 0}),
            "the arc from 3 to 4 carries -1, outside 0 to 1");
  EXPECT_EQ(breach(diamond, {9, 2, 4, 1, 3}, {1, 0, 1, 0}), "vertex 3 takes in 9 and sends out 5");
  EXPECT_EQ(breach(diamond, {4, 2, 4, 0, 2}, {1, 0, 1, 0}),
            "the arc from 3 to 4 crosses the cut and carries 0, not 1");
  EXPECT_EQ(breach(diamond, {0, 0, 0, 0, 0}, {1, 1, 1, 1}), "the cut does not part the source from the sink");
  EXPECT_EQ(breach(diamond, {5, 2, 4, 1, 3}, {1, 0, 2, 0}), "vertex 3 has the side 2, not 0 or 1");
}

TEST(MaxflowCheck, FlowBackAcrossTheCutLowersItsValue) {
  const Arcs arcs = {{1, 3, 1}, {3, 1, 1}, {3, 2, 5}};
  EXPECT_EQ(breach(arcs, {1, 0, 1}, {1, 0, 0}), "");
  EXPECT_EQ(breach(arcs, {1, 1, 0}, {1, 0, 0}), "the arc from 3 to 1 crosses the cut and carries 1, not 0");
}

TEST(MaxflowCheck, TakesOnlyTheCutNearestTheSink) {
  const Arcs arcs = {{1, 3, 4}, {3, 2, 4}};
  EXPECT_EQ(breach(arcs, {4, 4}, {1, 0, 1}), "");
  EXPECT_EQ(breach(arcs, {4, 4}, {1, 0, 0}), "vertex 3 is on the sink's side, but can send it no more");
}

TEST(Maxflow, RefusesCapacitiesThatItCannotTake) {
  const auto why = [](const Arcs& arcs, const char* precision = "i32") {
    return refusal([&] { from_text(dimacs(4, arcs), precision); });
  };
  EXPECT_TRUE(mentions(why({{1, 3, 5}, {1, 3, -2}}), "from 1 to 3 has the negative capacity -2"));
  EXPECT_TRUE(mentions(refusal([] { from_text("p max 2 1\nn 1 s\nn 2 t\na 1 2 0.5\n"); }),
                       "the capacity from 1 to 2 is 0.5, which is not a whole number"));
  const Arcs parallel = {{1, 2, 2000000001}, {1, 2, 2000000001}};
  EXPECT_TRUE(mentions(why(parallel), "is 4000000002, which is too large for i32; use --precision i64"));
  const Arcs antiparallel = {{3, 4, 2000000001}, {4, 3, 2000000001}};
  EXPECT_TRUE(mentions(why(antiparallel), "at vertex 3 add up to 4000000002, which is too large for i32"));
  EXPECT_EQ(why(parallel, "i64") + why(antiparallel, "i64"), "");
  EXPECT_TRUE(mentions(why({{1, 2, (Index{1} << 53) + 1}}, "i64"), "must stay below 2^53"));
}

TEST(Maxflow, NeedsASourceAndASink) {
  const auto why = [](const char* settings) {
    return refusal([&] { from_text("0 1 3\n", "i32", settings, "a.wel"); });
  };
  EXPECT_TRUE(mentions(why(""), "names no source; give one by --set source=ID"));
  EXPECT_TRUE(mentions(why("source=0"), "names no sink"));
  EXPECT_TRUE(mentions(why("source=1 sink=1"), "the source and the sink are both vertex 1"));
  EXPECT_TRUE(
      mentions(why("source=0 sink=2"), "the sink is 2, but the network's vertices are numbered from 0 to 1"));
  EXPECT_EQ(why("source=0 sink=1"), "");
}

}  // namespace
}  // namespace dwarfbench::test::maxflow_test
