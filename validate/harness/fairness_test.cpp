// What a time includes, and that every way of running keeps its records.

#include "common/base/text.hpp"
#include "validate/support/hardware.hpp"
#include "validate/support/program.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::fairness_test {
namespace {

TEST(Fairness, ARungAndALibraryAreTimedOverTheRunAlone) {
  const Scratch folder;
  ASSERT_EQ(shell(folder, "planted run --variant 'around-*' --size tiny --reps 3 --out r.jsonl").status, 0);
  const auto records = records_in(folder, "r.jsonl");
  for (const char* variant : {"around-rung", "around-library"}) {
    const Times time = record_of(records, variant).time.value();
    EXPECT_LT(time.run_s, 0.05) << variant;
    EXPECT_GE(time.setup_s, 0.1) << variant;
    EXPECT_GE(time.transfer_s, 0.2) << variant;
  }
}

void expect_cold_is_slower(const char* variant) {
  const Scratch folder;
  const std::string run =
      cat("planted run --size tiny --threads 1 --reps 15 --out r.jsonl --variant ", variant);
  ASSERT_EQ(shell(folder, cat(run, " && ", run, " --warm-cache")).status, 0);
  const auto records = records_in(folder, "r.jsonl");
  EXPECT_NE(records.at(0).machine.cache_policy, records.at(1).machine.cache_policy);
  EXPECT_GT(records[0].time.value().run_s, 1.3 * records[1].time.value().run_s);
}

TEST(Fairness, CachesAreFlushedUnlessAskedOtherwise) { expect_cold_is_slower("chase"); }

TEST(GpuFairness, CachesAreFlushedUnlessAskedOtherwise) {
  SKIP_WITHOUT_GPU();
  expect_cold_is_slower("gpu-chase");
}

TEST(GpuFairness, ThrottlingIsNotedAndCostsNoSample) {
  SKIP_WITHOUT_GPU();
  const Scratch folder;
  const std::string run = "planted run --variant gpu-worthy --size tiny --reps 7 --out r.jsonl";
  ASSERT_EQ(shell(folder, with_planted_nvml("ailing") + run).status, 0);
  const Record record = records_in(folder, "r.jsonl").at(0);
  EXPECT_EQ(record.time.value().samples_s.size(), 7);
  EXPECT_TRUE(mentions(join(record.notes, "\n"), "throttled by heat"));
}

// Slurm shows each rank one card, which is device 0 whatever the rank.
TEST(GpuFairness, ARankTakesTheOneCardThatItSees) {
  SKIP_WITHOUT_GPU();
  const Scratch folder;
  const Outcome outcome = shell(folder,
                                "CUDA_VISIBLE_DEVICES=0 SLURM_PROCID=3 SLURM_LOCALID=3 "
                                "SLURM_STEP_NUM_TASKS=4 planted run --each-rank --variant gpu-worthy --size "
                                "tiny --reps 1 --out r.jsonl");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const RankPlacement place = records_in(folder, "r.jsonl").at(0).placement.at(0);
  EXPECT_EQ(place.local_rank, 3);
  EXPECT_EQ(place.device, 0);
}

TEST(Fairness, EveryModeHonoursOutRepsAndSeed) {
  const Scratch folder;
  int count = 0;
  for (const char* mode :
       {"", "--in-process", "--each-rank", "--scaling strong", "--scaling weak", "--resume"}) {
    for (const char* extension : {".jsonl", ".csv"}) {
      const std::string name = cat(++count, extension);
      const Outcome outcome =
          shell(folder, cat("dwarfbench run hotspot --backend cpu --size tiny --warm-cache ",
                            "--reps 3 --seed 9 --out ", name, " ", mode));
      ASSERT_EQ(outcome.status, 0) << mode << ": " << outcome.err;
      const Record record = records_in(folder, name).at(0);
      EXPECT_EQ(record.seed, 9) << mode;
      EXPECT_EQ(record.machine.cache_policy, "warm") << mode;
      EXPECT_EQ(record.time.value().samples_s.size(), 3) << mode;
    }
  }
}

}  // namespace
}  // namespace dwarfbench::test::fairness_test
