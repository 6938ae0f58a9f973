// Node checks and scaling tables, on made-up records.

#include <algorithm>

#include "common/base/text.hpp"
#include "common/results/acceptance.hpp"
#include "common/results/efficiency.hpp"
#include "common/results/store.hpp"
#include "validate/support/program.hpp"

namespace dwarfbench::test::studies_test {
namespace {

using Records = std::vector<Record>;

Record cpu_row(const std::string& host, double seconds = 1) {
  Record row;
  row.case_id = row.workload = "gemm";
  row.precision = "f32";
  row.variant = "omp";
  row.backend = "cpu";
  row.threads = 8;
  row.time = {seconds, {seconds}};
  row.machine.host = host;
  row.machine.cpu.model = "Xeon";
  return row;
}

Record failing(Record row, Status status, const std::string& reason) {
  row.status = status;
  row.reason = reason;
  row.time.reset();
  return row;
}

// A host's CPU row, and two rows for each card, which take these times.
Records node(const std::string& host, const std::vector<double>& cards, const std::string& model = "H100") {
  Records rows = {cpu_row(host)};
  for (Index rank = 0; rank < std::ssize(cards); ++rank) {
    for (const char* variant : {"cuda-1", "cublas"}) {
      Record& row = rows.emplace_back(cpu_row(host, cards[rank]));
      row.variant = variant;
      row.backend = "cuda";
      row.machine.gpu = {.name = model, .uuid = cat("GPU-", host, rank), .device = rank};
      row.placement = {{.rank = rank, .host = host, .local_rank = rank, .device = rank}};
    }
  }
  return rows;
}

Records operator+(Records a, const Records& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

// The verdicts in order, as in "ok slow missing".
std::string healths(const Records& rows, const Expectation& expected, const Records& baseline = {}) {
  std::vector<std::string> names;
  for (const PartVerdict& verdict : judge_nodes(rows, expected, baseline))
    names.emplace_back(name_of(verdict.health));
  return join(names, " ");
}

std::string table(const Records& rows, const Expectation& expected) {
  return verdict_table(judge_nodes(rows, expected));
}

TEST(Accept, OnePartAloneIsCorrectAndItsSpeedIsNotJudged) {
  EXPECT_EQ(healths(node("a", {1}), {{"a"}, 1}), "correct correct");
  EXPECT_TRUE(mentions(table(node("a", {1}), {{"a"}, 1}), "Speed was not judged for 2 parts"));
  EXPECT_EQ(healths(node("a", {1, 1.1, 1.3, 1}), {{"a"}, 4}), "correct ok ok slow ok");
}

TEST(Accept, OfTwoThatDisagreeTheSlowerFails) {
  const Records rows = node("a", {1.25}) + node("b", {1});
  EXPECT_EQ(healths(rows, {{"a", "b"}, 1}), "ok slow ok ok");
  EXPECT_DOUBLE_EQ(judge_nodes(rows, {{"a"}, 1})[1].speed.value_or(0), 0.8);
  EXPECT_EQ(healths(rows, {{"a", "b"}, 1, 21}), "ok ok ok ok");
  EXPECT_EQ(healths({cpu_row("a"), cpu_row("b", 2)}, {{"a", "b"}, 0}), "ok slow");
}

TEST(Accept, NeitherASlowMajorityNorOneLuckyCardSetsTheStandard) {
  EXPECT_EQ(healths(node("a", {2, 2, 2, 1}), {{"a"}, 4}), "correct slow slow slow ok");
  EXPECT_EQ(healths(node("a", {1, 1, 1, 1, 0.5}), {{"a"}, 5}), "correct ok ok ok ok ok");
}

TEST(Accept, OneSlowRowIsEnough) {
  Records rows = node("a", {1, 1});
  rows.back().time = {2, {2}};
  EXPECT_EQ(healths(rows, {{"a"}, 2}), "correct ok slow");
  EXPECT_TRUE(mentions(table(rows, {{"a"}, 2}), "gemm f32 cublas"));
}

TEST(Accept, LikeIsComparedOnlyWithLike) {
  Records old = node("b", {3, 3}, "V100");
  old[0] = cpu_row("b", 5);
  old[0].machine.cpu.model = "Opteron";
  EXPECT_EQ(healths(node("a", {1, 1}) + old, {{"a", "b"}, 2}), "correct ok ok correct ok ok");
}

TEST(Accept, ABaselineCatchesNodesThatAreAllSlow) {
  const Records rows = node("a", {2, 2});
  Records baseline = node("good", {1});
  baseline.emplace_back(baseline.back()).case_id = "a case that was not run this time";
  EXPECT_EQ(healths(rows, {{"a"}, 2}), "correct ok ok");
  EXPECT_EQ(healths(rows, {{"a"}, 2}, baseline), "ok slow slow");
  EXPECT_EQ(healths(rows, {{"a"}, 2}, node("other", {1}, "B200")), "ok ok ok");
  EXPECT_EQ(healths(node("a", {1, 2}), {{"a"}, 2}, node("old", {3})), "ok ok slow");
}

TEST(Accept, ABaselineOfOtherCasesIsRefused) {
  Records baseline = {cpu_row("good")};
  baseline[0].case_id = "another size";
  EXPECT_TRUE(mentions(refusal([&] { healths({cpu_row("a")}, {{"a"}, 0}, baseline); }), "same size"));
}

TEST(Accept, ASlowLinkFailsACardThatComputesWell) {
  Records rows = node("a", {1, 1, 1});
  for (Record& row : rows) {
    if (row.backend != "cpu") row.time->transfer_s = std::vector{1.0, 1.5, 2.0}[row.placement[0].rank];
  }
  EXPECT_EQ(healths(rows, {{"a"}, 3}), "correct ok ok slow");
  EXPECT_TRUE(mentions(table(rows, {{"a"}, 3}), "transfers have 50%"));
}

TEST(Accept, ANodeThatHasLostCoresFails) {
  Records rows = {cpu_row("a"), cpu_row("b", 2)};
  rows[0].machine.cpu.cpus = 8;
  rows[1].machine.cpu.cpus = rows[1].threads = 4;
  EXPECT_EQ(healths(rows, {{"a", "b"}, 0}), "correct missing");
  EXPECT_EQ(healths({rows[1]}, {{"b"}, 0}, {rows[0]}), "missing");
}

TEST(Accept, ADeadCardDoesNotPassOnCpuRows) {
  Records rows = node("a", {1, 1});
  for (Record& row : rows) {
    if (row.backend == "cpu" || row.placement[0].rank == 0) continue;
    row = failing(row, Status::skipped, "no usable GPU: unknown error");
    row.machine.gpu.reset();
    row.machine.no_gpu = row.reason;
  }
  EXPECT_EQ(healths(rows, {{"a"}, 2}), "correct correct missing");
  EXPECT_TRUE(mentions(table(rows, {{"a"}, 2}), "found 1 of 2: no usable GPU: unknown error"));
  EXPECT_EQ(healths({cpu_row("a")}, {{"a"}, 2}), "correct missing missing");
}

TEST(Accept, TwoRanksOnOneCardCountOnceAndSetNoStandard) {
  Records shared = node("a", {2, 2});
  for (Record& row : shared) row.machine.gpu = {"H100", "GPU-the-one"};
  EXPECT_EQ(healths(shared + node("b", {1, 1}), {{"a", "b"}, 2}), "ok correct missing ok ok ok");
  EXPECT_TRUE(mentions(table(shared, {{"a"}, 2}), "found 1 of 2: ranks 0, 1 landed on one card"));
  EXPECT_EQ(healths(shared + node("b", {5}), {{"b"}, 1}), "ok correct");
}

TEST(Accept, AHostWithoutResultsOrWithAnUnfinishedJobFails) {
  EXPECT_EQ(healths(node("a", {1}), {{"a", "b"}, 1}), "correct correct missing missing");
  EXPECT_EQ(healths(node("a", {1}), {{"a"}, 1, 15, {{"a", "stopped"}}}), "correct correct missing");
}

TEST(Accept, AnyFailedRowIsWrongEvenIfARepeatPassed) {
  for (const Status status : {Status::wrong, Status::error, Status::timeout}) {
    Records rows = node("a", {1, 1});
    rows.push_back(failing(rows.back(), status, "why"));
    EXPECT_EQ(healths(rows, {{"a"}, 2}), "correct ok wrong");
  }
}

TEST(Accept, ASkipIsExcusedOnlyIfNoLikePartCouldRunIt) {
  Records rows = node("a", {1, 1});
  const auto skip = [&](int row) { rows[row] = failing(rows[row], Status::skipped, "no memory"); };
  skip(4);
  EXPECT_EQ(healths(rows, {{"a"}, 2}), "correct ok missing");
  skip(2);
  EXPECT_EQ(healths(rows, {{"a"}, 2}), "correct ok ok");
  EXPECT_EQ(healths(rows, {{"a"}, 2}, node("good", {1})), "ok missing missing");
  skip(1), skip(3);
  EXPECT_EQ(healths(rows, {{"a"}, 2}), "correct missing missing");

  rows = node("a", {1, 1});
  rows.pop_back();
  EXPECT_EQ(healths(rows, {{"a"}, 2}), "correct ok missing");
}

TEST(Accept, HostsMatchWithOrWithoutTheirDomain) {
  EXPECT_EQ(healths({cpu_row("n1.site"), cpu_row("n2")}, {{"N1", "n2.site", "n"}, 0}), "ok ok missing");
  const Records twins = {cpu_row("n1.east"), cpu_row("n1.west")};
  EXPECT_TRUE(mentions(refusal([&] { healths(twins, {{"n1"}, 0}); }), "any of n1.east, n1.west"));
}

TEST(Accept, TheScriptJudgesAFolderOfResults) {
  const Scratch folder;
  const auto store = [&](const char* name, const Records& rows) {
    for (const Record& row : rows) ResultFile(folder.path(name)).append(row);
  };
  store("a.jsonl", node("a", {1, 1}));
  store("b.csv", node("b", {1, 1.5}));
  const std::string judge = R"("$SOURCE/run/accept.sh" --program "$DWARFBENCH" --judge )";

  const Outcome both = shell(folder, judge + ". --hosts a,b --gpus 2");
  EXPECT_EQ(both.status, 1);
  EXPECT_TRUE(mentions(both.out, "GPU 1  slow       67%  H100"));
  EXPECT_TRUE(mentions(both.out, "FAILED: 1 of 2 hosts: b\n"));
  EXPECT_EQ(shell(folder, judge + ". --hosts a,b --gpus 2 --tolerance 40").status, 0);
  EXPECT_EQ(shell(folder, judge + ". --hosts a --gpus 3").status, 1);
  EXPECT_EQ(shell(folder, judge + ". --hosts a").status, 2);

  const Outcome empty = shell(folder, "mkdir none && " + judge + ". --hosts a --gpus 2 --baseline none");
  EXPECT_EQ(empty.status, 2);
  EXPECT_TRUE(mentions(empty.err, "the baseline holds no correct result"));
}

Record point(const char* scaling, Index ranks, Index threads, double seconds, double work = 1) {
  Record row = cpu_row("a", seconds);
  row.scaling = scaling;
  row.series_id = "series";
  row.case_id = cat(work);
  row.ranks = ranks, row.threads = threads;
  row.rate = {work / seconds, "GFLOP/s"};
  return row;
}

// Of the only series, as "speedup/efficiency" for each point.
std::string figures(const Records& rows) {
  const std::vector<ScalingSeries> all = scaling_series(rows);
  std::vector<std::string> texts;
  for (const ScalingPoint& at : all.at(0))
    texts.push_back(at.speedup && at.efficiency ? cat(*at.speedup, "/", *at.efficiency) : "-");
  return all.size() == 1 ? join(texts, " ") : "several series";
}

TEST(Scaling, StrongIsOverTheFewestCores) {
  EXPECT_EQ(figures({point("strong", 16, 1, 1), point("strong", 1, 1, 8), point("strong", 2, 2, 2.5)}),
            "1/1 3.2/0.8 8/0.5");
  EXPECT_EQ(figures({point("", 1, 4, 3), point("", 1, 8, 2)}), "1/1 1.5/0.75");
}

TEST(Scaling, WeakComesFromRatesSinceTheWorkGrowsOnlyRoughly) {
  EXPECT_EQ(figures({point("weak", 1, 1, 1), point("weak", 2, 1, 1.5, 3), point("weak", 4, 1, 1, 3)}),
            "1/1 2/1 3/0.75");
  EXPECT_EQ(figures({point("weak", 1, 1, 1), point("strong", 2, 1, 1)}), "several series");
}

TEST(Scaling, GpuEfficiencyCountsRanksAndNotThreads) {
  Records rows = {point("strong", 1, 8, 4), point("strong", 4, 2, 2)};
  for (Record& row : rows) row.backend = "cuda";
  rows[1].placement = {{.gpu = "GPU-0"}, {.gpu = "GPU-1"}, {.gpu = "GPU-0"}, {.gpu = "GPU-1"}};
  EXPECT_EQ(figures(rows), "1/1 2/0.5");
  EXPECT_TRUE(mentions(scaling_table(scaling_series(rows)[0]), "50%  ranks share a GPU"));
}

TEST(Scaling, TheNetworkHasALatencyAndNoSpeedup) {
  Record row = point("strong", 2, 1, 1);
  row.time = {.run_s = 1, .samples_s = {1}, .latency_s = 2e-6};
  EXPECT_EQ(figures({row}), "-");
  EXPECT_TRUE(mentions(scaling_table({{&row}}), "latency 2"));
}

TEST(Scaling, RepeatsGiveTheirMedianAndFailuresStayInSight) {
  const Records rows = {failing(point("strong", 1, 1, 1), Status::skipped, "no memory"),
                        point("strong", 2, 1, 4),
                        point("strong", 4, 1, 1),
                        point("strong", 4, 1, 9),
                        point("strong", 4, 1, 2),
                        point("strong", 8, 1, 1),
                        failing(point("strong", 8, 1, 1), Status::wrong, "element 3")};
  EXPECT_EQ(figures(rows), "- 1/1 2/1 -");
  EXPECT_TRUE(mentions(scaling_table(scaling_series(rows)[0]), "wrong: element 3"));
}

}  // namespace
}  // namespace dwarfbench::test::studies_test
