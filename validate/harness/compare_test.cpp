// `dwarfbench compare`, on real runs and on records with made-up times.

#include "common/base/text.hpp"
#include "common/cli/command_line.hpp"
#include "common/measure/statistics.hpp"
#include "common/results/record_json.hpp"
#include "validate/support/program.hpp"

namespace dwarfbench::test::compare_test {
namespace {

using Rows = std::vector<Record>;

Record sampled(const std::string& variant, const std::vector<double>& samples,
               const std::string& host = "a") {
  Record row;
  row.run_id = "run";
  row.case_id = "0123";
  row.input.digest = "4567";
  row.workload = "spmv";
  row.variant = variant;
  row.backend = variant.starts_with("cuda") ? "cuda" : "cpu";
  row.threads = 16;
  row.time = {median(samples), samples};
  row.machine.host = host;
  row.machine.cpu.model = "Test CPU";
  row.machine.gpu = {"Test GPU", "GPU-" + host};
  row.machine.cache_policy = "flushed";
  row.machine.ceilings.cpu = {{"read_gb_s", 100.0}};
  return row;
}

// Eleven samples, within 0.5% of `run_s`.
Record steady(const std::string& variant, double run_s, const std::string& host = "a") {
  std::vector<double> samples;
  for (int i = -5; i <= 5; ++i) samples.push_back(run_s * (1 + 0.001 * i));
  return sampled(variant, samples, host);
}

Record untimed(const std::string& variant, Status status, const std::string& host = "a") {
  Record row = steady(variant, 1, host);
  row.status = status;
  row.reason = "its reason";
  row.time.reset();
  return row;
}

std::string write(const Scratch& folder, const std::string& name, const Rows& rows) {
  std::string text;
  for (const Record& row : rows) text += to_json_line(row) + "\n";
  return folder.write(name, text);
}

// In this process, since starting the program takes longer than all else.
Outcome compare(const Rows& before, const Rows& after, const std::string& option = "") {
  const Scratch folder;
  std::vector<std::string> words = {"dwarfbench", "compare", write(folder, "old.jsonl", before),
                                    write(folder, "new.jsonl", after)};
  if (!option.empty()) words.push_back(option);
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  int status = 2;
  const std::string error = refusal([&] { status = run_command_line(words); });
  return {status, testing::internal::GetCapturedStdout(), testing::internal::GetCapturedStderr() + error};
}

testing::AssertionResult ends(const Outcome& outcome, int status, const std::string& part) {
  if (outcome.status != status)
    return testing::AssertionFailure() << "status " << outcome.status << "\n" << outcome.out << outcome.err;
  return mentions(outcome.out + outcome.err, part);
}

TEST(Compare, AChangeMustPassTheThreshold) {
  const Rows before = {steady("cuda-1", 1), steady("cuda-2", 1), steady("omp", 1)};
  const Rows after = {steady("cuda-1", 1.2), steady("cuda-2", 0.5), steady("omp", 1.08)};
  const Outcome outcome = compare(before, after);
  EXPECT_TRUE(ends(outcome, 1, "Rows: 1 slower, 1 faster, 1 the same."));
  EXPECT_TRUE(mentions(outcome.out, "cuda-1   1 s   1.2 s     1.20   1.05  slower"));
  EXPECT_TRUE(ends(compare(before, after, "--threshold=0.05"), 1, "2 regressions, at a threshold of 5%"));
  EXPECT_TRUE(ends(compare(before, after, "--threshold=25%"), 0, "No regression"));
  for (const std::string bad : {"10", "-0.1", "nan", "5%%", "%"})
    EXPECT_TRUE(ends(compare(before, after, "--threshold=" + bad), 2, "--threshold")) << bad;
}

TEST(Compare, AChangeMustPassTheNoise) {
  const auto clean = [](const Rows& a, const Rows& b) {
    return ends(compare(a, b), 0, "1 within the noise") && ends(compare(b, a), 0, "1 within the noise");
  };
  EXPECT_TRUE(clean({sampled("cuda-1", {0.9, 1, 1.6})}, {steady("cuda-1", 1.5)})) << "samples that overlap";
  EXPECT_TRUE(clean({sampled("cuda-1", {1})}, {sampled("cuda-1", {1.8})})) << "one sample shows no spread";
  EXPECT_TRUE(ends(compare({sampled("cuda-1", {1})}, {sampled("cuda-1", {2.2})}), 1, "slower"));
  EXPECT_TRUE(clean({steady("cuda-1", 1), steady("cuda-1", 1.6)}, {steady("cuda-1", 1.6)})) << "repeats";
  EXPECT_TRUE(clean({steady("omp", 12e-6)}, {steady("omp", 20e-6)})) << "waking threads";
  EXPECT_TRUE(clean({sampled("omp", {1e-4})}, {sampled("omp", {7e-3})})) << "one time slice";
}

TEST(Compare, ABusyCpuWidensTheNoiseOfCpuRowsAlone) {
  const Rows before = {steady("omp", 2e-4), steady("cuda-1", 2e-4)};
  Rows after = {steady("omp", 0.5), steady("cuda-1", 4e-4)};
  EXPECT_TRUE(ends(compare(before, after), 1, "2 slower"));
  after.push_back(sampled("openblas", {5e-5, 0.09, 0.14}));  // another row of that run was held up
  EXPECT_TRUE(ends(compare(before, after), 1, "1 slower, 1 within the noise"));
  after.back().run_id = "another";
  EXPECT_TRUE(ends(compare(before, after), 1, "2 slower"));

  Record throttled = steady("omp", 1.6);
  throttled.machine.ceilings.cpu = {{"read_gb_s", 60.0}};
  EXPECT_TRUE(ends(compare({steady("omp", 1)}, {throttled}), 0, "changed its speed between the runs"));
  throttled.machine.cpu.isa = "baseline";
  EXPECT_TRUE(ends(compare({steady("omp", 1)}, {throttled}), 1, "1 slower")) << "slower code is no drift";
  throttled.machine.cpu.model = "Older CPU";
  EXPECT_TRUE(ends(compare({steady("omp", 1)}, {throttled}), 1, "OLD ran on Test CPU, and NEW on Older CPU"));
}

TEST(Compare, OnlyLikeMeetsLike) {
  const std::pair<void (*)(Record&), const char*> changes[] = {
      {[](Record& row) { row.case_id = "other"; }, "only in NEW\n"},
      {[](Record& row) { row.variant = "other"; }, "only in NEW\n"},
      {[](Record& row) { row.input.digest = "other"; }, "NEW has it with another input digest"},
      {[](Record& row) { row.ranks = 2; }, "NEW has it with ranks=2"},
      {[](Record& row) { row.threads = 8; }, "OLD has it with threads=16"},
      {[](Record& row) { row.tuned = true; }, "NEW has it with --tuned"},
      {[](Record& row) { row.scaling = "weak"; }, "NEW has it with weak scaling"},
      {[](Record& row) { row.machine.cache_policy = "warm"; }, "NEW has it with warm caches"}};
  for (const auto& [change, hint] : changes) {
    Record unlike = steady("omp", 5);
    change(unlike);
    const Outcome outcome = compare({steady("omp", 1)}, {unlike});
    EXPECT_TRUE(ends(outcome, 2, "have no correct row in common"));
    EXPECT_TRUE(mentions(outcome.out, hint));
  }
  const Rows skipped = {untimed("cuda-1", Status::skipped)};
  EXPECT_TRUE(ends(compare(skipped, skipped), 2, "have no correct row in common"));
  EXPECT_TRUE(ends(compare({}, skipped), 2, "old.jsonl: there are no results"));
}

TEST(Compare, ARowThatWasCorrectMustStaySo) {
  const Rows before = {steady("omp", 1), steady("cuda-1", 1)};
  for (const Status status : {Status::wrong, Status::error, Status::timeout, Status::skipped}) {
    Rows after = {before[0], untimed("cuda-1", status)};
    after[1].input.digest.clear();  // it never got as far as its input
    EXPECT_TRUE(ends(compare(before, after), 1, cat("broken; ", name_of(status), ": its reason")));
    EXPECT_TRUE(ends(compare(after, before), 0, "1 newly correct"));
    EXPECT_TRUE(ends(compare(after, after), 0, is_failure(status) ? "1 still failing" : "1 not run"));
  }
  const Rows flaky = {before[0], before[1], untimed("cuda-1", Status::wrong), before[1]};
  EXPECT_TRUE(ends(compare(before, flaky), 1, "1 broken"));
  EXPECT_TRUE(
      ends(compare({before[0], before[1], untimed("cuda-1", Status::timeout)}, flaky), 1, "1 broken"));
  EXPECT_TRUE(ends(compare({before[0]}, {before[0], flaky[2]}), 1, "1 broken")) << "a new row that is wrong";
  EXPECT_TRUE(ends(compare(flaky, flaky), 0, "wrong: its reason"));
  EXPECT_TRUE(ends(compare(before, {before[0]}), 0, "1 only in OLD"));
  EXPECT_TRUE(ends(compare(before, {before[0]}, "--require-all"), 1, "1 regression"));
}

TEST(Compare, EachHostMeetsItself) {
  Rows before;
  for (int i = 0; i < 100; ++i) before.push_back(steady("cuda-1", 1 + i % 2, cat("node", i)));
  Rows after(before.rbegin(), before.rend());
  EXPECT_TRUE(ends(compare(before, after), 0, "100 the same"));
  after[1] = steady("cuda-1", 2, "node98");  // which is usual for half of the others
  after[2] = untimed("cuda-1", Status::skipped, "node97");
  after[2].machine.gpu.reset();
  after[3] = steady("cuda-1", 1.5, "newcomer");  // in the place of node96
  const Outcome outcome = compare(before, after);
  EXPECT_TRUE(ends(outcome, 1, "Rows: 1 slower, 98 the same, 1 broken, 1 only in OLD."));
  const std::string recap = outcome.out.substr(outcome.out.find("The regressions again"));
  EXPECT_TRUE(mentions(recap, "node97") && mentions(recap, "node98") && !mentions(recap, "node99")) << recap;
}

TEST(Compare, CardsOfOneHostAreToldApart) {
  Rows before = {steady("cuda-1", 1), steady("cuda-1", 2)};
  before[1].machine.gpu = {"Test GPU", "GPU-second"};
  Rows after = before;
  after[0].time = before[1].time;
  EXPECT_TRUE(ends(compare(before, after), 1, "1 slower, 1 the same"));
}

TEST(Compare, OtherHostsMeetTheSameHardware) {
  Rows after = {steady("cuda-1", 1, "b"), steady("cuda-1", 2, "c"), steady("cuda-1", 9, "d")};
  after[2].machine.gpu = {"Older GPU", "GPU-d"};
  EXPECT_TRUE(ends(compare({steady("cuda-1", 1)}, after), 1, "Rows: 1 slower, 1 the same, 1 only in NEW."));
  EXPECT_TRUE(ends(compare({steady("cuda-1", 1)}, {after[2]}), 1, "NEW on Older GPU")) << "one machine each";
}

TEST(Compare, ARealRunAgainstItsRepeatAndAgainstASlowerCopy) {
  const Scratch folder;
  const Outcome repeat = shell(folder, R"(set -e
    mkdir new
    for file in old.jsonl new/a.csv; do
      dwarfbench run gemm spmv --size tiny --backend cpu --threads 1 --reps 2 --out $file >/dev/null
    done
    dwarfbench compare old.jsonl new)");
  EXPECT_TRUE(ends(repeat, 0, "No regression"));
  EXPECT_EQ(repeat.out.find("only in"), std::string::npos) << repeat.out;

  Rows slower = records_in(folder, "old.jsonl");
  slower.front().time = {100, {100, 100, 100}};
  write(folder, "slower.jsonl", slower);
  EXPECT_TRUE(ends(shell(folder, "dwarfbench compare old.jsonl slower.jsonl"), 1, "Rows: 1 slower, "));
  EXPECT_TRUE(
      ends(shell(folder, "dwarfbench compare old.jsonl absent.csv"), 2, "absent.csv: cannot be read"));
}

}  // namespace
}  // namespace dwarfbench::test::compare_test
