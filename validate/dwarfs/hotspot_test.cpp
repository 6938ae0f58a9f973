#include <cmath>

#include "common/base/text.hpp"
#include "validate/dwarfs/hotspot_views.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::hotspot_test {
namespace {

const Workload& workload() { return find_workload("hotspot"); }
Subject reference(const char* precision) { return {workload(), workload().variant("omp"), precision}; }

Dataset uniform_grids(Index rows, Index cols, std::vector<double> temperature) {
  Dataset file;
  temperature.resize(rows * cols, 80);
  file.keep("temperature", std::move(temperature), {rows, cols});
  file.keep("power", std::vector(rows * cols, 0.0), {rows, cols});
  return file;
}

// On Rodinia's chip cut 64 x 32, a cell is twice as wide as it is high: dt / C = 1 / 375, Rx = 20, Ry = 5, Rz
// = 40. One corner starts 375 above the ambient, so its east neighbour gains 1/20 and its south neighbour
// 1/5.
const bool by_hand = for_each_variant("hotspot", "KnownAnswer", [](const Subject& subject) {
  const auto problem = make_problem(workload(), subject.precision, "steps=1", {uniform_grids(64, 32, {455})});
  const Measurement result = measure_once(*problem, subject);
  ASSERT_EQ(result.status, Status::ok) << result.reason;
  const ArrayRef grid = problem->output()[0];
  const double tolerance = 4 * 455 * subject.unit_roundoff();
  EXPECT_NEAR(element(grid, 0), 455 - 1 / 20.0 - 1 / 5.0 - 1 / 40.0, tolerance);
  EXPECT_NEAR(element(grid, 1), 80 + 1 / 20.0, tolerance);
  EXPECT_NEAR(element(grid, 32), 80 + 1 / 5.0, tolerance);
  EXPECT_NEAR(element(grid, 33), 80, tolerance);
});

const bool corpus = for_each_variant("hotspot", "Corpus", [](const Subject& subject) {
  SKIP_WITHOUT_CORPUS();
  int checked = 0;
  for (const TableRow& expected : corpus_table("expected_grids.tsv")) {
    if (expected.at("operation") != "hotspot") continue;
    const auto files =
        read_files({corpus_path("grids/" + expected.at("file")), corpus_path("grids/power_64")});
    const auto problem = make_problem(workload(), subject.precision, "steps=" + expected.at("steps"), files);
    const Measurement result = measure_once(*problem, subject);
    ASSERT_EQ(result.status, Status::ok) << result.reason;

    const double relative = 4 * subject.unit_roundoff() * std::stod(expected.at("steps"));
    const auto expect = [&](double actual, const char* name) {
      EXPECT_NEAR(actual / std::stod(expected.at(name)), 1, relative)
          << name << " after " << expected.at("steps");
    };
    for (const char* name : {"sum", "min", "max"}) expect(result.summary.real(name), name);
    expect(element(problem->output()[0], 10 * 64 + 20), "at_row10_col20");
    ++checked;
  }
  EXPECT_GT(checked, 0);
});

TEST(Hotspot, TheLastStepMovesSomeCellByTenTolerances) {
  for (const auto& [n, steps] : {std::pair{1, 240}, {5, 2}, {200, 240}, {130, 600}}) {
    const auto shorter = make_problem(workload(), "f32", cat("n=", n, " steps=", steps - 1));
    ASSERT_EQ(measure_once(*shorter, reference("f32")).status, Status::ok);
    const auto problem = make_problem(workload(), "f32", cat("n=", n, " steps=", steps));
    std::ranges::copy(shorter->output()[0].bytes(), problem->output()[0].bytes().begin());
    const Verdict verdict = problem->check(0);
    EXPECT_GT(verdict.error, 10 * verdict.tolerance) << "n=" << n << " steps=" << steps;
    EXPECT_EQ(verdict.note, "");
  }
}

TEST(Hotspot, TheRecordSaysWhenRoundingWouldHideAStep) {
  const Measurement result =
      measure_once(*make_problem(workload(), "f32", "n=4 steps=20000"), reference("f32"));
  ASSERT_EQ(result.status, Status::ok) << result.reason;
  EXPECT_TRUE(mentions(join(result.notes, "\n"), "skipping it would pass"));
}

TEST(Hotspot, AGeneratedGridIsStableWhereRodiniasIsNot) {
  const Measurement result =
      measure_once(*make_problem(workload(), "f32", "n=8192 rows=2 steps=200"), reference("f32"));
  ASSERT_EQ(result.status, Status::ok) << result.reason;
  EXPECT_GT(result.summary.real("min"), 300);
  EXPECT_LT(result.summary.real("max"), 343 + 1.5 * 200);
}

TEST(Hotspot, AnUnstableFileGridIsRefused) {
  const auto message = [](Index side) {
    return refusal([&] { make_problem(workload(), "f32", "steps=1", {uniform_grids(side, side, {})}); });
  };
  EXPECT_EQ(message(1385), "");
  EXPECT_TRUE(mentions(message(1386), "unstable"));
}

TEST(Hotspot, CpuKernelAdvancesABand) {
  expect_advances_a_band([](auto rule, const Dense<double>& from, const Dense<double>& power,
                            Dense<double>& to, Range rows, int steps) {
    hotspot::advance_on_cpu<double>({rule, from.view(), power.view(), to.view(), rows, steps}, 48);
  });
}

TEST(Hotspot, RanksCheckTheirOwnRowsAndAgree) {
  const std::string settings = "n=9 rows=5 steps=6";
  const auto whole = make_problem(workload(), "f64", settings);
  const Measurement expected = measure_once(*whole, reference("f64"));
  for (const int ranks : {2, 7}) {
    on_ranks(ranks, [&](const Group& group) {
      const auto part = make_problem(workload(), "f64", settings, {}, group);
      const ArrayRef grid = part->output()[0];
      for (Index i = 0; i < grid.size(); ++i)
        set_element(grid, i, element(whole->output()[0], group.share(5).begin * 9 + i));
      EXPECT_TRUE(part->check(0).passed());
      EXPECT_EQ(part->summary(0).real("min"), expected.summary.real("min"));
      if (group.rank() == 1) set_element(grid, 0, 0);
      EXPECT_FALSE(part->check(0).passed());
    });
  }
}

}  // namespace
}  // namespace dwarfbench::test::hotspot_test
