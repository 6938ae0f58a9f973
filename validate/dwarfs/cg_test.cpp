// cg's variants: known answers, the two ways not to converge, and real matrices.

#include <cmath>

#include "inputs/data/matrices.hpp"
#include "validate/dwarfs/cg_cases.hpp"
#include "validate/support/program.hpp"

namespace dwarfbench::test::cg_test {
namespace {

Measurement solve(AnyProblem& problem, const Subject& subject) {
  Measurement result = measure_once(problem, subject);
  if (result.status != Status::ok) throw std::runtime_error(cat(name_of(result.status), ": ", result.reason));
  return result;
}

std::string notes_of(const Measurement& result) { return join(result.notes, "\n"); }

// [4 1; 1 3] x = (1, 2). At first z = (1/4, 2/3), A z = (5/3, 9/4), and alpha = 19/23.
const bool by_hand = for_each_variant("cg", "KnownAnswer", [](const Subject& subject) {
  const double rounding = 16 * subject.unit_roundoff();
  const auto expect_x = [&](const std::string& settings, double first, double second) {
    const auto problem =
        make_problem(cg_workload(), subject.precision, settings,
                     {sparse_file("symmetric\n2 2 3\n1 1 4\n2 1 1\n2 2 3\n"), vector_file({1, 2})});
    const Measurement result = solve(*problem, subject);
    EXPECT_NEAR(element(problem->output()[0], 0), first, rounding);
    EXPECT_NEAR(element(problem->output()[0], 1), second, rounding);
    EXPECT_EQ(problem->work_done().flops, (2 * 4 + 13 * 2) * result.summary.real("iterations"));
    return result;
  };

  const Measurement cut_short = expect_x("max_iterations=1", 19.0 / 92, 38.0 / 69);
  EXPECT_EQ(cut_short.summary.integer("iterations"), 1);
  EXPECT_NEAR(cut_short.summary.real("residual"), std::hypot(26.0 / 69, 13.0 / 92) / std::sqrt(5), rounding);
  EXPECT_EQ(cut_short.summary.integer("converged"), 0);
  EXPECT_TRUE(mentions(notes_of(cut_short),
                       "did not converge: max_iterations=1 was reached with the residual at 0.18"));

  for (const char* settings : {"", "max_iterations=2"}) {
    const Measurement whole = expect_x(settings, 1.0 / 11, 7.0 / 11);
    EXPECT_EQ(whole.summary.integer("iterations"), 2);
    EXPECT_EQ(whole.summary.integer("converged"), 1);
    EXPECT_FALSE(mentions(notes_of(whole), "converge"));
  }
});

// b is 1 at the two ends, and an iteration reaches one spring further in from each.
const bool chain = for_each_variant("cg", "ChainTakesHalfItsLength", [](const Subject& subject) {
  const auto problem = make_problem(cg_workload(), subject.precision, "tolerance=1e-3", {springs(70, 0)});
  const Measurement result = solve(*problem, subject);
  EXPECT_EQ(result.summary.integer("iterations"), 35);
  EXPECT_NEAR(result.summary.real("sum_x"), 70, 1e4 * subject.unit_roundoff());
});

const bool stalls = for_each_variant("cg", "StallsAtRounding", [](const Subject& subject) {
  for (const char* settings : {"n=5 tolerance=1e-20", "n=5 tolerance=0"}) {
    const Measurement result = solve(*make_problem(cg_workload(), subject.precision, settings), subject);
    EXPECT_TRUE(mentions(notes_of(result), "did not converge: the true residual stalled")) << settings;
    EXPECT_LT(result.summary.real("residual"), 16 * subject.unit_roundoff());
    EXPECT_LT(result.summary.real("recurrence_residual"), result.summary.real("residual") / 1000);
  }
});

const bool hard = for_each_variant("cg", "IllConditioned", [](const Subject& subject) {
  for (const char* settings : {"", "max_iterations=120", "tolerance=1e-17"}) {
    const Measurement result =
        solve(*make_problem(cg_workload(), subject.precision, settings, {springs(300, 4)}), subject);
    EXPECT_EQ(mentions(notes_of(result), "did not converge") ? 0 : 1, result.summary.integer("converged"))
        << settings;
  }
});

// Its condition number is 1.5e10.
const bool hilbert = for_each_variant("cg", "HilbertMatrix", [](const Subject& subject) {
  std::string text = "symmetric\n8 8 36\n";
  for (int i = 1; i <= 8; ++i) {
    for (int j = 1; j <= i; ++j) text += cat(i, " ", j, " ", value_text(1.0 / (i + j - 1)), "\n");
  }
  const auto problem =
      make_problem(cg_workload(), subject.precision, "tolerance=0 max_iterations=500", {sparse_file(text)});
  const std::string notes = notes_of(solve(*problem, subject));
  EXPECT_TRUE(mentions(notes, "did not converge"));
  EXPECT_EQ(static_cast<bool>(mentions(notes, "singular to the rounding")), subject.precision == "f32")
      << notes;
});

// Building a case takes three solves, so the variants share it.
AnyProblem& corpus_problem(const std::string& file, const std::string& precision) {
  static std::map<std::string, std::unique_ptr<AnyProblem>> built;
  std::unique_ptr<AnyProblem>& problem = built[file + precision];
  if (!problem)
    problem = make_problem(cg_workload(), precision, "", read_files({corpus_path("mtx/" + file)}));
  return *problem;
}

// x is all ones, and its relative error is at most the residual times the condition number.
const bool corpus = for_each_variant("cg", "Corpus", [](const Subject& subject) {
  SKIP_WITHOUT_CORPUS();
  for (const TableRow& expected : corpus_table("expected_mtx.tsv")) {
    if (expected.at("spd") != "yes") continue;
    SCOPED_TRACE(expected.at("file"));
    const Measurement result = measure_once(corpus_problem(expected.at("file"), subject.precision), subject);
    if (result.status == Status::skipped && mentions(result.reason, "slots for each entry")) continue;
    ASSERT_EQ(result.status, Status::ok) << result.reason;
    const double residual = result.summary.real("residual");
    EXPECT_LE(residual, subject.precision == "f64" ? 1e-8 : 1e-2);
    EXPECT_NEAR(result.summary.real("sum_x") / std::stod(expected.at("rows")), 1,
                (residual + subject.unit_roundoff()) * std::stod(expected.at("cond2")));
  }
});

TEST(Cg, GeneratedMatricesAreSymmetricAndDominantAndTheStencilIsSpmvs) {
  for (const char* settings :
       {"n=4", "matrix=kronecker scale=7", "matrix=banded n=50", "matrix=uniform n=50 degree=3"}) {
    const auto problem = make_problem(cg_workload(), "f64", settings);
    const Dataset input = problem->input();
    const Csr<double> a = read_csr<double>(input, {0, input.length("b")});
    const Array<double> b = input.read<double>("b");
    std::map<std::pair<Index, Index>, double> entries;
    for (Index row = 0; row < a.rows; ++row) {
      double excess = 0;
      double sum = 0;
      for (Index i = a.row_offsets[row]; i < a.row_offsets[row + 1]; ++i) {
        entries[{row, a.columns[i]}] = a.values[i];
        excess += a.columns[i] == row ? a.values[i] : -std::abs(a.values[i]);
        sum += a.values[i];
      }
      EXPECT_GT(excess, 0.99) << settings;
      EXPECT_NEAR(b[row], sum, 1e-12) << settings;
    }
    EXPECT_GT(a.stored(), 2 * a.rows) << settings;
    for (const auto& [place, value] : entries) EXPECT_EQ(value, entries.at({place.second, place.first}));
  }
  const auto values_of = [](const char* workload) {
    const auto values = make_problem(find_workload(workload), "f64", "")->input().read<double>("values");
    return std::vector(values.begin(), values.end());
  };
  EXPECT_EQ(values_of("cg"), values_of("spmv"));
}

TEST(Cg, TheTableAndTheRecordShowNonConvergenceAndTheTimeOfAnIteration) {
  const Scratch folder;
  const Outcome outcome = shell(folder,
                                "dwarfbench run cg --size tiny --variant omp --threads 1 --reps 1 "
                                "--set max_iterations=3,100 --out r.jsonl");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  for (const char* part :
       {"an iteration", "not converged", "[1] did not converge: max_iterations=3", "1 did not converge"})
    EXPECT_TRUE(mentions(outcome.out, part));

  const std::vector<Record> records = records_in(folder, "r.jsonl");
  ASSERT_EQ(records.size(), 2);
  EXPECT_TRUE(failed_to_converge(records[0]));
  EXPECT_TRUE(mentions(notes_of(records[0]), "did not converge"));
  EXPECT_FALSE(failed_to_converge(records[1]));
  const std::string lines = content_of(folder.path("r.jsonl"));
  std::size_t place = 0;
  for (const Record& record : records) {
    const double iterations = record.summary.real("iterations");
    const double run_s = record.time.value_or(Times{}).run_s;
    const std::string field = "\"iteration_s\":";
    place = lines.find(field, place) + field.size();
    EXPECT_EQ(std::stod(lines.substr(place)), run_s / iterations);
    EXPECT_EQ(record.work.value_or(Work{}).flops, iterations * (2 * 19 * 19 * 19 + 13 * 343));
  }
}

}  // namespace
}  // namespace dwarfbench::test::cg_test
