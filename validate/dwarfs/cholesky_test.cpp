#include "validate/dwarfs/square_files.hpp"

namespace dwarfbench::test::cholesky_test {
namespace {

// L is 2 0 0 / 1 4 0 / -3 2 1.
Dataset worked_example() { return square_file(3, {4, 2, -6, 2, 17, 5, -6, 5, 14}); }

const bool by_hand = for_each_variant("cholesky", "KnownAnswer", [](const Subject& subject) {
  const Factored run(subject, {worked_example()});
  ASSERT_EQ(run.result.status, Status::ok) << run.words();
  const std::vector<double> by_columns = {2, 1, -3, 0, 4, 2, 0, 0, 1};
  for (int i = 0; i < 9; ++i) EXPECT_NEAR(run.output(0)[i], by_columns[i], 64 * subject.unit_roundoff()) << i;
  EXPECT_NEAR(run.result.summary.real("log_det"), std::log(64), 128 * subject.unit_roundoff());
  EXPECT_DOUBLE_EQ(run.problem->work().flops, 9);
});

const bool structured = for_each_variant("cholesky", "StructuredMatrices", [](const Subject& subject) {
  constexpr Index n = 803;
  const Factored band(subject, {second_differences(n)});
  ASSERT_EQ(band.result.status, Status::ok) << band.words();
  EXPECT_NEAR(band.result.summary.real("log_det"), std::log(n + 1), n * n * subject.unit_roundoff());

  // Its factor is a triangle of ones.
  const Factored ones(subject, {square_file(n, [](Index row, Index col) { return std::min(row, col) + 1; })});
  ASSERT_EQ(ones.result.status, Status::ok) << ones.words();
  EXPECT_NEAR(ones.result.summary.real("sum_l"), n * (n + 1) / 2.0, 1);

  const Factored dominant(subject, {huge_diagonal(n)});
  EXPECT_EQ(dominant.result.status, Status::ok) << dominant.words();
});

const bool indefinite = for_each_variant("cholesky", "IndefiniteIsReported", [](const Subject& subject) {
  const auto expect_skipped = [&](const Dataset& file, const std::string& words) {
    const Factored run(subject, {file});
    EXPECT_TRUE(mentions(run.words(), "skipped: the matrix is not positive definite"));
    EXPECT_TRUE(mentions(run.words(), words));
  };
  expect_skipped(square_file(2, {1, 2, 2, 1}), "pivot 2 of 2 is -3");
  expect_skipped(square_file(2, {1, 1, 1, 1}), "singular or nearly so: pivot 2 of 2");

  // All pivots are 1 but for one, in the first leaf, in a later one, or in a later panel.
  for (const Index bad : {40, 128, 790}) {
    const auto entry = [=](Index row, Index col) {
      return std::min(row, col) + (row == bad && col == bad ? -4 : 1);
    };
    expect_skipped(square_file(803, entry), cat("pivot ", bad + 1, " of 803 is -4"));
  }
});

const bool corpus = for_each_variant("cholesky", "Corpus", [](const Subject& subject) {
  SKIP_WITHOUT_CORPUS();
  for (const TableRow& row : corpus_table("expected_mtx.tsv")) {
    if (row.at("spd") != "yes") continue;
    const Factored run(subject, read_files({corpus_path("mtx/" + row.at("file"))}));
    EXPECT_EQ(run.result.status, Status::ok) << row.at("file") << ": " << run.words();
  }
});

const bool excuses = for_each_variant(
    "cholesky", "CheckBelievesNoFalseFailure",
    [](const Subject& subject) {
      const Factored run(subject, {worked_example()});
      for (const int pivot : {-1, 1, 2, 3, 4}) {
        set_element(run.problem->output()[1], 0, pivot);
        EXPECT_FALSE(run.problem->check(0).passed()) << pivot;
      }
    },
    is_reference);

// A column of L with its sign turned gives the same product.
const bool signs = for_each_variant(
    "cholesky", "CheckWantsAPositiveDiagonal",
    [](const Subject& subject) {
      const Factored run(subject, {worked_example()});
      set_element(run.problem->output()[0], 8, -1);
      EXPECT_TRUE(mentions(run.problem->check(0).detail, "L[2, 2] is -1, and must be positive"));
    },
    is_reference);

TEST(Cholesky, RefusesAnUnsymmetricMatrixButNotRounding) {
  EXPECT_TRUE(mentions(refusal_of("cholesky", "f64", square_file(2, {4, 1, 2, 4})),
                       "not symmetric: counted from 1, entry (2, 1) is 2 and entry (1, 2) is 1"));
  EXPECT_EQ(refusal_of("cholesky", "f64", square_file(2, {4, 1, 1 + 1e-15, 4})), "");
}

TEST(Cholesky, RefusesADiagonalThatIsNotPositive) {
  EXPECT_TRUE(mentions(refusal_of("cholesky", "f64", square_file(2, {1, 0, 0, -2})),
                       "not positive definite: diagonal entry 2 of 2 is -2"));
  EXPECT_TRUE(mentions(refusal_of("cholesky", "f32", square_file(2, {0, 1, 1, 0})),
                       "not positive definite: diagonal entry 1 of 2 is 0"));
}

}  // namespace
}  // namespace dwarfbench::test::cholesky_test
