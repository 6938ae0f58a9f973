#include <cmath>

#include "common/base/text.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::srad_test {
namespace {

const Workload& workload() { return find_workload("srad"); }
Subject reference(const char* precision) { return {workload(), workload().variant("omp"), precision}; }

Dataset image_of(Index rows, Index cols, std::vector<double> levels) {
  Dataset file;
  file.origin = "scan.h5";
  file.keep("image", std::move(levels), {rows, cols});
  return file;
}

// The filtered image, once it has passed the check.
std::vector<double> filtered(const Subject& subject, const std::string& settings, const Dataset& file) {
  const auto problem = make_problem(workload(), subject.precision, settings, {file});
  const Measurement result = measure_once(*problem, subject);
  EXPECT_EQ(result.status, Status::ok) << result.reason;
  const ArrayRef image = problem->output()[0];
  std::vector<double> levels(image.size());
  for (Index i = 0; i < image.size(); ++i) levels[i] = element(image, i);
  return levels;
}

// J = (1, 2) has q0^2 = 1/9. The second pixel has q^2 = 1/7, so c = 35/44, and with lambda = 1 the first
// gains c / 4 from it. It makes no difference whether the two lie side by side or one above the other.
const bool by_hand = for_each_variant("srad", "KnownAnswer", [](const Subject& subject) {
  const double tolerance = 8 * 255 * subject.unit_roundoff();
  for (const Index rows : {1, 2}) {
    const auto levels =
        filtered(subject, "steps=1 lambda=1", image_of(rows, 3 - rows, {0, 255 * std::log(2)}));
    EXPECT_NEAR(levels[0], 255 * std::log(1 + 35.0 / 176), tolerance);
    EXPECT_NEAR(levels[1], 255 * std::log(2 - 35.0 / 176), tolerance);
  }
});

const bool constant = for_each_variant("srad", "ConstantImageStays", [](const Subject& subject) {
  for (const double level : {0, 77, 255}) {
    const std::vector levels(37 * 131, level);
    EXPECT_EQ(filtered(subject, "steps=5", image_of(37, 131, levels)), levels);
  }
});

// One pixel in N is brighter by a trifle d, so the variance is near d^2 / N: 1e-12 of the mean square. The
// pixel has q^2 = d^2, and c = 1/N; the neighbours below and to the right have q^2 = 7 d^2 / 16, and c = 16 /
// 7N. With lambda = 1, it loses (2 + 32/7) / 4N of its lead, so the loss measures the variance.
const bool nearly = for_each_variant("srad", "NearlyConstantImage", [](const Subject& subject) {
  constexpr Index side = 16;
  constexpr double lead = 1.0 / 256;
  constexpr Index middle = 8 * side + 8;
  std::vector levels(side * side, 1.0 / 1024);
  levels[middle] += lead;
  const double loss =
      levels[middle] - filtered(subject, "steps=1 lambda=1", image_of(side, side, levels))[middle];
  EXPECT_NEAR(loss / lead * side * side, (2 + 32.0 / 7) / 4 * (1 - 1.0 / (side * side)), 1e-3);
});

const bool corpus = for_each_variant("srad", "Corpus", [](const Subject& subject) {
  SKIP_WITHOUT_CORPUS();
  int checked = 0;
  for (const TableRow& expected : corpus_table("expected_grids.tsv")) {
    if (expected.at("operation") != "srad") continue;
    const auto problem = make_problem(workload(), subject.precision, "steps=" + expected.at("steps"),
                                      read_files({corpus_path("grids/" + expected.at("file"))}));
    const Measurement result = measure_once(*problem, subject);
    ASSERT_EQ(result.status, Status::ok) << result.reason;
    const ArrayRef image = problem->output()[0];
    ASSERT_EQ(image.shape,
              (std::vector<Index>{std::stol(expected.at("rows")), std::stol(expected.at("cols"))}));

    const auto expect = [&](double actual, const char* name) {
      EXPECT_NEAR(actual / std::stod(expected.at(name)), 1, 256 * subject.unit_roundoff())
          << name << " after " << expected.at("steps");
    };
    for (const char* name : {"sum", "min", "max"}) expect(result.summary.real(name), name);
    expect(std::sqrt(sum_over(image.size(), [&](Index i) { return std::pow(element(image, i), 2); })),
           "norm2");
    expect(element(image, 10 * image.shape[1] + 20), "at_row10_col20");
    ++checked;
  }
  EXPECT_GT(checked, 0);
});

TEST(Srad, TheCheckSeesAMissingStepAndAnotherLambda) {
  const auto problem = make_problem(workload(), "f32", "n=200 steps=100");
  for (const char* settings : {"n=200 steps=99", "n=200 steps=100 lambda=0.495"}) {
    const auto other = make_problem(workload(), "f32", settings);
    ASSERT_EQ(measure_once(*other, reference("f32")).status, Status::ok);
    std::ranges::copy(other->output()[0].bytes(), problem->output()[0].bytes().begin());
    const Verdict verdict = problem->check(0);
    EXPECT_GT(verdict.error, 2 * verdict.tolerance) << settings;
    EXPECT_EQ(verdict.note, "");
  }
}

TEST(Srad, TheRecordSaysWhatRoundingWouldHide) {
  const auto notes = [](const std::string& settings, const std::vector<Dataset>& files) {
    const Measurement result =
        measure_once(*make_problem(workload(), "f32", settings, files), reference("f32"));
    EXPECT_EQ(result.status, Status::ok) << result.reason;
    return join(result.notes, "\n");
  };
  EXPECT_TRUE(mentions(notes("n=8 steps=600", {}), "skipping it would pass"));

  std::vector star(150 * 150, 0.0);
  star[0] = 255;
  EXPECT_TRUE(mentions(notes("steps=300", {image_of(150, 150, star)}), "1% of the image's rms might pass"));
}

TEST(Srad, AFilesOwnMaximumIsWhite) {
  const Scratch folder;
  const auto file = read_files({folder.write("deep.pgm", "P2 3 1 65535 0 13107 65535")}).at(0);
  const auto levels = filtered(reference("f64"), "lambda=0", file);
  EXPECT_NEAR(levels[0], 0, 1e-12);
  EXPECT_NEAR(levels[1], 51, 1e-12);
  EXPECT_NEAR(levels[2], 255, 1e-12);
}

TEST(Srad, BadImagesAreRefused) {
  const auto message = [](const Dataset& file) {
    return refusal([&] { make_problem(workload(), "f32", "", {file}); });
  };
  EXPECT_TRUE(
      mentions(message(image_of(2, 2, {0, 1, -1, 3})), "scan.h5: the pixel in row 1 and column 0 is -1"));
  EXPECT_TRUE(mentions(message(image_of(1, 2, {0, 256})), "is 256, but grey levels run from 0 to 255"));
  EXPECT_TRUE(mentions(message(image_of(1, 2, {0, NAN})), "not a finite"));
  EXPECT_TRUE(mentions(message(image_of(0, 2, {})), "empty"));
  EXPECT_TRUE(mentions(refusal([] { make_problem(workload(), "f32", "lambda=1.5"); }), "from 0 to 1"));
}

}  // namespace
}  // namespace dwarfbench::test::srad_test
