#include <cmath>

#include "common/base/text.hpp"
#include "dwarfs/dense/pnorm/pnorm_check.hpp"
#include "inputs/generators/dense.hpp"
#include "validate/support/files.hpp"
#include "validate/support/program.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::pnorm_test {
namespace {

using pnorm::Result;
using pnorm::Spec;
using pnorm::System;

const Workload& workload() { return find_workload("pnorm"); }

Dataset file_of(std::vector<Index> shape, std::vector<double> a, std::vector<double> x,
                std::vector<double> b) {
  Dataset file;
  file.origin = "mine.h5";
  file.keep("a", std::move(a), std::move(shape));
  file.keep("x", std::move(x));
  file.keep("b", std::move(b));
  return file;
}

// A x = (12, 24), so the residual is (9, -16). With lambda = -1, the sparse terms are of 1, 4 and 9.
const bool by_hand = for_each_variant("pnorm", "KnownAnswer", [](const Subject& subject) {
  const Dataset file = file_of({2, 3}, {2, 2, 2, 1, 1, 3}, {1, -4, 9}, {3, 40});
  for (const auto& [p, dense, sparse] :
       {std::array{1.0, 25.0, 14.0}, {1.5, 91, 36}, {2, 337, 98}, {3, 4825, 794}}) {
    const auto problem = make_problem(workload(), subject.precision, cat("lambda=-1 p=", p), {file});
    const Measurement result = measure_once(*problem, subject);
    ASSERT_EQ(result.status, Status::ok) << result.reason;
    EXPECT_EQ(element(problem->output()[0], 0), 9);
    EXPECT_EQ(element(problem->output()[0], 1), -16);
    EXPECT_DOUBLE_EQ(result.summary.real("dense_part"), dense);
    EXPECT_DOUBLE_EQ(result.summary.real("sparse_part"), sparse);
    EXPECT_DOUBLE_EQ(result.summary.real("norm"), dense + sparse);
  }
});

// Roundings that do not cancel: entries that are all alike, that alternate, and that repeat along a wave.
const bool structured = for_each_variant("pnorm", "StructuredRows", [](const Subject& subject) {
  constexpr Index k = 8000;
  std::vector<double> a(5 * k);  // the last row stays zero
  for (Index j = 0; j < k; ++j) {
    a[j] = 0.1;
    a[k + j] = j % 2 == 0 ? 0.1 : -0.3;
    a[2 * k + j] = std::sin(static_cast<double>(j % 128) * std::acos(-1.0) / 64);
    a[3 * k + j] = j < k / 2 ? 0.7 : -0.7;
  }
  const Dataset file = file_of({5, k}, a, std::vector(k, 1.1), {0, 1, 0, 1e9, 0});
  const Measurement result = measure_once(*make_problem(workload(), subject.precision, "", {file}), subject);
  EXPECT_EQ(result.status, Status::ok) << result.reason;
});

std::vector<Tuning> combinations_of(const std::vector<Tunable>& tunables) {
  std::vector<Tuning> all(1);
  for (const Tunable& tunable : tunables) {
    for (const Tuning& partial : std::exchange(all, {})) {
      for (const int value : tunable.values) {
        all.push_back(partial);
        all.back().chosen.emplace_back(tunable.name, value);
      }
    }
  }
  return all;
}

// The second case is wide enough for a block to take several steps.
const bool tuned = for_each_variant(
    "pnorm", "EveryTuning",
    [](const Subject& subject) {
      for (const char* settings : {"n=131 k=1031 p=3", "n=35 k=150001"}) {
        const auto problem = make_problem(workload(), subject.precision, settings);
        for (const Tuning& tuning : combinations_of(subject.variant.info.tunables)) {
          const Measurement result = measure(*problem, subject.variant, subject.precision, tuning,
                                             {.reps = 1, .warm_cache = true, .warm_up_s = 0});
          EXPECT_EQ(result.status, Status::ok) << testing::PrintToString(tuning.chosen) << result.reason;
        }
      }
    },
    [](const VariantEntry& variant) { return !variant.info.tunables.empty(); });

const bool fits = for_each_variant(
    "pnorm", "ConstantMemoryLimit",
    [](const Subject& subject) {
      const auto with_columns = [&](Index k) {
        return measure_once(*make_problem(workload(), subject.precision, cat("n=2 k=", k)), subject);
      };
      const Index room = subject.precision == "f32" ? 16000 : 8000;
      EXPECT_EQ(with_columns(room).status, Status::ok);
      EXPECT_EQ(with_columns(room + 1).status, Status::skipped);
      EXPECT_TRUE(mentions(with_columns(room + 1).reason, cat("k up to ", room)));
    },
    [](const VariantEntry& variant) { return variant.info.name == "cuda-10-constant"; });

System<float> generated(const Spec& spec) {
  const auto problem = make_problem(workload(), "f32", cat("n=", spec.n, " k=", spec.k));
  const Dataset input = problem->input();
  return {
      {spec.n, spec.k, {0, spec.n}, input.read<float>("a")}, input.read<float>("x"), input.read<float>("b")};
}

void add_up_dense(Result<float>& out) {
  out.sums.dense = 0;
  for (const double value : out.residual) out.sums.dense += value * value;
  out.sums.norm = out.sums.dense + out.sums.sparse;
}

// For p = 2. Each row is dealt out to running sums in f32; one lane is the plainest loop, and the least
// exact.
Result<float> by_lanes(const Spec& spec, const System<float>& in, int lanes) {
  Result<float> out{Array<float>(spec.n, 0), {}};
  const float* x = in.x.data();
  for (Index row = 0; row < spec.n; ++row) {
    const float* a = &in.a.view()(row, 0);
    for (int lane = 0; lane < lanes; ++lane) {
      float sum = 0;
      for (Index j = lane; j < spec.k; j += lanes) sum += a[j] * x[j];
      out.residual[row] += sum;
    }
    out.residual[row] -= in.b[row];
  }
  for (Index j = 0; j < spec.k; ++j) out.sums.sparse += (spec.lambda * x[j]) * (spec.lambda * x[j]);
  add_up_dense(out);
  return out;
}

testing::AssertionResult blames(const Verdict& verdict, const std::string& array) {
  if (verdict.passed()) return testing::AssertionFailure() << "the check passed";
  return mentions(verdict.detail, array);
}

TEST(Pnorm, CheckSeesTheLeastOfMillionsOfColumnsInF32) {
  const Spec spec{8, 3200000, 2, 0.5};
  const System<float> in = generated(spec);
  const pnorm::Check<float> check(spec, in, one_process);
  Result<float> out = by_lanes(spec, in, 1);
  ASSERT_TRUE(check(out).passed()) << check(out).detail;
  EXPECT_EQ(check(out).note, "");

  const Index least = std::ranges::min_element(in.x, {}, [](float x) { return std::abs(x); }) - in.x.begin();
  const double sparse = out.sums.sparse;
  out.sums.sparse -= std::pow(spec.lambda * in.x[least], 2);
  add_up_dense(out);
  EXPECT_TRUE(blames(check(out), "sparse_part"));

  out.sums.sparse = sparse;
  for (Index row = 0; row < spec.n; ++row) out.residual[row] -= in.a.view()(row, least) * in.x[least];
  add_up_dense(out);
  EXPECT_TRUE(blames(check(out), "residual"));
}

TEST(Pnorm, CheckSeesAnyRowLostFromTheSumAndRowsOutOfOrder) {
  const Spec spec{128, 3000, 2, 0.5};
  const System<float> in = generated(spec);
  const pnorm::Check<float> check(spec, in, one_process);
  Result<float> out = by_lanes(spec, in, 1);
  ASSERT_TRUE(check(out).passed()) << check(out).detail;
  const pnorm::Sums right = out.sums;
  for (const double value : out.residual) {
    out.sums = {right.dense - value * value, right.sparse, right.norm - value * value};
    EXPECT_TRUE(blames(check(out), "dense_part"));
  }
  out.sums = {right.dense, right.sparse, right.dense};
  EXPECT_TRUE(blames(check(out), "norm"));

  out.sums = right;
  std::swap(out.residual[3], out.residual[4]);
  EXPECT_TRUE(blames(check(out), "residual"));
}

TEST(Pnorm, CheckAdmitsAnyCountOfLanesAndStaysNearWhatRoundingDoes) {
  for (const Index k : {2, 9, 70, 1500}) {
    const Spec spec{2000, k, 2, 0.5};
    const System<float> in = generated(spec);
    const pnorm::Check<float> check(spec, in, one_process);
    for (const int lanes : {2, 7, 32})
      EXPECT_TRUE(check(by_lanes(spec, in, lanes)).passed()) << k << " " << lanes;
    const Verdict plain = check(by_lanes(spec, in, 1));
    EXPECT_TRUE(plain.passed()) << k;
    EXPECT_GT(plain.error, plain.tolerance / 8) << k;
  }
}

TEST(Pnorm, CheckAdmitsRoundingsThatFallOneWayAndSaysWhatThatHides) {
  const Spec spec{1, 400000, 2, 0.5};
  for (const Index period : {1, 2, 256}) {
    const auto entry = [&](Index, Index j) {
      return j % period == 0 ? 0.1 * std::max<Index>(1, period - 1) : -0.1;
    };
    const System<float> in{generate_dense<float>(1, spec.k, {0, 1}, entry), Array<float>(spec.k, 1.1F),
                           Array<float>(1, 1)};
    const pnorm::Check<float> check(spec, in, one_process);
    for (const int lanes : {1, 2, 32, 256}) {
      const Verdict verdict = check(by_lanes(spec, in, lanes));
      EXPECT_TRUE(verdict.passed()) << period << " " << lanes << ": " << verdict.detail;
      EXPECT_TRUE(mentions(verdict.note, "and pass the check"));
    }
  }
}

TEST(Pnorm, BadInputIsRefusedWithItsCause) {
  const auto message = [](const char* precision, const char* settings, std::vector<Dataset> files = {}) {
    return refusal([&] { make_problem(workload(), precision, settings, files); });
  };
  const auto of_file = [&](const Dataset& file) { return message("f32", "", {file}); };
  EXPECT_EQ(of_file(file_of({1, 2}, {1, 2}, {1}, {1})), "mine.h5: 'a' has 2 columns, but 'x' has length 1");
  EXPECT_EQ(of_file(file_of({1, 1}, {1}, {1}, {1, 0})), "mine.h5: 'a' has 1 rows, but 'b' has length 2");
  EXPECT_TRUE(mentions(of_file(file_of({0, 1}, {}, {1}, {})), "'a' is empty"));
  EXPECT_TRUE(mentions(of_file(file_of({2}, {1, 2}, {1}, {1})), "'a' must be 2-dimensional"));
  EXPECT_TRUE(mentions(of_file(file_of({1, 1}, {1}, {std::nan("")}, {1})), "of 'x'"));
  EXPECT_TRUE(mentions(of_file(file_of({1, 1}, {1e30}, {1e30}, {1})), "too large for f32"));
  EXPECT_TRUE(
      mentions(message("f64", "", {file_of({1, 2}, {1e200, 1e200}, {1e200, -1e200}, {1})}), "too large"));
  EXPECT_TRUE(mentions(message("f32", "p=0.5"), "p must be a number from 1"));
  EXPECT_TRUE(mentions(message("f32", "lambda=nan"), "lambda must be a number"));
  EXPECT_TRUE(mentions(message("f64", "p=1000"), "the norm could pass"));
  EXPECT_TRUE(mentions(message("f64", "lambda=1e200"), "the norm could pass"));
}

TEST(Pnorm, AFileKeepsPAndLambdaUnlessTheyAreSet) {
  const Scratch folder;
  const std::string run =
      "dwarfbench run pnorm --variant omp --reps 1 --warm-cache --input in.h5 --out r.jsonl";
  const Outcome outcome = shell(
      folder, cat("set -e; dwarfbench generate pnorm --size tiny --set p=2.5 --set lambda=-3 -o in.h5\n", run,
                  " --set lambda=0,-3"));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::vector<Record> records = records_in(folder, "r.jsonl");
  ASSERT_EQ(records.size(), 2);
  EXPECT_EQ(records[0].params.to_string(), "n=19 k=523 p=2.5 lambda=0");
  EXPECT_EQ(records[0].summary.real("sparse_part"), 0);
  EXPECT_GT(records[1].summary.real("sparse_part"), 523 * std::pow(1.5, 2.5));
}

}  // namespace
}  // namespace dwarfbench::test::pnorm_test
