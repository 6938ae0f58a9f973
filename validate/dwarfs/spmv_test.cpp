#include <cmath>

#include "common/base/text.hpp"
#include "inputs/data/matrices.hpp"
#include "inputs/hdf5/hdf5.hpp"
#include "inputs/readers/read.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::spmv_test {
namespace {

const Workload& spmv() { return find_workload("spmv"); }

// The matrix is not symmetric and x is not constant, so reading an entry as (column, row) would show.
const bool by_hand = for_each_variant("spmv", "KnownAnswer", [](const Subject& subject) {
  const std::string text =
      "%%MatrixMarket matrix coordinate real general\n3 4 5\n1 2 8\n3 1 -2\n1 4 16\n3 1 5\n3 3 0\n";
  const auto problem = make_problem(spmv(), subject.precision, "x=mod7", read_text(text, "a.mtx").parts);
  const Measurement result = measure_once(*problem, subject);
  ASSERT_EQ(result.status, Status::ok) << result.reason;
  const ArrayRef y = problem->output()[0];
  EXPECT_EQ((std::vector{element(y, 0), element(y, 1), element(y, 2)}),
            (std::vector<double>{8 * 1.125 + 16 * 1.375, 0, 3}));
  EXPECT_EQ(result.summary.to_string(),
            "rows=3 cols=4 stored=4 sum_y=34 norm2_y=" + value_text(std::sqrt(970.0)));
});

// One row of equal terms, which spans many tiles and whose roundings all fall one way, between empty rows.
const bool long_row = for_each_variant("spmv", "LongRow", [](const Subject& subject) {
  constexpr Index length = 200003;
  std::vector<Index> columns(length);
  for (Index j = 0; j < length; ++j) columns[j] = j;
  Dataset file;
  file.keep("row", std::vector<Index>(length, 4000));
  file.keep("col", columns);
  file.keep("value", std::vector(length, 0.1));
  file.attributes = {{"rows", Index{9001}}, {"cols", length}};
  const Measurement result =
      measure_once(*make_problem(spmv(), subject.precision, "x=mod7", {file}), subject);
  if (result.status == Status::skipped) {
    EXPECT_TRUE(mentions(result.reason, "slots for each entry"));
  } else {
    EXPECT_EQ(result.status, Status::ok) << result.reason;
  }
});

void expect_corpus_answer(const Subject& subject, const TableRow& expected, const std::string& path) {
  SCOPED_TRACE(path);
  if (expected.at("field") == "complex") {
    EXPECT_TRUE(mentions(refusal([&] { make_problem(spmv(), subject.precision, "", read_files({path})); }),
                         "complex"));
    return;
  }
  const Measurement result =
      measure_once(*make_problem(spmv(), subject.precision, "x=mod7", read_files({path})), subject);
  if (result.status == Status::skipped && mentions(result.reason, "slots for each entry")) return;
  ASSERT_EQ(result.status, Status::ok) << result.reason;
  for (const char* count : {"rows", "cols", "stored"})
    EXPECT_EQ(result.summary.integer(count), std::stoll(expected.at(count)));
  for (const char* sum : {"sum_y", "norm2_y"}) {
    EXPECT_NEAR(result.summary.real(sum), std::stod(expected.at(sum)),
                8 * subject.unit_roundoff() * std::stod(expected.at("abs_scale")))
        << sum;
  }
}

const bool corpus = for_each_variant("spmv", "Corpus", [](const Subject& subject) {
  SKIP_WITHOUT_CORPUS();
  const Scratch folder;
  for (const TableRow& expected : corpus_table("expected_mtx.tsv")) {
    const std::string path = corpus_path("mtx/" + expected.at("file"));
    expect_corpus_answer(subject, expected, path);
    write_hdf5(folder.path("converted.h5"), {{"", read_files({path})[0]}});
    expect_corpus_answer(subject, expected, folder.path("converted.h5"));
  }
});

Csr<double> generated(const std::string& settings, const Group& group = one_process) {
  const auto problem = make_problem(spmv(), "f64", settings, {}, group);
  const Dataset input = problem->input();
  return read_csr<double>(input, {0, input.length("row_offsets") - 1});
}

TEST(Spmv, StencilIsSymmetricAndDiagonallyDominant) {
  const Csr<double> a = generated("n=5");
  EXPECT_EQ(a.stored(), 13 * 13 * 13);
  std::map<std::pair<Index, Index>, double> entries;
  for (Index row = 0; row < a.rows; ++row) {
    double excess = 0;
    for (Index i = a.row_offsets[row]; i < a.row_offsets[row + 1]; ++i) {
      entries[{row, a.columns[i]}] = a.values[i];
      excess += a.columns[i] == row ? a.values[i] : -std::abs(a.values[i]);
    }
    EXPECT_GT(excess, 0);
  }
  for (const auto& [place, value] : entries) EXPECT_EQ(value, entries.at({place.second, place.first}));
  EXPECT_NE(entries.at({0, 1}), entries.at({1, 2}));
}

TEST(Spmv, AwkwardCasesHaveEmptyRows) {
  const Csr<double> a = generated("matrix=uniform n=10007 degree=1");
  EXPECT_NE(std::adjacent_find(a.row_offsets.begin(), a.row_offsets.end()), a.row_offsets.end());
}

TEST(Spmv, AnErrorInTheLongestRowOfAPowerLawMatrixFails) {
  const std::string settings = "matrix=kronecker scale=16";
  const Csr<double> a = generated(settings);
  Index hub = 0;
  for (Index row = 0; row < a.rows; ++row)
    hub = a.entries_of(row).size() > a.entries_of(hub).size() ? row : hub;
  ASSERT_GT(a.entries_of(hub).size(), 5000);

  const auto problem = make_problem(spmv(), "f32", settings);
  const Measurement result = measure_once(*problem, {spmv(), spmv().variant("omp"), "f32"});
  ASSERT_EQ(result.status, Status::ok);
  const ArrayRef y = problem->output()[0];
  set_element(y, hub, element(y, hub) + 0.01 * result.summary.real("norm2_y") / 256);
  EXPECT_FALSE(problem->check(0).passed());
}

TEST(Spmv, RanksGenerateTheRowsOfTheWholeMatrix) {
  for (const char* settings :
       {"n=5", "matrix=kronecker scale=7", "matrix=banded n=50", "matrix=uniform n=50"}) {
    const Csr<double> whole = generated(settings);
    on_ranks(3, [&](const Group& group) {
      const Csr<double> part = generated(settings, group);
      const Range rows = group.share(whole.rows);
      const Index first = whole.row_offsets[rows.begin];
      ASSERT_EQ(part.stored(), whole.row_offsets[rows.end] - first);
      EXPECT_TRUE(std::equal(part.columns.begin(), part.columns.end(), whole.columns.begin() + first))
          << settings;
      EXPECT_TRUE(std::equal(part.values.begin(), part.values.end(), whole.values.begin() + first))
          << settings;
    });
  }
}

}  // namespace
}  // namespace dwarfbench::test::spmv_test
