// Known answers for every variant, the check's own map, PQR as it is written, and the inputs that are
// refused.

#include <cmath>

#include "common/base/text.hpp"
#include "dwarfs/nbody/coulomb/coulomb_check.hpp"
#include "dwarfs/nbody/coulomb/polynomial_rsqrt.hpp"
#include "inputs/generators/philox.hpp"
#include "inputs/readers/read.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::coulomb_test {
namespace {

std::vector<Dataset> parts_of(const std::string& text) { return read_text(text, "atoms", {"", true}).parts; }

std::unique_ptr<AnyProblem> molecule(const std::vector<Dataset>& files, const std::string& settings = "",
                                     const std::string& precision = "f32") {
  return make_problem(find_workload("coulomb"), precision, settings, files);
}

// The lattice is 3 x 3 x 3 around the origin, and x varies fastest.
const bool dipole = for_each_variant("coulomb", "KnownAnswer", [](const Subject& subject) {
  const auto problem = molecule(parts_of("x,y,z,charge\n4,0,0,2\n-4,0,0,-1\n"),
                                "n=3 spacing=3 softening=1e-9", subject.precision);
  const Measurement result = measure_once(*problem, subject);
  ASSERT_EQ(result.status, Status::ok) << result.reason;
  for (const auto& [point, potential] : {std::pair{13, 2 / 4. - 1 / 4.},
                                         {14, 2 - 1 / 7.},
                                         {12, 2 / 7. - 1},
                                         {16, 2 / 5. - 1 / 5.},
                                         {4, 2 / 5. - 1 / 5.}})
    EXPECT_NEAR(element(problem->output()[0], point), potential, 16 * subject.unit_roundoff()) << point;
  EXPECT_NEAR(result.summary.real("max"), 2 - 1 / 7., 1e-6);
  EXPECT_NEAR(result.summary.real("min"), 2 / 7. - 1, 1e-6);
});

const bool on_a_point = for_each_variant("coulomb", "AtomOnALatticePoint", [](const Subject& subject) {
  const auto problem = molecule(parts_of("1 2 3 0.5\n"), "n=3", subject.precision);
  const Measurement result = measure_once(*problem, subject);
  ASSERT_EQ(result.status, Status::ok) << result.reason;
  EXPECT_NEAR(element(problem->output()[0], 13), 0.5 / 1e-4, 0.01);
  EXPECT_NEAR(element(problem->output()[0], 14), 0.5 / 5, 1e-7);
});

// Evjen's cube of rock salt, whose faces carry half charges, with the central ion left out. Its 9,260 atoms
// do not fit in constant memory.
const bool madelung = for_each_variant("coulomb", "MadelungConstant", [](const Subject& subject) {
  std::vector<double> rows;
  for (int i = 0; i < 21 * 21 * 21; ++i) {
    const int place[] = {i % 21 - 10, i / 21 % 21 - 10, i / 441 - 10};
    if (i == 21 * 21 * 21 / 2) continue;
    double charge = i % 2 == 0 ? -1 : 1;
    for (const int coordinate : place) {
      rows.push_back(coordinate);
      if (std::abs(coordinate) == 10) charge /= 2;
    }
    rows.push_back(charge);
  }
  Dataset file;
  file.keep("values", rows, {std::ssize(rows) / 4, 4});
  const Measurement result = measure_once(*molecule({file}, "n=1", subject.precision), subject);
  ASSERT_EQ(result.status, Status::ok) << result.reason;
  EXPECT_NEAR(result.summary.real("sum"), 1.747565, 2e-5);
});

TEST(Coulomb, LatticeIsCentredAndSpansTheLongestSideWithItsMargins) {
  const Workload& workload = find_workload("coulomb");
  const auto problem = molecule(parts_of("0 10 100 1\n2 18 104 1\n"), "n=7 margin=2");
  const Values summary = measure_once(*problem, {workload, workload.variant("omp"), "f32"}).summary;
  EXPECT_EQ(summary.real("spacing"), 2);
  EXPECT_EQ(summary.real("origin_x"), -5);
  EXPECT_EQ(summary.real("origin_y"), 8);
  EXPECT_EQ(summary.real("origin_z"), 96);
}

// One atom at a time, so that no error hides among others: as near as a far atom can be, and anywhere.
TEST(Coulomb, CheckInterpolatesWithinARoundingOfF32) {
  constexpr Index n = 32;
  for (Index trial = 0; trial < 12; ++trial) {
    const RandomStream random{1, 0};
    const Vec3<double> anywhere{random.centred(trial, 0), random.centred(trial, 1), random.centred(trial, 2)};
    const Vec3<float> position = trial == 0   ? Vec3<float>{15.5, 15.5, 62}
                                 : trial == 1 ? Vec3<float>{-31, 0, 0}
                                              : (anywhere * 70).as<float>();
    const coulomb::Molecule<float> in{
        {1, {position, -2}}, Array<Vec3<float>>::from(n, [](Index i) { return Vec3{i, i, i}.as<float>(); })};
    const Array<coulomb::Sum> map = coulomb::expected_map({1, n, 1e-9}, in);
    const double worst = max_over(map.size(), [&](Index i) {
      const Vec3<double> point = Vec3{i % n, i / n % n, i / n / n}.as<double>();
      const double exact = 2 / std::sqrt((point - position.as<double>()).squared());
      return std::max(std::abs(map[i].value + exact), std::abs(map[i].size - exact)) / exact;
    });
    EXPECT_LT(worst, unit_roundoff<float>) << trial;
  }
}

TEST(Coulomb, CheckSaysWhenTheChargesCancelTooFar) {
  const Workload& workload = find_workload("coulomb");
  const auto note = [&](AnyProblem& problem) {
    EXPECT_EQ(measure_once(problem, {workload, workload.variant("omp"), "f32"}).status, Status::ok);
    return problem.check(0).note;
  };
  EXPECT_EQ(note(*molecule({})), "");
  EXPECT_TRUE(mentions(note(*molecule(parts_of("1 2 3 1\n1 2 3 -1\n"))), "cancel"));
}

// The error repeats with every factor of four.
TEST(Coulomb, PolynomialRootIsWithinTwoUnitsInTheLastPlace) {
  for (const float scale : {1.0F, 0x1p-60F, 0x1p80F}) {
    const double worst = max_over(1 << 20, [&](Index i) {
      const float x = scale * (1 + 3 * static_cast<float>(i) / (1 << 20));
      return std::abs(coulomb::polynomial_rsqrt(x) * std::sqrt(static_cast<double>(x)) - 1);
    });
    EXPECT_LT(worst, 4 * unit_roundoff<float>) << scale;
  }
}

// From the writer of PDB2PQR 3.8, without --whitespace and with it. Full fields touch, and -1000.5 is cut
// short.
TEST(Coulomb, ReadsPqrAsPdb2pqrWritesIt) {
  const std::vector<double> expected{27.34,  24.43, 2.614,    -0.3,    1.85,    -100.125, -200.25, -300.5,
                                     0.4196, 0.6,   1000.125, 2000.25, -1000.5, -0.834,   1.7683};
  for (const char* text :
       {"ATOM      1  N   MET A   1      27.340  24.430   2.614 -0.3000 1.8500\n"
        "ATOM      2 HD21NASN A1000B   -100.125-200.250-300.500  0.4196 0.6000\nTER\n"
        "HETATM10000  O   HOH    -3    1000.1252000.250-1000.50 -0.8340 1.7683\nTER\nEND",
        "ATOM       1  N    MET A   1      27.340   24.430    2.614 -0.3000 1.8500\n"
        "ATOM       2 HD21 NASN A1000B   -100.125 -200.250 -300.500  0.4196 0.6000\n"
        "HETATM 10000  O    HOH    -3    1000.125 2000.250 -1000.50 -0.8340 1.7683\n#\n"}) {
    const Array<double> values = parts_of(text).at(0).read<double>("values");
    EXPECT_EQ(std::vector(values.begin(), values.end()), expected);
    const Array<float> charge = molecule(parts_of(text))->input().read<float>("charge");
    EXPECT_EQ(std::vector(charge.begin(), charge.end()), (std::vector{-0.3F, 0.4196F, -0.834F}));
  }
}

TEST(Coulomb, RefusesBadInput) {
  for (const auto& bad :
       {std::pair{"x,y,z,mass\n1,2,3,4\n", "no column is named charge"},
        {"x,y,z,charge,X\n1,2,3,4,5\n", "several columns are named x"},
        {"1 2 3 4 5\n", "without a header they must be x, y, z, charge"},
        {"1 2 3 4\n1 2 3e20 4\n", "atom 1 (counting from 0) has a coordinate or charge of 3e+20"},
        {"1 2 3 nan\n", "must be a finite number"},
        {"REMARK nothing\n", "no ATOM or HETATM record"},
        {"ATOM      1  N   MET A   1      27.340  24.430   2.614 -0.3000\n", "atoms:1: an atom needs"}})
    EXPECT_TRUE(mentions(refusal([&] { molecule(parts_of(bad.first)); }), bad.second));
  EXPECT_TRUE(mentions(refusal([] { molecule({}, "margin=1 spacing=1"); }), "give one of them"));

  const auto arrays = [](const std::vector<Index>& shape, std::size_t charges) {
    Dataset file;
    file.keep("position", std::vector<float>(shape[0] * shape[1]), shape);
    file.keep("charge", std::vector<float>(charges));
    return refusal([&] { molecule({file}); });
  };
  EXPECT_EQ(arrays({2, 3}, 2), "");
  EXPECT_TRUE(mentions(arrays({3, 2}, 3), "'position' must be 3 x 3"));
  EXPECT_TRUE(mentions(arrays({2, 3}, 3), "'charge' must be 2 long"));
  EXPECT_TRUE(mentions(arrays({0, 3}, 0), "holds no atoms"));
}

}  // namespace
}  // namespace dwarfbench::test::coulomb_test
