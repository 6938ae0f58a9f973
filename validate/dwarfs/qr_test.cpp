#include <cmath>

#include "common/base/text.hpp"
#include "inputs/generators/philox.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::qr_test {
namespace {

const Workload& workload() { return find_workload("qr"); }

Dataset file_of(Index rows, Index cols, std::vector<double> entries) {
  Dataset file;
  file.origin = "mine.h5";
  file.keep("a", std::move(entries), {rows, cols});
  return file;
}

template <class Entry> Dataset matrix_of(Index n, Entry entry) {
  std::vector<double> entries(n * n);
  for (Index i = 0; i < n * n; ++i) entries[i] = entry(i / n, i % n);
  return file_of(n, n, std::move(entries));
}

double noise(Index row, Index col) { return RandomStream{3, 0}.centred(row << 20 | col); }

struct Factored {
  std::unique_ptr<AnyProblem> problem;
  Values summary;
  std::string note;

  Factored(const Subject& subject, const Dataset& file)
      : problem(make_problem(workload(), subject.precision, "", {file})) {
    const Measurement result = measure_once(*problem, subject);
    EXPECT_EQ(result.status, Status::ok) << result.reason;
    summary = result.summary;
    note = problem->check(0).note;
  }

  double factor(Index row, Index col) const {
    const ArrayRef columns = problem->output()[0];
    return element(columns, col * columns.shape[0] + row);
  }
};

// A = Q R for Q = (1 2 2; 2 1 -2; 2 -2 1) / 3 and R = (3 6 -3; 0 9 3; 0 0 6). The rows of R may change sign.
const bool by_hand = for_each_variant("qr", "KnownAnswer", [](const Subject& subject) {
  const Factored run(subject, file_of(3, 3, {1, 8, 5, 2, 7, -5, 2, -2, -2}));
  const double expected[3][3] = {{3, 6, -3}, {0, 9, 3}, {0, 0, 6}};
  const double tolerance = 100 * subject.unit_roundoff();
  for (int row = 0; row < 3; ++row) {
    const double sign = std::copysign(1.0, run.factor(row, row));
    for (int col = row; col < 3; ++col)
      EXPECT_NEAR(sign * run.factor(row, col), expected[row][col], tolerance);
  }
  // The first reflector takes (1, 2, 2) to (-3, 0, 0), so v is (4, 2, 2) / 4, and tau is 2 / v'v.
  EXPECT_NEAR(run.factor(1, 0), 0.5, tolerance);
  EXPECT_NEAR(element(run.problem->output()[1], 0), 4.0 / 3, tolerance);
  EXPECT_NEAR(run.summary.real("log_abs_det"), std::log(3 * 9 * 6), tolerance);
  EXPECT_EQ(run.note, "");
});

// Its columns are orthogonal, so R is sqrt(n) times the identity, but for signs. It spans several panels.
const bool hadamard = for_each_variant("qr", "HadamardMatrix", [](const Subject& subject) {
  const auto entry = [](Index row, Index col) {
    return std::popcount<std::uint64_t>(row & col) % 2 == 0 ? 1 : -1;
  };
  const Factored run(subject, matrix_of(512, entry));
  for (const char* name : {"smallest_diagonal", "largest_diagonal"})
    EXPECT_NEAR(run.summary.real(name) / std::sqrt(512), 1, 100 * subject.unit_roundoff());
});

const bool deficient = for_each_variant("qr", "RankDeficient", [](const Subject& subject) {
  const auto repeats = [](Index row, Index col) { return noise(row, col == 290 ? 7 : col); };
  EXPECT_TRUE(mentions(Factored(subject, matrix_of(300, repeats)).note,
                       "column 291 of 300 depends on those before it"));

  // What is left of each column is the rounding error of the one before, until it underflows.
  EXPECT_TRUE(mentions(Factored(subject, matrix_of(300, [](Index, Index) { return 0.1; })).note, "singular"));

  const Factored zero(subject, matrix_of(40, [](Index, Index) { return 0; }));
  EXPECT_TRUE(mentions(zero.note, "column 1 of 40"));
  EXPECT_EQ(zero.summary.real("largest_diagonal"), 0);
  EXPECT_FALSE(zero.summary.has("log_abs_det"));
});

const bool structured = for_each_variant("qr", "StructuredMatrices", [](const Subject& subject) {
  const auto triangle = [](Index row, Index col) { return row <= col ? col + 1 : 0; };
  EXPECT_EQ(Factored(subject, matrix_of(70, triangle)).summary.real("largest_diagonal"), 70);
  const auto graded = [](Index row, Index col) { return noise(row, col) * std::pow(10.0, col % 25 - 12); };
  EXPECT_FALSE(mentions(Factored(subject, matrix_of(300, graded)).note, "singular"));
  const auto hilbert = [](Index row, Index col) { return 1 / static_cast<double>(row + col + 1); };
  EXPECT_TRUE(mentions(Factored(subject, matrix_of(100, hilbert)).note, "singular"));
});

const bool corpus = for_each_variant("qr", "CorpusMatrices", [](const Subject& subject) {
  SKIP_WITHOUT_CORPUS();
  const auto note_on = [&](const char* name) {
    return Factored(subject, read_files({corpus_path(cat("mtx/", name, ".mtx"))}).at(0)).note;
  };
  EXPECT_FALSE(mentions(note_on("west0067"), "singular"));
  EXPECT_FALSE(mentions(note_on("gr_900_900_crg"), "singular"));
  EXPECT_TRUE(mentions(note_on("karate"), "singular"));
  EXPECT_TRUE(mentions(note_on("Erdos971"), "singular"));
});

// With one column, Q R = (1 - tau) R. Here that is A, but Q is not orthogonal.
TEST(QrCheck, RefusesARightProductOfWrongFactors) {
  const Factored run({workload(), workload().variant("omp"), "f64"}, file_of(1, 1, {3}));
  set_element(run.problem->output()[0], 0, 6);
  set_element(run.problem->output()[1], 0, 0.5);
  const Verdict verdict = run.problem->check(0);
  EXPECT_FALSE(verdict.passed());
  EXPECT_TRUE(mentions(verdict.detail, "not orthogonal"));

  set_element(run.problem->output()[0], 0, -3);
  set_element(run.problem->output()[1], 0, 2);
  EXPECT_TRUE(run.problem->check(0).passed());
}

TEST(QrCheck, SeesAnErrorInASmallColumn) {
  const Factored run({workload(), workload().variant("omp"), "f64"}, file_of(2, 2, {3, 1e-30, 4, 2e-30}));
  set_element(run.problem->output()[0], 3, 1.001 * run.factor(1, 1));
  EXPECT_FALSE(run.problem->check(0).passed());
}

TEST(QrInput, RefusesBadMatrices) {
  const auto why = [](const Dataset& file) {
    return refusal([&] { make_problem(workload(), "f32", "", {file}); });
  };
  EXPECT_TRUE(mentions(why(file_of(1, 2, {1, 2})), "must be square"));
  EXPECT_TRUE(mentions(why(file_of(1, 1, {std::nan("")})), "not a finite"));
  EXPECT_TRUE(mentions(why(file_of(1, 1, {1e30})), "scale the matrix"));
}

}  // namespace
}  // namespace dwarfbench::test::qr_test
