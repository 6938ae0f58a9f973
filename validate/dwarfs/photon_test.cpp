// Published values and closed forms, in every variant; and tissue from files.

#include "dwarfs/monte_carlo/photon/photon.hpp"

#include <omp.h>

#include <cmath>

#include "common/base/text.hpp"
#include "common/measure/trial.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::photon_test {
namespace {

using photon::full_weight;
using photon::Layer;

const Workload& workload() { return find_workload("photon"); }
Subject reference(const std::string& precision) { return {workload(), workload().variant("omp"), precision}; }

Dataset tissue_of(const std::vector<Layer>& layers) {
  Dataset file;
  file.origin = "skin.h5";
  for (const auto& [name, member] : {std::pair{"mu_a", &Layer::mu_a},
                                     {"mu_s", &Layer::mu_s},
                                     {"g", &Layer::g},
                                     {"thickness", &Layer::thickness},
                                     {"index", &Layer::index}}) {
    std::vector<double> values(layers.size());
    std::ranges::transform(layers, values.begin(), member);
    file.keep(name, std::move(values));
  }
  return file;
}

// One run, without the check's simulation. The seed is fixed, so no test here depends on luck.
struct Light {
  Light(const Subject& subject, Index photons, const std::string& settings, std::vector<Dataset> files = {})
      : photons(static_cast<double>(photons)) {
    const Values given = parse_settings(workload().info.params, cat("photons=", photons, " ", settings));
    Request request{workload().resolve("tiny", given, !files.empty()), given, 1, std::move(files)};
    const auto problem = workload().make_problem(subject.precision, request);
    problem->prepare_without_check();
    Trial trial(*problem, subject.variant, subject.precision, default_tuning(subject.variant));
    trial.upload(0);
    trial.run(false);
    trial.download();
    summary = problem->summary(0);
    const ArrayRef absorption = problem->output()[1];
    map.assign(static_cast<Index*>(absorption.data),
               static_cast<Index*>(absorption.data) + absorption.size());
  }

  // Within five standard errors of whole photons, which vary more than weighted ones.
  void expect_share(double actual, double expected, double its_rounding = 1e-7) const {
    EXPECT_NEAR(actual, expected, 5 * std::sqrt(expected * (1 - expected) / photons) + its_rounding);
  }
  void expect(const char* name, double expected, double its_rounding = 1e-7) const {
    SCOPED_TRACE(name);
    expect_share(summary.real(name), expected, its_rounding);
  }
  double absorbed_in(Index cell) const { return static_cast<double>(map[cell]) / full_weight / photons; }

  double photons;
  Values summary;
  std::vector<Index> map;
};

Index many(const Subject& subject) { return subject.variant.backend == Backend::cuda ? 10'000'000 : 500'000; }

// Tables 6.1 and 6.2 of MCML's manual, after van de Hulst (1980) and Giovanelli (1955).
const bool van_de_hulst = for_each_variant("photon", "VanDeHulst", [](const Subject& subject) {
  const Dataset in_three =
      tissue_of({{10, 90, 0.75, 0.003, 1}, {10, 90, 0.75, 0.012, 1}, {10, 90, 0.75, 0.005, 1}});
  for (const Light& light : {Light(subject, many(subject), "mu_a=10 mu_s=90 g=0.75 thickness=0.02 index=1"),
                             Light(subject, many(subject), "", {in_three})}) {
    light.expect("reflectance", 0.09739, 5e-6);
    light.expect("transmittance", 0.66096, 5e-6);
    light.expect("absorbed", 1 - 0.09739 - 0.66096, 1e-5);
  }
});

const bool giovanelli = for_each_variant("photon", "Giovanelli", [](const Subject& subject) {
  const Light light(subject, many(subject), "mu_a=10 mu_s=90 g=0 thickness=1e8 index=1.5");
  light.expect("reflectance", 0.2600, 5e-5);
  light.expect("transmittance", 0, 0);
  EXPECT_NEAR(light.summary.real("specular"), 0.04, 1e-7);
  EXPECT_NEAR(
      light.summary.real("reflectance") + light.summary.real("absorbed") + light.summary.real("roulette"), 1,
      1e-15);
});

const bool closed_forms = for_each_variant("photon", "ClosedForms", [](const Subject& subject) {
  constexpr Index photons = 100'000;
  // A pane whose faces each reflect r = 1/4 returns 2r / (1 + r).
  const Light pane(subject, photons, "mu_a=0 mu_s=0 thickness=1 index=3");
  pane.expect("reflectance", 0.4);
  pane.expect("absorbed", 0, 0);

  // Light that goes straight on obeys Beer's law, on the axis.
  for (const char* scattering : {"mu_s=0", "mu_s=90 g=1", "mu_s=90 g=0.999999999"}) {
    const Light light(subject, photons,
                      cat(scattering, " mu_a=10 thickness=0.3 index=1 slices=3 rings=2 spacing=0.1"));
    light.expect("transmittance", std::exp(-3));
    for (Index slice = 0; slice < 3; ++slice) {
      light.expect_share(light.absorbed_in(2 * slice), std::exp(-slice) - std::exp(-slice - 1));
      EXPECT_EQ(light.map[2 * slice + 1], 0);
    }
  }

  // Light that only reverses passes an optical depth of 4 one time in 1 + 4.
  const Light rod(subject, photons, "mu_a=0 mu_s=40 g=-1 thickness=0.1 index=1");
  rod.expect("transmittance", 0.2);
  rod.expect("reflectance", 0.8);
});

// Glass, two kinds of tissue, a gap of air, and a semi-infinite base.
const bool layered = for_each_variant("photon", "Layers", [](const Subject& subject) {
  const Dataset file = tissue_of({{0, 0, 0, 0.02, 1.5},
                                  {1, 100, 0.9, 0.05, 1.37},
                                  {5, 20, -0.3, 0.03, 1.7},
                                  {0, 0, 0, 0.01, 1},
                                  {20, 30, 0.5, 1e8, 1.4}});
  const auto problem = make_problem(workload(), subject.precision, "photons=60000", {file});
  const Measurement result = measure_once(*problem, subject);
  EXPECT_EQ(result.status, Status::ok) << result.reason;
});

// Other random numbers would move the reflectance by about 0.003. Rounding diverts only the odd photon.
const bool same_paths = for_each_variant(
    "photon", "FollowsTheReferencesPhotons",
    [](const Subject& subject) {
      for (const Index photons : {20'000, 20'001, 20'480}) {
        EXPECT_NEAR(Light(subject, photons, "").summary.real("reflectance"),
                    Light(reference(subject.precision), photons, "").summary.real("reflectance"), 2e-4);
      }
    },
    [](const VariantEntry& variant) { return variant.role == Role::rung; });

// An f32 tally would stop at 2^24 photons, and a 32-bit one wrap at 2^8.
const bool unsaturated = for_each_variant("photon", "OneTallyHoldsEveryPhoton", [](const Subject& subject) {
  constexpr Index photons = (1 << 24) + 4099;
  EXPECT_EQ(Light(subject, photons, "mu_s=0 index=1 slices=1 rings=1").map,
            std::vector{photons * full_weight});
});

const bool ends = for_each_variant("photon", "EndlessWalksAreGivenUp", [](const Subject& subject) {
  const Light light(subject, 3000, "mu_a=0 thickness=1e6 index=1");
  EXPECT_GT(light.summary.real("unfinished"), 0);
  EXPECT_NEAR(light.summary.real("unfinished") + light.summary.real("reflectance"), 1, 1e-15);
});

TEST(Photon, TalliesAreTheSameOnAnyCountOfThreads) {
  omp_set_num_threads(1);
  const Light alone(reference("f32"), 9001, "");
  omp_set_num_threads(3);
  const Light together(reference("f32"), 9001, "");
  omp_set_num_threads(omp_get_num_procs());
  EXPECT_EQ(together.map, alone.map);
  EXPECT_EQ(together.summary, alone.summary);
}

TEST(Photon, BadTissueIsRefused) {
  const auto message = [](const std::string& settings, const std::vector<Dataset>& files = {}) {
    return refusal([&] { make_problem(workload(), "f32", settings, files); });
  };
  EXPECT_TRUE(mentions(message("mu_a=0"), "semi-infinite layer with mu_a=0"));
  EXPECT_TRUE(mentions(message("g=1.01"), "g must be a number from -1 to 1"));
  EXPECT_TRUE(mentions(message("thickness=0"), "thickness must be"));

  const Layer sound{1, 10, 0, 0.1, 1.4};
  EXPECT_TRUE(mentions(message("", {tissue_of({})}), "skin.h5: tissue must have from 1 to"));
  EXPECT_TRUE(
      mentions(message("", {tissue_of({sound, {-1, 10, 0, 1, 1}})}), "skin.h5: layer 1: mu_a must be"));
  EXPECT_TRUE(mentions(message("", {tissue_of({{1, 10, 0, 1, 0}})}), "layer 0: index must be"));
  EXPECT_TRUE(mentions(message("", {tissue_of({{1, NAN, 0, 1, 1}})}), "not a finite"));
  EXPECT_TRUE(mentions(message("", {tissue_of({{1, 10, 0, 1e8, 1}, sound})}), "no layer can lie below it"));
  EXPECT_TRUE(
      mentions(message("", {tissue_of({sound, {0, 0, 0, 1e9, 1}})}), "layer 1: a semi-infinite layer"));
}

}  // namespace
}  // namespace dwarfbench::test::photon_test
