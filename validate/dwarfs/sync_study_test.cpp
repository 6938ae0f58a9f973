// The three workloads of the synchronization study: sync, heat and cavity.

#include <cmath>
#include <numbers>

#include "common/base/text.hpp"
#include "dwarfs/basics/sync/step.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::sync_study_test {
namespace {

// A problem that a variant has solved correctly.
struct Solved {
  std::unique_ptr<AnyProblem> problem;
  Measurement result;

  Solved(const Subject& subject, const std::string& settings, std::vector<Dataset> files = {})
      : problem(make_problem(subject.workload, subject.precision, settings, std::move(files))),
        result(measure_once(*problem, subject)) {
    EXPECT_STREQ(name_of(result.status), "ok") << settings << ": " << result.reason;
  }

  double at(int array, Index i) const { return element(problem->output()[array], i); }
};

Subject reference(const char* name) {
  const Workload& workload = find_workload(name);
  return {workload, workload.variant("omp"), workload.precisions.front().name};
}

Dataset grids(Index rows, Index cols,
              const std::vector<std::pair<std::string, std::vector<double>>>& arrays) {
  Dataset file;
  for (auto [name, values] : arrays) {
    values.resize(rows * cols);
    file.keep(name, std::move(values), {rows, cols});
  }
  return file;
}

std::string why_refused(const char* name, const std::string& settings, const Dataset& file) {
  const Subject subject = reference(name);
  return refusal([&] { make_problem(subject.workload, subject.precision, settings, {file}); });
}

TEST(SyncStudy, TheMechanismsHaveTheSameNamesEverywhere) {
  for (const char* workload : {"sync", "heat", "cavity"}) {
    for (const char* name : {"cuda-1-host-sync", "cuda-2-stream", "cuda-3-dynamic", "cuda-4-graph",
                             "cuda-5-cooperative", "cuda-6-barrier"})
      EXPECT_EQ(find_workload(workload).variant(name).backend, Backend::cuda);
  }
}

TEST(SyncStudy, ARunThatIsOneStepShortFailsTheCheck) {
  for (const auto& [name, settings, steps] : {std::tuple{"sync", "n=8", 100},
                                              {"heat", "n=64", 10000},
                                              {"heat", "n=300", 2},
                                              {"cavity", "n=64", 2000}}) {
    const Subject subject = reference(name);
    const Solved shorter(subject, cat(settings, " steps=", steps - 1));
    const auto problem = make_problem(subject.workload, subject.precision, cat(settings, " steps=", steps));
    for (std::size_t i = 0; i < problem->output().size(); ++i)
      std::ranges::copy(shorter.problem->output()[i].bytes(), problem->output()[i].bytes().begin());
    const Verdict verdict = problem->check(0);
    EXPECT_GT(verdict.error, 100 * verdict.tolerance) << name << " " << settings;
    EXPECT_EQ(verdict.note, "");
  }
}

TEST(SyncStudy, TheRecordSaysWhenAStepWouldNotShow) {
  for (const char* name : {"heat", "cavity"})
    EXPECT_TRUE(mentions(join(Solved(reference(name), "n=1 steps=2").result.notes, "\n"), "has settled"));
}

TEST(SyncStudy, BadFilesAreRefusedWithTheCause) {
  EXPECT_TRUE(mentions(why_refused("sync", "", grids(2, 2, {{"mesh", {1, 0.5}}})), "mesh[0, 1] is 0.5"));
  EXPECT_TRUE(mentions(why_refused("sync", "", grids(2, 2, {{"mesh", {0x1p31}}})), "32-bit integers"));
  EXPECT_TRUE(mentions(why_refused("heat", "", grids(2, 2, {{"temperature", {1e308}}})), "too large"));

  const auto flow = [](std::vector<double> p, std::vector<double> u, std::vector<double> v, Index cols = 2) {
    return why_refused(
        "cavity", "steps=100",
        grids(2, cols, {{"pressure", std::move(p)}, {"u", std::move(u)}, {"v", std::move(v)}}));
  };
  EXPECT_EQ(flow({}, {0, 1}, {0, 0, 1}), "");
  EXPECT_TRUE(mentions(flow({}, {}, {}, 3), "pressure is 2 x 3"));
  EXPECT_TRUE(mentions(flow({}, {0, 0, 1}, {}), "u[1, 0] is 1"));
  EXPECT_TRUE(mentions(flow({}, {}, {0, 1}), "v[0, 1] is 1"));
  EXPECT_TRUE(mentions(flow({}, {0, 3}, {}), "a speed of 3 after 0 steps"));
  EXPECT_TRUE(mentions(flow({1e100}, {}, {}), "a speed of inf"));
}

// The mesh (3, 5) is reversed and multiplied by m = 1664525 twice, and gains the step's number.
const bool sync_by_hand = for_each_variant("sync", "KnownAnswer", [](const Subject& subject) {
  const Solved solved(subject, "kernel=global steps=2", {grids(1, 2, {{"mesh", {3, 5}}})});
  constexpr Index m = 1664525;
  EXPECT_EQ(solved.at(0, sync::steps_done), 2);
  EXPECT_EQ(solved.at(0, sync::digest), static_cast<std::int32_t>((3 * m + 1) * m + 1));
  EXPECT_EQ(solved.at(1, 0), static_cast<std::int32_t>(3 * m * m + 1));
  EXPECT_EQ(solved.at(1, 1), static_cast<std::int32_t>(5 * m * m + 1));

  set_element(solved.problem->output()[1], 1, solved.at(1, 1) + 1);
  EXPECT_TRUE(mentions(solved.problem->check(0).detail, "mesh[0, 1]"));
  EXPECT_FALSE(solved.problem->check(0).passed());
});

// Past the pending launches that a device allows; and for the most, past one chain of tail launches.
const bool long_runs = for_each_variant("sync", "LongRun", [](const Subject& subject) {
  EXPECT_EQ(Solved(subject, "kernel=empty n=17 block=16x8 steps=10000").at(0, sync::steps_done), 10000);
  if (subject.variant.info.name == "cuda-3-dynamic") {
    EXPECT_EQ(Solved(subject, "kernel=global n=9 steps=32001").at(0, sync::steps_done), 32001);
  }
});

TEST(Sync, TheCheckPassesOnlyEveryStepOnceAndInOrder) {
  const auto problem = make_problem(find_workload("sync"), "i32", "steps=3", {grids(1, 1, {{"mesh", {7}}})});
  const auto passes = [&](std::initializer_list<int> steps) {
    auto* baton = static_cast<std::int32_t*>(problem->output()[0].data);
    baton[sync::steps_done] = 0;
    baton[sync::digest] = 7;
    for (const int step : steps) sync::pass_baton(baton, step, 1);
    return problem->check(0).passed();
  };
  EXPECT_TRUE(passes({0, 1, 2}));
  EXPECT_FALSE(passes({0, 2}));
  EXPECT_FALSE(passes({1, 0, 2}));
  EXPECT_FALSE(passes({0, 0, 2}));
  EXPECT_FALSE(passes({0, 1, 1, 2}));
  EXPECT_FALSE(passes({0, 1, 2, 3}));
}

// On the unit square, cos(pi x) cos(2 pi y) solves T_t = T_xx + T_yy by decaying as exp(-5 pi^2 t). A grid of
// half the spacing takes four times the steps to t = 1 / 64, and must be a quarter as far off.
const bool heat_equation = for_each_variant("heat", "KnownAnswer", [](const Subject& subject) {
  constexpr double pi = std::numbers::pi;
  const auto error = [&](Index n) {
    const auto position = [n](Index i) { return (static_cast<double>(i) + 0.5) / static_cast<double>(n); };
    std::vector<double> start(n * n);
    for (Index i = 0; i < n * n; ++i)
      start[i] = std::cos(pi * position(i % n)) * std::cos(2 * pi * position(i / n));
    const Solved solved(subject, cat("diffusion=0.25 steps=", n * n / 16),
                        {grids(n, n, {{"temperature", start}})});
    double worst = 0;
    for (Index i = 0; i < n * n; ++i)
      worst = std::max(worst, std::abs(solved.at(0, i) - start[i] * std::exp(-5 * pi * pi / 64)));
    return worst;
  };
  const double fine = error(48);
  EXPECT_LT(fine, 1e-3);
  EXPECT_NEAR(error(24) / fine, 4, 0.1);

  // A corner of an oblong plate loses heat to its two neighbours alone.
  const Solved corner(subject, "diffusion=0.125 steps=1", {grids(2, 3, {{"temperature", {8}}})});
  const double expected[] = {6, 1, 0, 1, 0, 0};
  for (int i = 0; i < 6; ++i) EXPECT_EQ(corner.at(0, i), expected[i]) << i;
  EXPECT_EQ(Solved(subject, "steps=27", {grids(130, 3, {{"temperature", {8}}})}).result.status, Status::ok);
});

// From rest on 2 x 2 cells with re = 2, dt = 0.1. The lid drags the one inner face of the top row to 2 nu dt
// / h^2 = 0.4. In the next step that flow moves 0.4 dt / h of pressure from the left cell to the right.
const bool cavity_by_hand = for_each_variant("cavity", "KnownAnswer", [](const Subject& subject) {
  const Solved solved(subject, "re=2 steps=2", {grids(2, 2, {{"pressure", {}}, {"u", {}}, {"v", {}}})});
  const double expected[3][4] = {{0, 0, -0.08, 0.08}, {0, 0.08, 0, 0.4}, {0, 0, 0, 0}};
  for (int field = 0; field < 3; ++field) {
    for (int i = 0; i < 4; ++i)
      EXPECT_NEAR(solved.at(field, i), expected[field][i], 1e-15) << field << ", " << i;
  }
});

// Ghia, Ghia and Shin, J. Comput. Phys. 48 (1982), Re = 100: u along x = 1/2 and v along y = 1/2, at
// positions in 128ths. Their figures are themselves good to about 0.01.
struct Point {
  int position;
  double speed;
};
constexpr Point ghia_u[] = {{7, -0.03717},  {8, -0.04192},  {9, -0.04775},  {13, -0.06434}, {22, -0.10150},
                            {36, -0.15662}, {58, -0.21090}, {64, -0.20581}, {79, -0.13641}, {94, 0.00332},
                            {109, 0.23151}, {122, 0.68717}, {123, 0.73722}, {124, 0.78871}, {125, 0.84123}};
constexpr Point ghia_v[] = {{8, 0.09233},    {9, 0.10091},    {10, 0.10890},   {12, 0.12317},
                            {20, 0.16077},   {29, 0.17507},   {30, 0.17527},   {64, 0.05454},
                            {103, -0.24533}, {110, -0.22445}, {116, -0.16914}, {121, -0.10313},
                            {122, -0.08864}, {123, -0.07391}, {124, -0.05906}};

const bool ghia = for_each_variant("cavity", "LongRun", [](const Subject& subject) {
  constexpr Index n = 32;
  const Solved solved(subject, cat("re=100 n=", n, " steps=12000"));
  EXPECT_DOUBLE_EQ(solved.result.summary.real("time"), 30);
  const auto between_centres = [&](int field, Index first, Index stride, int position) {
    const double place = position / 128.0 * n - 0.5;
    const auto below = static_cast<Index>(place);
    return std::lerp(solved.at(field, first + below * stride), solved.at(field, first + (below + 1) * stride),
                     place - static_cast<double>(below));
  };
  for (const auto [y, u] : ghia_u) EXPECT_NEAR(between_centres(1, n / 2, n, y), u, 0.01) << "y = " << y;
  for (const auto [x, v] : ghia_v) EXPECT_NEAR(between_centres(2, n / 2 * n, 1, x), v, 0.01) << "x = " << x;
});

}  // namespace
}  // namespace dwarfbench::test::sync_study_test
