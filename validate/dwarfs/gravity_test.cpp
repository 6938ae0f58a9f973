// Known answers for every variant, and the inputs that are refused.

#include <cmath>
#include <numbers>

#include "common/base/text.hpp"
#include "validate/dwarfs/gravity_views.hpp"
#include "validate/dwarfs/table_of_bodies.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::gravity_test {
namespace {

const Workload& workload() { return find_workload("gravity"); }

auto system_of(std::vector<double> rows, const std::string& precision, const std::string& settings) {
  return make_problem(workload(), precision, settings, {table_of_bodies(std::move(rows))});
}

// The Sun and the four giant planets, with the figures of the Computer Language Benchmarks Game.
std::vector<double> outer_solar_system() {
  constexpr double planets[4][7] = {
      {4.84143144246472090e+00, -1.16032004402742839e+00, -1.03622044471123109e-01, 1.66007664274403694e-03,
       7.69901118419740425e-03, -6.90460016972063023e-05, 9.54791938424326609e-04},
      {8.34336671824457987e+00, 4.12479856412430479e+00, -4.03523417114321381e-01, -2.76742510726862411e-03,
       4.99852801234917238e-03, 2.30417297573763929e-05, 2.85885980666130812e-04},
      {1.28943695621391310e+01, -1.51111514016986312e+01, -2.23307578892655734e-01, 2.96460137564761618e-03,
       2.37847173959480950e-03, -2.96589568540237556e-05, 4.36624404335156298e-05},
      {1.53796971148509165e+01, -2.59193146099879641e+01, 1.79258772950371181e-01, 2.68067772490389322e-03,
       1.62824170038242295e-03, -9.51592254519715870e-05, 5.15138902046611451e-05}};
  constexpr double days = 365.24;
  constexpr double sun = 4 * std::numbers::pi * std::numbers::pi;
  std::vector<double> rows{0, 0, 0, 0, 0, 0, sun};
  for (const auto& p : planets) {
    rows.insert(rows.end(), {p[0], p[1], p[2], p[3] * days, p[4] * days, p[5] * days, p[6] * sun});
    for (int v = 3; v < 6; ++v) rows[v] -= p[v] * days * p[6];
  }
  return rows;
}

const bool five_bodies = for_each_variant("gravity", "FiveBodyEnergy", [](const Subject& subject) {
  const bool is_f64 = subject.precision == "f64";
  for (const auto& [steps, energy] :
       {std::pair{"steps=1 dt=1e-12", -0.169075164}, {"steps=1000 dt=0.01", -0.169087605}}) {
    const auto problem = system_of(outer_solar_system(), subject.precision, cat("softening=0 ", steps));
    const Measurement result = measure_once(*problem, subject);
    ASSERT_EQ(result.status, Status::ok) << result.reason;
    EXPECT_NEAR(result.summary.real("energy"), energy, is_f64 ? 5e-10 : 3e-6) << steps;
    if (is_f64) {
      EXPECT_EQ(problem->check(0).note, "") << steps;
    }
  }
});

// The bodies are (1, 2, 2) apart, which a softening of 4 makes a distance of 5.
const bool by_hand = for_each_variant("gravity", "KnownAnswer", [](const Subject& subject) {
  const auto problem = system_of({0, 0, 0, 1, 0, 0, 250, 1, 2, 2, 0, 0, 0, 125}, subject.precision,
                                 "steps=1 dt=0.5 softening=4");
  const Measurement result = measure_once(*problem, subject);
  ASSERT_EQ(result.status, Status::ok) << result.reason;
  const double expected[3][6] = {{0.75, 0.5, 0.5, 0.5, 1, 1}, {1.5, 1, 1, -1, -2, -2}, {1, 2, 2, -2, -4, -4}};
  for (int array = 0; array < 3; ++array) {
    const ArrayRef actual = problem->output()[array];
    for (int i = 0; i < 6; ++i)
      EXPECT_NEAR(element(actual, i), expected[array][i], 64 * subject.unit_roundoff()) << actual.name << i;
  }
  const double kinetic = 125 * 4.25 + 62.5 * 9;
  EXPECT_NEAR(result.summary.real("energy"), kinetic - 250 * 125 / std::sqrt(16.5625),
              1e5 * subject.unit_roundoff());
});

// Each pull of the dust is too small to change an f32 sum that holds the star's, and a third of it has no
// mass.
const bool lopsided = for_each_variant("gravity", "StarAmongDust", [](const Subject& subject) {
  std::vector<double> rows{0, 0, 0, 0, 0, 0, 1, 100, 0, 0, 0, 0.1, 0, 0};
  for (int i = 0; i < 3000; ++i)
    rows.insert(rows.end(), {std::cos(i), std::sin(i), 1e-3 * i, 0, 0, 0, i % 3 == 0 ? 0 : 3e-8});
  const Measurement result =
      measure_once(*system_of(rows, subject.precision, "steps=1 softening=0"), subject);
  EXPECT_EQ(result.status, Status::ok) << result.reason;
});

const bool extremes = for_each_variant("gravity", "ExtremeUnits", [](const Subject& subject) {
  for (const auto& [length, mass] : {std::pair{9e11, 1e20}, {1e-11, 1e-20}}) {
    const auto problem = system_of({-length, 0, 0, 0, 0, 0, mass, length, 0, 0, 0, 0, 0, mass},
                                   subject.precision, "steps=1 dt=1e-9 softening=0");
    const Measurement result = measure_once(*problem, subject);
    ASSERT_EQ(result.status, Status::ok) << result.reason;
    EXPECT_NEAR(element(problem->output()[2], 0) * 4 * length * length / mass, 1,
                32 * subject.unit_roundoff());
  }
});

TEST(Gravity, CoincidentBodiesNeedSoftening) {
  const auto message = [](double x, const char* precision, const char* settings) {
    return refusal([&] {
      system_of({5, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 1, x, 0, 0, 0, 0, 0, 1}, precision, settings);
    });
  };
  EXPECT_TRUE(mentions(message(1, "f64", "softening=0"), "bodies 1 and 2 (counting from 0) coincide"));
  EXPECT_TRUE(mentions(message(1, "f32", "softening=1e-20"), "set a softening above"));
  EXPECT_TRUE(mentions(message(1 + 1e-9, "f32", "softening=0"), "coincide in f32"));
  EXPECT_EQ(message(1 + 1e-9, "f64", "softening=0 steps=1"), "");
  EXPECT_EQ(message(1, "f32", "softening=0.01"), "");
}

TEST(Gravity, ACollisionWithoutSofteningIsRefused) {
  EXPECT_TRUE(mentions(refusal([] {
                         system_of({-1, 0, 0, 1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0}, "f64",
                                   "softening=0 dt=0.5 steps=3");
                       }),
                       "coincide in f64 after step 2"));
}

TEST(Gravity, DistancesBeyondThePrecisionAreRefused) {
  const auto message = [](double x, double speed, const char* precision) {
    return refusal(
        [&] { system_of({0, 0, 0, 0, 0, 0, 1, x, 0, 0, speed, 0, 0, 1}, precision, "steps=1 dt=1"); });
  };
  EXPECT_TRUE(mentions(message(1e13, 0, "f32"), "or use f64"));
  EXPECT_TRUE(mentions(message(1, 1e13, "f32"), "or use f64"));
  EXPECT_EQ(message(1e13, 0, "f64"), "");
  EXPECT_TRUE(mentions(message(1e200, 0, "f64"), "choose larger units"));
}

TEST(Gravity, CpuSharesAddUpToTheForces) {
  expect_shares_add_up_to_the_forces([](const Bodies<double>& bodies, double softening_squared,
                                        gravity::Share share, Array<Vec3<double>>& acceleration) {
    gravity::accelerate_on_cpu<double>(
        {bodies.count, bodies.position.data(), bodies.mass.data(), softening_squared}, acceleration.data(),
        share);
  });
}

}  // namespace
}  // namespace dwarfbench::test::gravity_test
