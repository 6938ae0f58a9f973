#include <bit>

#include "common/base/text.hpp"
#include "dwarfs/spectral/fft/fft_check.hpp"
#include "inputs/generators/philox.hpp"
#include "validate/dwarfs/fft_cases.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::fft_test {
namespace {

using namespace fft;

Dataset dataset_of(std::vector<Index> shape, std::vector<double> x) {
  Dataset file;
  file.keep("x", std::move(x), std::move(shape));
  return file;
}

// The variant's checked output, or nothing where an early rung skips the shape.
std::vector<double> output_of(const Subject& subject, const Dimensions& shape, std::vector<double> x) {
  const auto problem =
      make_problem(subject.workload, subject.precision, shape.inverse ? "direction=inverse" : "",
                   {dataset_of(shape.array_shape(), std::move(x))});
  const Measurement result = measure_once(*problem, subject);
  const bool is_early =
      subject.variant.role == Role::rung && std::stoi(subject.variant.info.name.substr(5)) < 6;
  if (is_early && result.status == Status::skipped) return {};
  EXPECT_EQ(result.status, Status::ok) << shape.points() << " points: " << result.reason;
  const ArrayRef y = problem->output()[0];
  EXPECT_EQ(y.shape, shape.array_shape());
  std::vector<double> values(y.size());
  for (Index i = 0; i < y.size(); ++i) values[i] = element(y, i);
  return values;
}

// exp(2 pi i f j / n) along each axis, with f = 3.
std::vector<double> tone(const Dimensions& shape) {
  std::vector<double> x;
  for (Index i = 0; i < shape.points(); ++i) {
    double turns = 0;
    Index rest = i;
    for (auto n = shape.extents.rbegin(); n != shape.extents.rend(); rest /= *n++)
      turns += static_cast<double>(rest % *n * 3 % *n) / static_cast<double>(*n);
    x.insert(x.end(), {std::cos(2 * std::numbers::pi * turns), std::sin(2 * std::numbers::pi * turns)});
  }
  return x;
}

// It pins the sign, the scale and the order of axes. It also gathers all rounding errors in a few elements,
// which a tolerance for random data would call wrong.
const bool tones = for_each_variant("fft", "ToneGivesOnePeak", [](const Subject& subject) {
  for (const std::vector<Index>& extents :
       {std::vector<Index>{1024}, {1009}, {360}, {64, 256}, {8, 13, 30}}) {
    for (const bool inverse : {false, true}) {
      const Dimensions shape{extents, 1, inverse};
      Index peak = 0;
      for (const Index n : extents) peak = peak * n + (inverse ? n - 3 : 3);
      const std::vector<double> y = output_of(subject, shape, tone(shape));
      const auto height = static_cast<double>(shape.points());
      for (Index i = 0; i < std::ssize(y); ++i)
        ASSERT_NEAR(y[i], i == 2 * peak ? height : 0, 32 * subject.unit_roundoff() * height)
            << height << ": " << i;
    }
  }
});

const bool nas = for_each_variant("fft", "NasChecksum", [](const Subject& subject) {
  const Dimensions cube{{4, 4, 4}};
  if (output_of(subject, cube, tone(cube)).empty()) GTEST_SKIP() << "takes no cubes";
  expect_nas_ft_checksums(
      [&](const Dimensions& shape, const std::vector<double>& x) { return output_of(subject, shape, x); },
      subject.precision == "f32" ? 1e-6 : 1e-12, 1);
});

const bool magnitudes = for_each_variant("fft", "ZeroTinyAndHugeValues", [](const Subject& subject) {
  const bool single = subject.precision == "f32";
  for (const double size : {0.0, single ? 1e-25 : 1e-200, single ? 1e25 : 1e100}) {
    std::vector<double> x = tone({{512}});
    for (double& value : x) value *= size;
    EXPECT_NEAR(output_of(subject, {{512}}, x).at(6), 512 * size, 1e-3 * size);
  }
});

// All of a constant's spectrum is in y[0], which Rader's method computes apart from the rest.
const bool constants = for_each_variant("fft", "ConstantGivesOnePeak", [](const Subject& subject) {
  for (const Index n : {512, 257, 1031}) {
    const std::vector<double> y = output_of(subject, {{n}}, std::vector<double>(2 * n, 1));
    const auto height = static_cast<double>(n);
    for (Index i = 0; i < std::ssize(y); ++i)
      ASSERT_NEAR(y[i], i < 2 ? height : 0, 32 * subject.unit_roundoff() * height) << n << ": " << i;
  }
});

void expect_right_on(const std::string& variant, std::initializer_list<const char*> cases) {
  const Workload& workload = find_workload("fft");
  for (const std::string& precision : workload.precision_names()) {
    for (const char* settings : cases) {
      const auto problem = make_problem(workload, precision, settings);
      const Measurement result = measure_once(*problem, {workload, workload.variant(variant), precision});
      EXPECT_EQ(result.status, Status::ok)
          << variant << " " << precision << " " << settings << ": " << result.reason;
    }
  }
}

// Lengths that have a kernel of their own, and the planner's longer chains of passes.
void expect_right_on_many_lengths(const std::string& variant) {
  expect_right_on(variant, {"shape=3 batch=70", "shape=32 batch=70", "shape=128 batch=70", "shape=256x128",
                            "shape=49x25x27", "shape=251", "shape=509x2", "shape=4096 batch=70",
                            "shape=60x70 batch=70 direction=inverse", "shape=1031x1033",
                            "shape=16418 direction=inverse", "shape=4099x2"});
}

TEST(Fft, ReferenceTakesManyLengths) { expect_right_on_many_lengths("omp"); }

TEST(GpuFft, TopRungTakesManyLengths) {
  SKIP_WITHOUT_GPU();
  expect_right_on_many_lengths("cuda-7-chunks");
  expect_right_on_many_lengths("cuda-10-pipeline");
}

// More clusters than a card holds at once, and clusters ahead of another axis.
TEST(GpuFft, ClustersTakeBatches) {
  SKIP_WITHOUT_GPU();
  expect_right_on("cuda-8-cluster",
                  {"shape=32768 batch=71", "shape=16384 batch=5 direction=inverse", "shape=3x65536"});
}

// Between them, these have every radix, with and without padding, up to the longest that fits in a block.
TEST(GpuFft, RaderTakesManyPrimes) {
  SKIP_WITHOUT_GPU();
  expect_right_on("cuda-9-rader",
                  {"shape=17 batch=133", "shape=47 batch=33", "shape=263 batch=9",
                   "shape=311 batch=9 direction=inverse", "shape=349x5", "shape=433", "shape=883 batch=5",
                   "shape=1217 direction=inverse", "shape=1801", "shape=1871 batch=3", "shape=1901",
                   "shape=2029x3", "shape=14401 batch=2", "shape=28001 direction=inverse"});
}

// Each kernel, as a long transform and on planes, and with more tiles than the second pass lags behind.
TEST(GpuFft, PipelineTakesEverySlab) {
  SKIP_WITHOUT_GPU();
  expect_right_on("cuda-10-pipeline",
                  {"shape=256x256 batch=53 direction=inverse", "shape=256x512", "shape=262144 batch=3",
                   "shape=3x512x512", "shape=524288", "shape=512x1024 direction=inverse",
                   "shape=1048576 batch=3 direction=inverse", "shape=1024x1024"});
}

// Three passes along one axis go through the scratch array.
TEST(GpuFft, TopRungTakesThreePasses) {
  SKIP_WITHOUT_GPU();
  const Workload& workload = find_workload("fft");
  const auto problem = make_problem(workload, "f32", "shape=2097152");
  const Measurement result = measure_once(*problem, {workload, workload.variant("cuda-7-chunks"), "f32"});
  EXPECT_EQ(result.status, Status::ok) << result.reason;
}

// Chunks far smaller than any tuning, so that small cases have several and a shorter last one.
TEST(GpuAwkwardSizesOfFft, InSmallChunks) {
  SKIP_WITHOUT_GPU();
  for (const char* settings :
       {"shape=16x32 batch=37", "shape=7x32x64 direction=inverse", "shape=2187 batch=7", "shape=3x11x2187",
        "shape=2x2053 batch=3", "shape=37x67 batch=23", "shape=2x32768 batch=5"}) {
    for (const auto& [name, chunk_kb] : {std::pair("cuda-7-chunks", 48),
                                         {"cuda-7-chunks", 200},
                                         {"cuda-9-rader", 48},
                                         {"cuda-9-rader", 1024}}) {
      const VariantEntry& variant = find_workload("fft").variant(name);
      const auto problem = make_problem(find_workload("fft"), "f32", settings);
      const Tuning tuning{{{"chunk_kb", chunk_kb}, {"branches", 3}}};
      const Measurement result =
          measure(*problem, variant, "f32", tuning, {.reps = 1, .warm_cache = true, .warm_up_s = 0});
      EXPECT_EQ(result.status, Status::ok)
          << name << " " << settings << " in " << chunk_kb << " kB: " << result.reason;
    }
  }
}

TEST(Fft, FourPointsByHand) {
  const Workload& workload = find_workload("fft");
  const auto problem = make_problem(workload, "f64", "", {dataset_of({1, 4, 2}, {1, 0, 2, 0, 3, 0, 4, 0})});
  const Values summary = measure_once(*problem, {workload, workload.variant("omp"), "f64"}).summary;
  const Values expected = {
      {"norm2_y", std::sqrt(120.0)}, {"y0_re", 10.0}, {"y0_im", 0.0}, {"y1_re", -2.0}, {"y1_im", 2.0}};
  EXPECT_EQ(summary, expected) << summary.to_string();
  EXPECT_EQ(problem->work().flops, 40);
  EXPECT_EQ(problem->work().bytes, 128);
}

TEST(Fft, CallableTransformGivesTheNasChecksums) {
  const auto transform = [](const Dimensions& shape, const std::vector<double>& in) {
    std::vector<double> out(in.size());
    plan_on_cpu<double>(shape)(in.data(), out.data());
    return out;
  };
  expect_nas_ft_checksums(transform, 1e-12);
}

std::string refusal_of(const std::string& settings, const std::vector<Dataset>& files = {}) {
  return refusal([&] { make_problem(find_workload("fft"), "f32", settings, files); });
}

TEST(Fft, BadShapesAreRefused) {
  for (const char* shape : {"0", "-4", "8x", "x8", "8xx8", "4.5", "1e3", "big", "8*8", "2147483648"})
    EXPECT_TRUE(mentions(refusal_of(cat("shape=", shape)), "must be an integer from 1")) << shape;
  EXPECT_TRUE(mentions(refusal_of("shape="), "one to three lengths"));
  EXPECT_TRUE(mentions(refusal_of("shape=2x2x2x2"), "one to three lengths"));
  EXPECT_TRUE(mentions(refusal_of("shape=2000000000x2000000000x2000000000"), "more than any memory"));
  EXPECT_TRUE(mentions(refusal_of("direction=backward"), "direction"));
}

TEST(Fft, ShapeAloneMeansOneTransform) {
  const Workload& workload = find_workload("fft");
  const Values params = workload.resolve("large", {{"shape", std::string("64X32")}}, false);
  EXPECT_EQ(params.text("shape"), "64x32");
  EXPECT_EQ(params.integer("batch"), 1);
}

TEST(Fft, BadFilesAreRefused) {
  const std::vector<double> ones(12, 1);
  EXPECT_TRUE(mentions(refusal_of("", {dataset_of({6, 2}, ones)}), "(batch, one to three lengths, 2)"));
  EXPECT_TRUE(mentions(refusal_of("", {dataset_of({1, 4, 3}, ones)}), "its shape is 1x4x3"));
  EXPECT_TRUE(mentions(refusal_of("", {dataset_of({1, 1, 1, 2, 3, 2}, ones)}), "one to three lengths"));
  EXPECT_TRUE(mentions(refusal_of("", {dataset_of({1, 0, 2}, {})}), "is empty"));
  EXPECT_TRUE(mentions(refusal_of("", {dataset_of({1, 1, 2}, {1, NAN})}), "not a finite"));
  EXPECT_TRUE(mentions(refusal_of("", {dataset_of({1, 2, 2}, {3e38, 0, 3e38, 0})}), "too large for f32"));
  EXPECT_TRUE(mentions(refusal_of("", {Dataset()}), "no array named 'x'"));
}

}  // namespace
}  // namespace dwarfbench::test::fft_test
