#include <complex>
#include <numbers>

#include "inputs/generators/philox.hpp"
#include "validate/dwarfs/nas_classes.hpp"
#include "validate/support/files.hpp"

namespace dwarfbench::test::ft_test {
namespace {

using Complex = std::complex<double>;

const Workload& workload() { return find_workload("ft"); }
Subject reference() { return {workload(), workload().variant("omp"), "f64"}; }

Complex complex_at(const ArrayRef& array, Index i) {
  return {element(array, 2 * i), element(array, 2 * i + 1)};
}

template <class Element> Dataset stored(int nx, int ny, int nz, Element element_at) {
  std::vector<double> u;
  for (int i = 0; i < nx * ny * nz; ++i) {
    const Complex value = element_at(i % nx, i / nx % ny, i / nx / ny);
    u.insert(u.end(), {value.real(), value.imag()});
  }
  Dataset file;
  file.keep("u", std::move(u), {nz, ny, nx, 2});
  return file;
}

// The last checksums of a class, from the NAS Parallel Benchmarks, with their tolerance.
void expect_published(const Subject& subject, const char* name, Index steps,
                      const std::vector<Complex>& last) {
  SCOPED_TRACE(name);
  const auto problem = solve_class(subject, name);
  if (!problem) GTEST_SKIP() << "class " << name << " does not fit in memory";
  const ArrayRef checksums = problem->output()[1];
  ASSERT_EQ(checksums.size(), 2 * steps);
  for (Index i = 0, t = steps - std::ssize(last); t < steps; ++i, ++t)
    EXPECT_LE(std::abs(complex_at(checksums, t) - last[i]), 1e-12 * std::abs(last[i])) << "step " << t + 1;
  const Values summary = problem->summary(0);
  EXPECT_EQ(Complex(summary.real("checksum_real"), summary.real("checksum_imag")),
            complex_at(checksums, steps - 1));
}

const bool small_classes = for_each_variant("ft", "PublishedChecksums", [](const Subject& subject) {
  expect_published(subject, "S", 6,
                   {{554.6087004964, 484.5363331978},
                    {554.6385409189, 486.5304269511},
                    {554.6148406171, 488.3910722336},
                    {554.5423607415, 490.1273169046},
                    {554.4255039624, 491.7475857993},
                    {554.2683411902, 493.2597244941}});
  expect_published(subject, "W", 6,
                   {{567.3612178944, 529.3246849175},
                    {563.1436885271, 528.2149986629},
                    {559.4024089970, 527.0996558037},
                    {556.0698047020, 526.0027904925},
                    {553.0898991250, 524.9400845633},
                    {550.4159734538, 523.9212247086}});
});

// FFTW would spend most of a minute on its plans.
const bool class_a = for_each_variant(
    "ft", "PublishedChecksumsOfA",
    [](const Subject& subject) {
      expect_published(subject, "A", 6,
                       {{504.6735008193, 511.4047905510},
                        {505.9412319734, 509.8809666433},
                        {506.9376896287, 509.8144042213},
                        {507.7892868474, 510.1336130759},
                        {508.5233095391, 510.4914655194},
                        {509.1487099959, 510.7917842803}});
    },
    [](const VariantEntry& variant) { return variant.info.name != "fftw"; });

const bool large_classes = for_each_variant(
    "ft", "PublishedChecksumsOfBAndC",
    [](const Subject& subject) {
      expect_published(subject, "B", 20, {{512.4146770029, 511.5744692211}});
      expect_published(subject, "C", 20, {{512.9714421109, 512.3465164008}});
    },
    is_on_gpu);

// The wave with k = (1, -2, 3) keeps its shape, and falls to exp(-4 pi^2 alpha 14 t).
const bool one_wave = for_each_variant("ft", "KnownAnswer", [](const Subject& subject) {
  constexpr double pi = std::numbers::pi;
  const auto wave = [](int x, int y, int z) {
    return std::polar(1.0, 2 * pi * (x / 6.0 - 2 * y / 5.0 + 3 * z / 16.0));
  };
  const auto problem = make_problem(workload(), "f64", "steps=3 alpha=0.001", {stored(6, 5, 16, wave)});
  const Measurement result = measure_once(*problem, subject);
  ASSERT_EQ(result.status, Status::ok) << result.reason;

  const auto left = [](int t) { return std::exp(-4 * pi * pi * 0.001 * 14 * t); };
  for (int i = 0; i < 6 * 5 * 16; ++i)
    EXPECT_LT(std::abs(complex_at(problem->output()[0], i) - left(3) * wave(i % 6, i / 6 % 5, i / 30)),
              1e-14);
  Complex at_points = 0;
  for (int j = 1; j <= 1024; ++j) at_points += wave(j % 6, 3 * j % 5, 5 * j % 16);
  for (int t = 1; t <= 3; ++t)
    EXPECT_LT(std::abs(complex_at(problem->output()[1], t - 1) - left(t) * at_points), 1e-12);
});

const bool any_input = for_each_variant("ft", "PeaksConstantsAndExtremeScales", [](const Subject& subject) {
  const RandomStream random{1, 0};
  const std::function<double(int)> patterns[] = {[](int i) { return i == 77 ? 1 : 0; },
                                                 [](int) { return 0.1; },
                                                 [&](int i) { return random.centred(i); }};
  for (const auto& pattern : patterns) {
    for (const double scale : {0.0, 1e-310, 1.0, 1e130}) {
      const Dataset file = stored(7, 3, 16, [&](int x, int y, int z) {
        return Complex(1, -3) * scale * pattern(x + 7 * y + 21 * z);
      });
      const Measurement result = measure_once(*make_problem(workload(), "f64", "steps=2", {file}), subject);
      EXPECT_EQ(result.status, Status::ok) << "scale " << scale << ": " << result.reason;
    }
  }
});

// Copies one of the outputs of another case into the right answer.
Verdict verdict_with(const std::string& other_settings, int array) {
  const auto other = make_problem(workload(), "f64", other_settings);
  const auto problem = make_problem(workload(), "f64", "");
  EXPECT_EQ(measure_once(*other, reference()).status, Status::ok);
  EXPECT_EQ(measure_once(*problem, reference()).status, Status::ok);
  std::ranges::copy(other->output()[array].bytes(), problem->output()[array].bytes().begin());
  return problem->check(0);
}

TEST(Ft, TheCheckFailsALostStepAndASlightlyWrongDecay) {
  EXPECT_TRUE(verdict_with("", 0).passed());
  EXPECT_FALSE(verdict_with("steps=5", 0).passed());
  EXPECT_FALSE(verdict_with("alpha=1.000001e-6", 0).passed());
  EXPECT_FALSE(verdict_with("alpha=1.000001e-6", 1).passed());
}

TEST(Ft, TheRecordSaysWhenTheFieldHasDecayedIntoRounding) {
  const Dataset stripes = stored(4, 4, 4, [](int x, int, int) { return x % 2 == 0 ? 1 : -1; });
  for (const bool fast : {false, true}) {
    const Measurement result =
        measure_once(*make_problem(workload(), "f64", fast ? "alpha=1" : "", {stripes}), reference());
    ASSERT_EQ(result.status, Status::ok) << result.reason;
    EXPECT_EQ(join(result.notes, "\n").find("decayed so far") != std::string::npos, fast);
  }
}

TEST(Ft, AClassBringsItsStepsAndALengthReplacesTheClass) {
  const auto resolved = [](const char* settings) {
    return workload().resolve("large", parse_settings(workload().info.params, settings), false).to_string();
  };
  EXPECT_EQ(resolved(""), "class=B steps=20 alpha=1e-06");
  EXPECT_EQ(resolved("class=S"), "class=S steps=6 alpha=1e-06");
  EXPECT_EQ(resolved("class=C steps=3"), "class=C steps=3 alpha=1e-06");
  EXPECT_EQ(resolved("ny=7"), "class=custom nx=64 ny=7 nz=64 steps=6 alpha=1e-06");
}

TEST(Ft, BadFilesAreRefusedWithTheCause) {
  const auto refused = [](std::vector<Index> shape, double value, const char* name = "u") {
    Index size = 1;
    for (const Index length : shape) size *= length;
    Dataset file;
    file.keep(name, std::vector(size, value), std::move(shape));
    return refusal([&] { make_problem(workload(), "f64", "", {file}); });
  };
  EXPECT_TRUE(mentions(refused({4, 4, 4}, 1), "the shape (nz, ny, nx, 2)"));
  EXPECT_TRUE(mentions(refused({4, 4, 4, 3}, 1), "the shape (nz, ny, nx, 2)"));
  EXPECT_TRUE(mentions(refused({4, 0, 4, 2}, 1), "from 1 to 4096"));
  EXPECT_TRUE(mentions(refused({1, 1, 4097, 2}, 1), "from 1 to 4096"));
  EXPECT_TRUE(mentions(refused({4, 4, 4, 2}, std::nan("")), "not a finite"));
  EXPECT_TRUE(mentions(refused({4, 4, 4, 2}, 1e300), "too large for f64"));
  EXPECT_TRUE(mentions(refused({4, 4, 4, 2}, 1, "x"), "no array named 'u'"));
}

}  // namespace
}  // namespace dwarfbench::test::ft_test
