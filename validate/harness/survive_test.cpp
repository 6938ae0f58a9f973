// The program end to end, with variants that crash, hang and lie.

#include <algorithm>

#include "common/base/text.hpp"
#include "common/cpu/topology.hpp"
#include "common/gpu/features.hpp"
#include "common/measure/trial.hpp"
#include "validate/support/program.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::survive_test {
namespace {

constexpr const char* quick = " --size tiny --reps 2 --warm-cache --out r.jsonl";

// Shell functions. The first waits for the hanging variant; the second, for its process to go.
constexpr const char* waits = R"sh(
  wait_for_hang() { for _ in $(seq 600); do [ -s hanging.pid ] && return; sleep 0.1; done; exit 99; }
  is_gone() { for _ in $(seq 100); do grep -qs 'State:.*[RSD] ' "/proc/$1/status" || return 0; sleep 0.1; done; return 1; }
)sh";

void expect_row(const std::vector<Record>& records, const char* variant, const char* status,
                const char* reason) {
  const Record record = record_of(records, variant);
  EXPECT_STREQ(name_of(record.status), status) << variant << ": " << record.reason;
  EXPECT_TRUE(mentions(record.reason, reason)) << variant;
  EXPECT_EQ(record.rate.has_value(), record.status == Status::ok) << variant;
  EXPECT_EQ(record.time.has_value(), record.status == Status::ok) << variant;
}

TEST(Survive, EachBadVariantCostsItsOwnRowOnly) {
  const Scratch folder;
  const Outcome outcome = shell(folder, cat("planted run --backend cpu --timeout 5", quick));
  EXPECT_EQ(outcome.status, 1);
  const auto records = records_in(folder, "r.jsonl");
  expect_row(records, "able", "ok", "");
  expect_row(records, "crash", "error", "signal 11");
  expect_row(records, "exit", "error", "exited with status 0");
  expect_row(records, "hang", "timeout", "--timeout 5");
  expect_row(records, "idle", "wrong", "nan");
  expect_row(records, "lie", "wrong", "y[3]");
  expect_row(records, "lie-later", "wrong", "in the last timed run");
  expect_row(records, "nan", "wrong", "y[0] is nan");
  expect_row(records, "remember", "wrong", "y[0]");
  expect_row(records, "skip", "skipped", "not today");
  expect_row(records, "spoil", "wrong", "y[0] is 18");
  expect_row(records, "throw", "error", "and more");
  expect_row(records, "worthy", "ok", "");

  EXPECT_FALSE(mentions(outcome.out, "forged"));
  EXPECT_TRUE(mentions(outcome.out, "wrong: y[3]"));
  EXPECT_FALSE(record_of(records, "crash").input.digest.empty());
  EXPECT_EQ(std::ranges::count(records, records[0].run_id, &Record::run_id), std::ssize(records));
}

TEST(Survive, StatusIsZeroWithASkipAndTwoWhenNothingRan) {
  const Scratch folder;
  EXPECT_EQ(shell(folder, cat("planted run --variant able --variant skip", quick)).status, 0);
  const Outcome outcome = shell(folder, cat("planted run --variant skip", quick));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.err, "nothing could run: not today"));
}

TEST(Survive, SigtermLeavesAValidFileAndResumeGoesOn) {
  const Scratch folder;
  const Outcome stopped = shell(folder, cat(waits, "\"$PLANTED\" run --variant able,hang,worthy", quick,
                                            " &\n", "wait_for_hang; kill -TERM $!; wait $!; status=$?\n",
                                            "is_gone $(cat hanging.pid) || exit 98; exit $status"));
  EXPECT_EQ(stopped.status, 128 + 15);
  const auto before = records_in(folder, "r.jsonl");
  ASSERT_EQ(before.size(), 1);

  const Outcome resumed = shell(folder, cat("planted run --variant able,worthy --resume", quick));
  EXPECT_EQ(resumed.status, 0);
  EXPECT_TRUE(mentions(resumed.out, "able"));
  const auto after = records_in(folder, "r.jsonl");
  ASSERT_EQ(after.size(), 2);
  EXPECT_EQ(after[1].variant, "worthy");
  EXPECT_EQ(after[1].run_id, before[0].run_id);

  shell(folder, cat("planted run --variant able,worthy --resume --seed 2", quick));
  EXPECT_EQ(records_in(folder, "r.jsonl").size(), 4) << "another seed is another case";
}

TEST(Survive, CtrlCReachesTheWholeGroupAndIsNoCrash) {
  const Scratch folder;
  const Outcome outcome = shell(folder, cat(waits, "set -m; \"$PLANTED\" run --variant able,hang", quick,
                                            " &\n", "wait_for_hang; set +m; kill -INT -- -$!; wait $!"));
  EXPECT_EQ(outcome.status, 128 + 2);
  EXPECT_EQ(records_in(folder, "r.jsonl").size(), 1);
}

#ifdef __linux__
TEST(Survive, AWorkerDiesWithItsParent) {
  const Scratch folder;
  const std::string script = cat(waits, "\"$PLANTED\" run --variant hang", quick, " &\n",
                                 "wait_for_hang; kill -KILL $!; is_gone $(cat hanging.pid)");
  EXPECT_EQ(shell(folder, script).status, 0);
}

TEST(Survive, WorkersGetAllTheCpusOfTheLaunchUnderBinding) {
  const Scratch folder;
  ASSERT_EQ(shell(folder, cat("OMP_PROC_BIND=close planted run --variant able --threads 3", quick)).status,
            0);
  const Record record = records_in(folder, "r.jsonl").at(0);
  EXPECT_TRUE(
      mentions(join(record.notes, "\n"), cat("launched on ", launch_cpus().size(), " CPUs with 3 threads")));
  EXPECT_TRUE(mentions(record.machine.binding, "close"));
}
#endif

TEST(Survive, InProcessGivesTheSameRowsAndHonoursTheTimeout) {
  const Scratch folder;
  EXPECT_EQ(shell(folder, cat("planted run --in-process --variant able,lie,spoil,worthy", quick)).status, 1);
  EXPECT_EQ(shell(folder, cat("planted run --in-process --variant hang --timeout 0.5", quick)).status, 1);
  const auto records = records_in(folder, "r.jsonl");
  expect_row(records, "lie", "wrong", "y[3]");
  expect_row(records, "worthy", "ok", "");
  expect_row(records, "hang", "timeout", "--timeout 0.5");
}

TEST(Survive, ACaseBeyondMemoryIsSkippedBeforeAllocating) {
  const Scratch folder;
  const Outcome outcome = shell(folder, cat("planted run --variant able --set n=5,1e14", quick));
  EXPECT_EQ(outcome.status, 0);
  const Record record = records_in(folder, "r.jsonl").at(1);
  EXPECT_EQ(record.status, Status::skipped);
  EXPECT_EQ(record.params.integer("n"), 100'000'000'000'000);
  EXPECT_TRUE(mentions(record.reason, "needs 2.4 PB of host memory"));
}

// The slow variant takes 0.1 ms an element.
TEST(Timing, AVariantThatWouldOverrunIsSkippedOnAForecast) {
  const Scratch folder;
  EXPECT_EQ(shell(folder, cat("planted run --variant able,slow --set n=1000000 --timeout 10", quick)).status,
            0);
  const auto records = records_in(folder, "r.jsonl");
  expect_row(records, "slow", "skipped", "would overrun --timeout 10");
  expect_row(records, "able", "ok", "");
}

TEST(Timing, ASlowVariantGetsFewerSamples) {
  const Scratch folder;
  ASSERT_EQ(shell(folder,
                  "planted run --variant slow --size tiny --set n=1000 --reps 1000 --timeout 4 --out r.jsonl")
                .status,
            0);
  const Record record = records_in(folder, "r.jsonl").at(0);
  EXPECT_LT(record.time->samples_s.size(), 20);
  EXPECT_GE(record.time->run_s, 0.1);
  EXPECT_TRUE(mentions(join(record.notes, "\n"), "of 1000 samples"));
}

TEST(Timing, StartUpStaysOutOfTheSamplesAndNoiseIsReported) {
  const Scratch folder;
  const Outcome outcome =
      shell(folder, "planted run --variant slow-to-start,uneven --size tiny --reps 7 --out r.jsonl");
  const auto records = records_in(folder, "r.jsonl");
  EXPECT_LT(std::ranges::max(record_of(records, "slow-to-start").time->samples_s), 0.25);
  const Times uneven = record_of(records, "uneven").time.value();
  EXPECT_TRUE(uneven.noisy);
  EXPECT_EQ(uneven.samples_s.size(), 7);
  EXPECT_TRUE(mentions(outcome.out, "noisy"));
}

TEST(Survive, AVariantIsSkippedByTheLoadedCodeAndNotByTheCard) {
  Gpu gpu;
  gpu.architecture = 90;
  gpu.code_architecture = 75;
  EXPECT_EQ(why_code_lacks(75, gpu, false), "");
  EXPECT_EQ(why_code_lacks(80, gpu, false), "needs sm_80; the card is sm_90 and runs code built for sm_75");
  gpu.code_architecture = 90;
  EXPECT_EQ(why_code_lacks(80, gpu, false), "");
  EXPECT_TRUE(mentions(why_code_lacks(sm_90a, gpu, false), "needs sm_90a"));
  EXPECT_EQ(why_code_lacks(sm_90a, gpu, true), "");
}

// Each of these kernels waits for ten million cycles.
TEST(GpuSurvive, FaultsCostOneRowAndNoStreamEscapesTheTimer) {
  SKIP_WITHOUT_GPU();
  const Scratch folder;
  EXPECT_EQ(shell(folder, cat("planted run --backend cuda", quick)).status, 1);
  const auto records = records_in(folder, "r.jsonl");
  expect_row(records, "gpu-bad-launch", "error", "failed");
  expect_row(records, "gpu-fault", "error", "illegal memory access");
  expect_row(records, "gpu-future", "skipped", "needs sm_9990");
  expect_row(records, "gpu-idle", "wrong", "nan");
  expect_row(records, "gpu-too-big", "skipped", "of GPU memory");
  for (const char* variant : {"gpu-hidden-stream", "gpu-side-stream", "gpu-worthy"}) {
    expect_row(records, variant, "ok", "");
    const Record record = record_of(records, variant);
    EXPECT_GT(record.time.value().run_s, 2e-3) << variant;
    EXPECT_GT(record.time.value().transfer_s, 0) << variant;
    EXPECT_TRUE(record.limit.has_value());
  }
  EXPECT_TRUE(mentions(join(record_of(records, "gpu-hidden-stream").notes, "\n"), "timed by the wall clock"));
}

}  // namespace
}  // namespace dwarfbench::test::survive_test
