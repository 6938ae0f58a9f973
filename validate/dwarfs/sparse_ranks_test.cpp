// spmv, bfs and sssp on ranks: files, faults, and what a rank fetches and sends.

#include <omp.h>

#include <mutex>

#include "common/base/text.hpp"
#include "common/mpi/ghosts.hpp"
#include "inputs/generators/graphs.hpp"
#include "inputs/generators/patterns.hpp"
#include "inputs/hdf5/hdf5.hpp"
#include "inputs/readers/read.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::sparse_ranks_test {
namespace {

using Files = std::vector<Dataset>;
using List = std::vector<double>;

struct Case {
  std::string workload;
  std::string settings;
  Files files;

  std::string precision() const { return find_workload(workload).precisions.front().name; }
  std::unique_ptr<AnyProblem> make(const Group& group) const {
    return make_problem(find_workload(workload), precision(), settings, files, group);
  }
  Values solve(AnyProblem& problem, const char* variant) const {
    const Workload& found = find_workload(workload);
    const Measurement result = measure_once(problem, {found, found.variant(variant), precision()});
    if (result.status != Status::ok)
      throw std::runtime_error(cat(workload, " ", settings, ": ", result.reason));
    return result.summary;
  }
};

Files text(const std::string& content, const std::string& name = "a.wel") {
  return read_text(content, name).parts;
}

// The same file, for ranks that are threads: HDF5 need not be safe for those. Counts the elements fetched.
Dataset watched(const Dataset& file, Index* fetched = nullptr) {
  static std::mutex one_at_a_time;
  Dataset copy;
  copy.origin = file.origin;
  copy.attributes = file.attributes;
  for (const Dataset::Entry& entry : file.entries()) {
    copy.add({entry.name, entry.type, entry.shape, [&entry, fetched](Range rows, void* to) {
                const std::lock_guard lock(one_at_a_time);
                if (fetched != nullptr) *fetched += rows.size();
                entry.fetch(rows, to);
              }});
  }
  return copy;
}

List output_of(AnyProblem& problem) {
  const ArrayRef array = problem.output()[0];
  List values(array.size());
  for (Index i = 0; i < array.size(); ++i) values[i] = element(array, i);
  return values;
}

// Bit for bit: renumbering keeps the order of a row's terms, and the searches have one right answer.
void expect_as_one_process(const Case& given, std::initializer_list<int> rank_counts = {2, 7},
                           int threads = 1) {
  const auto whole = given.make(one_process);
  const Values expected = given.solve(*whole, "omp");
  const List answer = output_of(*whole);
  for (const int ranks : rank_counts) {
    on_ranks(ranks, [&](const Group& group) {
      SCOPED_TRACE(cat(given.workload, " ", given.settings, " on ", ranks, " ranks, from ",
                       given.files.empty() ? "a generator" : given.files[0].origin));
      omp_set_num_threads(threads);
      const auto part = given.make(group);
      const Values summary = given.solve(*part, "mpi-omp");
      const Range owned = group.share(std::ssize(answer));
      EXPECT_EQ(output_of(*part), List(answer.begin() + owned.begin, answer.begin() + owned.end));
      EXPECT_EQ(part->work().items, whole->work().items);
      EXPECT_EQ(part->work().bytes, whole->work().bytes);
      EXPECT_FALSE(part->input().digest().empty());
      for (const auto& [name, value] : expected)
        EXPECT_NEAR(summary.real(name), expected.real(name), 1e-9 * (1 + std::abs(expected.real(name))))
            << name;
    });
  }
}

const std::string banner = "%%MatrixMarket matrix coordinate real ";

TEST(SpmvOnRanks, TakesRectanglesRepeatsAndSymmetry) {
  for (const char* content :
       {"general\n2 9 4\n1 9 8\n2 1 -2\n1 4 16\n2 5 0\n", "general\n9 2 3\n9 1 8\n1 2 -2\n5 1 3\n",
        "general\n2 2 4\n2 1 1e17\n2 1 1\n2 1 -1e17\n2 1 3\n",  // their order matters
        "general\n3 3 0\n", "symmetric\n4 4 4\n4 1 2\n2 2 5\n2 3 7\n4 3 1\n",
        "skew-symmetric\n3 3 2\n3 1 2\n2 1 5\n"})
    expect_as_one_process({"spmv", "", text(banner + content, "a.mtx")});
}

// Cycles of no weight that cross ranks: through the source, beyond an arc of weight 5, and out of reach.
const char* const free_cycles = "0 1 0\n1 0 0\n1 2 5\n2 3 0\n3 4 0\n4 2 0\n5 6 0\n6 5 0\n";

TEST(SearchesOnRanks, TakeDirectedRepeatedAndHugeIds) {
  const char* const huge_ids = "9000000000000 5 2\n5 70000000000 3\n70000000000 8 1\n6 5 1\n5 8 9\n";
  const char* const detour = "0 3 9\n0 1 5\n0 1 1.5\n1 2 2\n2 3 0.25\n4 0 1\n3 3 0\n";
  for (const char* workload : {"bfs", "sssp"}) {
    for (const char* settings : {"", "source=5", "source=123456789012", "undirected=true"})
      expect_as_one_process({workload, settings, text(huge_ids)});
    for (const char* settings : {"", "source=3", "source=3 undirected=true"})
      expect_as_one_process({workload, settings, text(detour)});
    expect_as_one_process({workload, "source=0", text(free_cycles)});
    expect_as_one_process({workload, "", text("0 3 1\n3 0 2\n1 3 1\n3 1 1\n")});  // symmetric as listed
  }
}

// Weights of many sizes make the buckets move on, and leave ranks with nothing near.
TEST(SearchesOnRanks, TakeRealWeightsOfAnyScale) {
  const Graph graph = uniform_graph(200, false, 2);
  const RandomStream random{3, 1};
  for (const double least : {-42, -25, 0}) {
    const auto weights = Array<double>::from(
        graph.arcs(), [&](Index arc) { return std::pow(10, least + 25 * random.unit(arc)); });
    Dataset file = graph_dataset(graph);
    file.borrow("values", weights);
    expect_as_one_process({"sssp", "", {file}}, {3});
  }
  std::string path;
  for (int v = 0; v < 9000; ++v) path += cat(v, " ", v + 1, " 3\n");
  expect_as_one_process({"sssp", "source=8000 undirected=true", text(path)}, {2});
}

// Large enough for routing to take several rounds, and for the threads to share the messages out.
TEST(SparseOnRanks, RanksMayHaveThreads) {
  expect_as_one_process({"spmv", "matrix=banded n=70001 bandwidth=20"}, {2}, 3);
  expect_as_one_process({"bfs", "graph=uniform n=40009 undirected=false source=7"}, {2}, 3);
  expect_as_one_process({"sssp", "graph=uniform n=40009 undirected=false source=7"}, {2}, 3);
}

TEST(SparseOnRanks, Corpus) {
  SKIP_WITHOUT_CORPUS();
  const Scratch folder;
  const auto expect_through_hdf5 = [&](const char* workload, const std::string& settings,
                                       const std::string& name) {
    write_hdf5(folder.path("converted.h5"), {{"", read_files({corpus_path(name)}).at(0)}});
    Dataset file = read_files({folder.path("converted.h5")}).at(0);
    file.origin = name;
    expect_as_one_process({workload, settings, {watched(file)}}, {3});
  };
  for (const TableRow& row : corpus_table("expected_mtx.tsv")) {
    if (row.at("field") != "complex") expect_through_hdf5("spmv", "", "mtx/" + row.at("file"));
  }
  for (const TableRow& row : corpus_table("expected_graphs.tsv")) {
    for (const char* workload : {"bfs", "sssp"})
      expect_through_hdf5(workload, "source=" + row.at("source"), "graphs/" + row.at("file"));
  }
}

TEST(SparseOnRanks, ARankFetchesOnlyItsShare) {
  const Scratch folder;
  std::string arcs;
  for (int i = 0; i < 4000; ++i) arcs += cat(i * 7 % 500, " ", i * i % 499, " ", i % 9, "\n");
  Dataset listed = text(arcs)[0];
  listed.attributes.erase("rows");
  listed.attributes.erase("cols");
  for (const char* workload : {"spmv", "bfs", "sssp"}) {
    const Case from_list{workload, "", {listed}};
    const auto problem = from_list.make(one_process);
    write_hdf5(folder.path("both.h5"), {{"entries", listed}, {"csr", problem->input()}});
    for (const Dataset& file : read_files({folder.path("both.h5")})) {
      Index alone = 0;
      Case{workload, "", {watched(file, &alone)}}.make(one_process);
      on_ranks(4, [&](const Group& group) {
        Index fetched = 0;
        Case{workload, "", {watched(file, &fetched)}}.make(group);
        EXPECT_NEAR(fetched, alone / 4.0, alone / 50.0) << workload << " " << file.origin;
      });
      expect_as_one_process({workload, "", {watched(file)}}, {4});
    }
  }
}

TEST(SparseOnRanks, ARankMakesOnlyItsShareOfTheEdges) {
  on_ranks(4, [](const Group& group) {
    std::vector<Index> made;
    const auto edge = [&](Index i) {
      made.push_back(i);
      return Edge{static_cast<Column>(i % 100), static_cast<Column>(i / 100)};
    };
    EXPECT_EQ(undirected_pattern(100, 10000, edge, group.share(100), group).stored(), 2500);
    EXPECT_EQ(std::ranges::min(made), 2500 * group.rank());
    EXPECT_EQ(std::ranges::max(made), 2500 * group.rank() + 2499);
  });
}

TEST(Ghosts, AreOnlyTheEntriesThatAreTouched) {
  on_ranks(3, [](const Group& group) {
    const Pattern a = stencil27_pattern(9, group.share(729));
    const Ghosts ghosts(group, a.cols, {a.columns});
    const Index planes = group.rank() == 1 ? 2 : 1;
    EXPECT_EQ(ghosts.count(), 81 * planes);
    EXPECT_EQ(std::ssize(ghosts.border()), 81 * planes);
    const Array<Index> whole_numbers =
        ghosts.from_owners<Index>([&](Index i) { return a.owned.begin + i - ghosts.own().begin; });
    EXPECT_TRUE(std::ranges::is_sorted(whole_numbers));
    for (const Column j : a.columns) ASSERT_EQ(whole_numbers[ghosts.local(j)], j);
  });
}

Dataset csr_file(std::vector<Index> offsets, std::vector<Index> columns, const List& x = {}) {
  Dataset file;
  file.keep("row_offsets", std::move(offsets));
  file.keep("columns", std::move(columns));
  if (!x.empty()) file.keep("x", x);
  return file;
}

TEST(SparseOnRanks, AFaultInOneRanksShareIsRefusedOnAll) {
  Dataset skew = csr_file({0, 0, 1, 2}, {0, 2});
  skew.attributes.set("symmetry", "skew-symmetric");
  const std::vector<std::pair<Case, std::string>> faults = {
      {{"spmv", "", {csr_file({0, 1, 9, 3}, {0, 1, 2})}}, "'row_offsets' decreases at element 3"},
      {{"spmv", "", {csr_file({0, 1, 2, 2}, {0, 1, 2})}}, "but runs from 0 to 2"},
      {{"bfs", "", {csr_file({0, 1, 2, 3}, {0, 1, 3})}}, "element 2 of 'columns' is 3"},
      {{"spmv", "", {csr_file({0, 1, 2, 3}, {0, 1, 2}, {1, 2, NAN})}}, "element 2 of 'x'"},
      {{"spmv", "", text(banner + "symmetric\n3 3 3\n3 2 1\n1 1 1\n2 3 1\n", "a.mtx")},
       "(3, 2) and its mirror image"},
      {{"spmv", "", {skew}}, "but not at (2, 2)"},
      {{"spmv", "", text(banner + "general\n3 3 2\n3 1 1e308\n3 1 1e308\n", "a.mtx")}, "(3, 1) is inf"},
      {{"sssp", "", text("0 1 1\n1 2 1\n2 0 -1\n")}, "from 2 to 0 has the negative weight"},
      {{"sssp", "", text("0 1 1\n1 2 1\n2 0 1e300\n")}, "is not an f32 value"},
      {{"sssp", "", text("0 1 5e37\n1 2 5e37\n")}, "the weights are too large for f32"},
      {{"sssp", "", text("0 1 0\n1 2 1e-50\n")}, "too small for f32"},
      {{"bfs", "source=3", text("0 1 1\n1 2 1\n")}, "numbered from 0 to 2"}};
  for (const auto& fault : faults) {
    on_ranks(3, [&](const Group& group) {
      EXPECT_TRUE(mentions(refusal([&] { fault.first.make(group); }), fault.second));
    });
  }
}

void expect_verdict_of_one_process(const Case& given, const List& claimed, bool passes = false) {
  const auto judge = [&](const Group& group) {
    const auto problem = given.make(group);
    const Range owned = group.share(std::ssize(claimed));
    for (Index v = owned.begin; v < owned.end; ++v)
      set_element(problem->output()[0], v - owned.begin, claimed[v]);
    return problem->check(0);
  };
  const Verdict expected = judge(one_process);
  EXPECT_EQ(expected.passed(), passes);
  for (const int ranks : {3, 8}) {
    on_ranks(ranks, [&](const Group& group) {
      const Verdict verdict = judge(group);
      EXPECT_EQ(cat(verdict.error, verdict.detail, verdict.note),
                cat(expected.error, expected.detail, expected.note));
    });
  }
}

TEST(SearchesOnRanks, CertificatesGiveTheVerdictsOfOneProcess) {
  const Case depths{"bfs", "source=0", text(free_cycles)};
  expect_verdict_of_one_process(depths, {0, 1, 2, 3, 4, -1, -1}, true);
  for (const List& wrong : {List{0, 1, 2, 4, 5, -1, -1},
                            {0, 1, 2, 3, -1, -1, -1},
                            {0, 1, 2, 3, 3, -1, -1},
                            {0, 1, 2, 3, 4, 0, 1},
                            {1, 2, 3, 4, 5, -1, -1}})
    expect_verdict_of_one_process(depths, wrong);

  const Case distances{"sssp", "source=0", text(free_cycles)};
  expect_verdict_of_one_process(distances, {0, 0, 5, 5, 5, -1, -1}, true);
  for (const List& wrong : {List{0, 0, 4, 4, 4, -1, -1},
                            {0, 0, 5, 5, 5, 7, 7},
                            {0, 0, 5, 6, 6, -1, -1},
                            {0, 0, 5, 5, -1, -1, -1},
                            {1, 1, 6, 6, 6, -1, -1}})
    expect_verdict_of_one_process(distances, wrong);
  expect_verdict_of_one_process({"sssp", "source=0", text("0 1 16777216\n1 2 1\n")}, {0, 0x1p24, 0x1p24},
                                true);
}

Request grown(const Workload& workload, const std::string& settings, int ranks) {
  const Values given = parse_settings(workload.info.params, settings);
  Request request{workload.resolve("tiny", given, false), given};
  workload.info.grow(request.params, ranks);
  return request;
}

TEST(SparseOnRanks, WeakScalingMultipliesTheWork) {
  const std::vector<Case> cases = {{"spmv", "n=16"},          {"spmv", "matrix=kronecker scale=10"},
                                   {"spmv", "matrix=banded"}, {"spmv", "matrix=uniform"},
                                   {"bfs", "scale=10"},       {"bfs", "graph=grid"},
                                   {"sssp", "graph=uniform"}};
  for (const Case& given : cases) {
    const Workload& workload = find_workload(given.workload);
    const auto items = [&](int ranks) {
      Request request = grown(workload, given.settings, ranks);
      return workload.make_problem(given.precision(), request)->work().items;
    };
    EXPECT_NEAR(items(4) / items(1), 4, 0.8) << given.workload << " " << given.settings;
  }
}

TEST(SparseOnRanks, GrowingPastTheLimitIsRefused) {
  for (const Case& given : {Case{"spmv", "matrix=kronecker scale=29"},
                            {"spmv", "matrix=banded n=1000000000"},
                            {"bfs", "scale=29"},
                            {"bfs", "graph=uniform scale=29"}}) {
    const Workload& workload = find_workload(given.workload);
    Request request = grown(workload, given.settings, 4);
    EXPECT_TRUE(mentions(refusal([&] { workload.make_problem(given.precision(), request); }),
                         "the limit is 2147483647"));
  }
}

}  // namespace
}  // namespace dwarfbench::test::sparse_ranks_test
