#include "inputs/generators/philox.hpp"
#include "validate/dwarfs/square_files.hpp"

namespace dwarfbench::test::lu_test {
namespace {

double random_entry(Index row, Index col) { return RandomStream{3, 0}.centred(row * 4096 + col); }

// The rows come to stand in the order 2, 0, 1, and then  L = 1 0 0 / 0.5 1 0 / 0.25 0.5 1  and
// U = 8 4 4 / 0 4 2 / 0 0 -3.
Dataset worked_example() { return square_file(3, {4, 6, 4, 2, 3, -1, 8, 4, 4}); }

const bool by_hand = for_each_variant("lu", "KnownAnswer", [](const Subject& subject) {
  const Factored run(subject, {worked_example()});
  ASSERT_EQ(run.result.status, Status::ok) << run.words();
  EXPECT_EQ(run.output(0), (std::vector<double>{8, 0.5, 0.25, 4, 4, 0.5, 4, 2, -3}));
  EXPECT_EQ(run.output(1), (std::vector<double>{2, 2, 2}));
  EXPECT_EQ(run.result.summary.integer("det_sign"), -1);
  EXPECT_NEAR(run.result.summary.real("log_abs_det"), std::log(96), 1e-12);
  EXPECT_DOUBLE_EQ(run.problem->work().flops, 18);
  EXPECT_FALSE(mentions(run.words(), "singular"));
});

const bool structured = for_each_variant("lu", "StructuredMatrices", [](const Subject& subject) {
  constexpr Index n = 803;
  const Factored band(subject, {second_differences(n)});
  ASSERT_EQ(band.result.status, Status::ok) << band.words();
  EXPECT_NEAR(band.result.summary.real("log_abs_det"), std::log(n + 1), n * n * subject.unit_roundoff());

  // Every pivot is in the last row, and 802 exchanges leave the sign alone.
  const Factored cycle(subject,
                       {square_file(n, [](Index row, Index col) { return col == (row + 1) % n ? 2 : 0; })});
  ASSERT_EQ(cycle.result.status, Status::ok) << cycle.words();
  EXPECT_EQ(cycle.output(1), std::vector<double>(n, n - 1));
  EXPECT_EQ(cycle.result.summary.integer("det_sign"), 1);

  const auto graded = [](Index row, Index col) {
    return std::ldexp(random_entry(row, col), row % 40 - col % 30);
  };
  for (const Dataset& file : {huge_diagonal(n), square_file(200, graded)}) {
    const Factored run(subject, {file});
    EXPECT_EQ(run.result.status, Status::ok) << run.words();
  }
});

TEST(Lu, CheckSeesAnErrorInASmallColumn) {
  const Workload& workload = find_workload("lu");
  const Factored run({workload, workload.variant("omp"), "f64"}, {square_file(2, {1e-20, 1, 0, 1})});
  ASSERT_EQ(run.result.status, Status::ok) << run.words();
  const ArrayRef factors = run.problem->output()[0];
  for (const auto& [place, wrong] : {std::pair(0, -1e-16), std::pair(1, 0.9)}) {
    const double right = element(factors, place);
    set_element(factors, place, wrong);
    EXPECT_FALSE(run.problem->check(0).passed()) << place;
    set_element(factors, place, right);
  }
}

TEST(Lu, GrowthIsNoFaultUntilItOverflows) {
  const Workload& workload = find_workload("lu");
  const auto wilkinson = [](Index n) {
    return square_file(n, [=](Index row, Index col) {
      return col == row || col == n - 1 ? 1 : col < row ? -1 : 0;
    });
  };
  const Factored grown({workload, workload.variant("omp"), "f64"}, {wilkinson(300)});
  EXPECT_EQ(grown.result.status, Status::ok) << grown.words();
  EXPECT_TRUE(mentions(Factored({workload, workload.variant("omp"), "f64"}, {wilkinson(600)}).words(),
                       "U has grown past"));
}

const bool singular = for_each_variant("lu", "SingularIsReported", [](const Subject& subject) {
  const auto expect_singular = [&](const char* kind, const Dataset& file, const std::string& words) {
    const Factored run(subject, {file});
    EXPECT_TRUE(run.result.status == Status::ok || run.result.status == Status::skipped)
        << kind << ": " << run.words();
    EXPECT_TRUE(mentions(run.words(), "the matrix is singular" + words)) << kind;
  };
  const auto without_column = [](Index row, Index col) { return col == 70 ? 0 : random_entry(row, col); };
  const auto dependent_row = [](Index row, Index col) {
    return row == 50 ? random_entry(3, col) + random_entry(140, col) : random_entry(row, col);
  };
  const auto rank_one = [](Index row, Index col) { return random_entry(0, row) * random_entry(1, col); };
  expect_singular("zeros", square_file(2, {0, 0, 0, 0}), ": pivot 1 of 2 is zero");
  expect_singular("a multiple", square_file(2, {1, 2, 2, 4}), ": pivot 2 of 2 is zero");
  expect_singular("1 to 9", square_file(3, {1, 2, 3, 4, 5, 6, 7, 8, 9}), "");
  expect_singular("an empty column", square_file(150, without_column), ": pivot 71 of 150 is zero");
  expect_singular("a dependent row", square_file(150, dependent_row), "");
  expect_singular("rank one", square_file(150, rank_one), "");
  for (const double value : {0.1, 0.7, 41.0, 49.0})  // for some, each pivot is the rounding error of the last
    expect_singular("a constant", square_file(150, [=](Index, Index) { return value; }), "");
});

const bool corpus = for_each_variant("lu", "Corpus", [](const Subject& subject) {
  SKIP_WITHOUT_CORPUS();
  for (const auto& [name, is_singular] : std::map<std::string, bool>{{"west0067", false},
                                                                     {"gr_900_900_crg", false},
                                                                     {"nist_ex1_more_freeformat", false},
                                                                     {"karate", true},
                                                                     {"Erdos971", true},
                                                                     {"array_skew-symmetric", true}}) {
    const Factored run(subject, read_files({corpus_path(cat("mtx/", name, ".mtx"))}));
    EXPECT_TRUE(run.result.status == Status::ok || (is_singular && run.result.status == Status::skipped))
        << name << ": " << run.words();
    EXPECT_EQ(static_cast<bool>(mentions(run.words(), "singular")), is_singular)
        << name << ": " << run.words();
  }
});

// These factors are exact, but come from no exchange at all.
const bool unpivoted = for_each_variant(
    "lu", "CheckWantsTheLargestPivot",
    [](const Subject& subject) {
      const Factored run(subject, {square_file(2, {1, 1, 2, 3})});
      const std::vector<ArrayRef> arrays = run.problem->output();
      for (Index i = 0; i < 4; ++i) set_element(arrays[0], i, i == 1 ? 2 : 1);
      set_element(arrays[1], 0, 0);
      EXPECT_FALSE(run.problem->check(0).passed());
      EXPECT_TRUE(mentions(run.problem->check(0).detail, "its pivot was not its largest entry"));
    },
    is_reference);

const bool overflow = for_each_variant(
    "lu", "CheckExcusesOverflowOnlyIfSingular",
    [](const Subject& subject) {
      const auto check_with_overflow = [&](const Dataset& file) {
        const Factored run(subject, {file});
        set_element(run.problem->output()[0], 4, 0);
        set_element(run.problem->output()[0], 8, std::numeric_limits<double>::infinity());
        return run.problem->check(0);
      };
      EXPECT_FALSE(check_with_overflow(worked_example()).passed());
      EXPECT_THROW(check_with_overflow(square_file(3, {1, 2, 5, 2, 4, 1, 4, 8, 3})), Skip);
    },
    is_reference);

TEST(Lu, RefusesWhatItCannotFactor) {
  Dataset oblong;
  oblong.keep("a", std::vector<double>(6, 1), {2, 3});
  EXPECT_TRUE(mentions(refusal_of("lu", "f64", oblong), "must be square, but is 2 x 3"));
  EXPECT_TRUE(mentions(refusal_of("lu", "f64", square_file(2, {1, std::nan(""), 0, 1})), "square.h5"));
  for (const double size : {1e20, 1e-20}) {
    EXPECT_TRUE(mentions(refusal_of("lu", "f32", square_file(2, {size, 0, 0, size})), "scale the matrix"));
    EXPECT_EQ(refusal_of("lu", "f64", square_file(2, {size, 0, 0, size})), "");
  }
}

TEST(Lu, FilesHoldTheMatrixRowByRow) {
  const auto problem = make_problem(find_workload("lu"), "f64", "", {worked_example()});
  const Array<double> rows = problem->input().read<double>("a", {1, 3});
  EXPECT_EQ(std::vector(rows.begin(), rows.end()), (std::vector<double>{2, 3, -1, 8, 4, 4}));
}

}  // namespace
}  // namespace dwarfbench::test::lu_test
