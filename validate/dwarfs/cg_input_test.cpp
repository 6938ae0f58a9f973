// Systems that cg refuses, and the ways to give it b.

#include <cmath>

#include "validate/dwarfs/cg_cases.hpp"
#include "validate/support/program.hpp"

namespace dwarfbench::test::cg_input_test {
namespace {

using Files = std::vector<Dataset>;

// By one process, and by every rank of three.
void expect_refusal(const Files& files, const std::string& message, const std::string& precision = "f64",
                    const std::string& settings = "") {
  const auto expect_on = [&](const Group& group) {
    EXPECT_TRUE(
        mentions(refusal([&] { make_problem(cg_workload(), precision, settings, files, group); }), message));
  };
  expect_on(one_process);
  on_ranks(3, expect_on);
}

Dataset two_by_two() { return sparse_file("symmetric\n2 2 3\n1 1 4\n2 1 1\n2 2 3\n"); }

TEST(CgInput, EntriesCanShowThatAMatrixWillNotDo) {
  for (const auto& [content, message] : std::vector<std::pair<std::string, std::string>>{
           {"general\n2 3 2\n1 1 1\n2 2 1\n", "a.mtx: the matrix is not square, but 2 x 3"},
           {"general\n3 3 4\n1 1 4\n2 2 4\n3 3 4\n3 1 1\n",
            "not symmetric: entry (3, 1) is 1, but (1, 3) is 0"},
           {"general\n2 2 4\n1 1 4\n2 2 4\n2 1 1\n1 2 1.000001\n", "not symmetric: entry ("},
           {"symmetric\n3 3 2\n1 1 4\n3 3 4\n", "not positive definite: diagonal entry (2, 2) is 0"},
           {"symmetric\n2 2 2\n1 1 4\n2 2 -4\n", "not positive definite: diagonal entry (2, 2) is -4"},
           {"symmetric\n2 2 3\n1 1 1\n2 1 2\n2 2 1\n", "is 2, and its square is not below"},
           {"symmetric\n2 2 3\n1 1 2\n2 1 2\n2 2 2\n", "is 2, and its square is not below"},
           {"symmetric\n3 3 5\n1 1 1\n2 1 -1\n2 2 2\n3 2 -1\n3 3 1\n",
            "rows add up to zero, so it is singular"}}) {
    expect_refusal({sparse_file(content)}, message);
    expect_refusal({sparse_file(content)}, "cg needs a symmetric positive definite one");
  }
}

TEST(CgInput, ABreakdownShowsItWhereTheEntriesDoNot) {
  const Dataset along_ones =
      sparse_file("symmetric\n3 3 6\n1 1 1\n2 2 1\n3 3 1\n2 1 -.6\n3 1 -.6\n3 2 -.6\n");
  expect_refusal({along_ones}, "not positive definite in f64: iteration 1 finds");

  // Rings of four, with the eigenvalue 1 - 2 * 0.6, or 0, along (1, -1, 1, -1). Ones solves them in one
  // iteration.
  for (const char* link : {" .6\n", " .5\n"}) {
    const Dataset ring = sparse_file(cat("symmetric\n4 4 8\n1 1 1\n2 2 1\n3 3 1\n4 4 1\n2 1", link, "3 2",
                                         link, "4 3", link, "4 1", link));
    expect_refusal({ring}, "not positive definite in f32: iteration", "f32", "max_iterations=1");
  }
}

TEST(CgInput, TakesAsymmetryOfARoundingAndAnExplicitZeroWithoutItsMirror) {
  const auto problem = make_problem(
      cg_workload(), "f64", "",
      {sparse_file("general\n3 3 6\n1 1 4\n2 2 4\n3 3 4\n2 1 0.3\n1 2 0.30000000000000004\n3 1 0\n")});
  EXPECT_EQ(measure_once(*problem, {cg_workload(), cg_workload().variant("omp"), "f64"}).status, Status::ok);
}

TEST(CgInput, RefusesABadRightSide) {
  expect_refusal({two_by_two(), vector_file({1, 2, 3})}, "b.h5: b has 3 elements, but the matrix has 2 rows");
  expect_refusal({two_by_two(), vector_file({1, NAN})}, "element 1 of 'b'");
  expect_refusal({two_by_two(), vector_file({0, 0})}, "b is zero");
  expect_refusal({two_by_two(), two_by_two()}, "b must be one column, but is 2 x 2");
  expect_refusal({two_by_two()}, "b=file needs", "f64", "b=file");
}

TEST(CgInput, RefusesWhatThePrecisionCannotHold) {
  expect_refusal({two_by_two(), vector_file({1e25, 1})}, "too large for f32", "f32");
  expect_refusal({two_by_two(), vector_file({1e200, 1})}, "too large for f64");
  expect_refusal({two_by_two(), vector_file({1e-25, 0})}, "too small for f32", "f32");
  expect_refusal({two_by_two(), vector_file({1e-200, 0})}, "too small for f64");
  expect_refusal({sparse_file("general\n1 1 1\n1 1 1e-40\n")}, "too small for f32", "f32");
}

TEST(CgInput, AVectorJoinsTheMatrixBeforeItAndMatricesAreASweep) {
  const Scratch folder;
  folder.write("a.mtx", "%%MatrixMarket matrix array real symmetric\n2 2\n4\n1\n3\n");
  folder.write("column.mtx", "%%MatrixMarket matrix array real general\n2 1\n1\n2\n");
  folder.write("sparse.mtx", "%%MatrixMarket matrix coordinate real general\n2 1 1\n2 1 11\n");
  folder.write("lines.txt", "2\n4\n");
  const Outcome outcome =
      shell(folder,
            "dwarfbench run cg --variant omp --threads 1 --reps 1 --out r.jsonl --input a.mtx --input a.mtx "
            "--input column.mtx --input a.mtx --input sparse.mtx --input a.mtx --input lines.txt");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::vector<Record> records = records_in(folder, "r.jsonl");
  const std::vector<double> sums{2, 8.0 / 11, 3, 16.0 / 11};
  ASSERT_EQ(records.size(), sums.size());
  for (std::size_t i = 0; i < sums.size(); ++i) {
    EXPECT_NEAR(records[i].summary.real("sum_x"), sums[i], 1e-14) << records[i].input.name;
    EXPECT_EQ(records[i].params.text("b"), i == 0 ? "row_sums" : "file");
  }
}

TEST(CgInput, RefusesEveryMatrixOfTheCorpusThatIsNotDefinite) {
  SKIP_WITHOUT_CORPUS();
  for (const TableRow& row : corpus_table("expected_mtx.tsv")) {
    if (row.at("spd") == "yes") continue;
    const char* message = row.at("field") == "complex"        ? "complex"
                          : row.at("rows") != row.at("cols")  ? "not square"
                          : row.at("symmetry") == "symmetric" ? "not positive definite"
                                                              : "cg needs a symmetric";
    expect_refusal(read_files({corpus_path("mtx/" + row.at("file"))}), message);
  }
}

}  // namespace
}  // namespace dwarfbench::test::cg_input_test
