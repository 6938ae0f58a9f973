// The small parts that every figure rests on.

#include <cmath>
#include <filesystem>
#include <numeric>

#include "common/base/digest.hpp"
#include "common/cpu/limits.hpp"
#include "common/measure/statistics.hpp"
#include "common/workload/check.hpp"
#include "validate/support/files.hpp"

namespace dwarfbench::test::core_test {
namespace {

// The ranks are those of the binomial tables: 2 and 10 of 11, 40 and 61 of 100.
TEST(Statistics, MedianAndItsInterval) {
  EXPECT_EQ(median({3, 100, 1}), 3);
  EXPECT_EQ(median({4, 1, 2, 100}), 3);
  for (const auto& [count, low] : {std::pair{1, 1}, {5, 1}, {11, 2}, {100, 40}}) {
    std::vector<double> samples(count);
    std::iota(samples.rbegin(), samples.rend(), 1);
    EXPECT_EQ(median_interval(samples).low, low);
    EXPECT_EQ(median_interval(samples).high, count + 1 - low);
  }
}

TEST(Checks, NanFailsWhereverItComes) {
  for (int position = 0; position < 3; ++position) {
    WorstElement worst;
    for (int i = 0; i < 3; ++i) worst.consider(i, i == position ? std::nan("") : 1.1, 1, 0.5);
    EXPECT_FALSE(worst.verdict(one_process, "y").passed());
  }
  EXPECT_FALSE(Verdict().passed());
}

TEST(Checks, TheWorstElementIsJudgedByItsOwnTolerance) {
  WorstElement worst;
  worst.consider(0, -1010, -1000, 100);
  EXPECT_TRUE(worst.verdict(one_process, "y").passed());
  worst.consider(7, -1.5, -1, 0.25);
  const Verdict verdict = worst.verdict(one_process, "c", 3);
  EXPECT_FALSE(verdict.passed());
  EXPECT_EQ(verdict.detail, "c[2, 1] is -1.5, expected -1");
}

TEST(Checks, CompensatedSumsKeepWhatADoubleDrops) {
  CompensatedSum sum;
  for (const double term : {1.0, 0x1p60, -0x1p60}) sum.add(term);
  EXPECT_EQ(sum.value(), 1);
  CompensatedSum product;
  product.add_product(1 + 0x1p-30, 1 - 0x1p-30);
  EXPECT_EQ(product.minus({1}), -0x1p-60);
}

TEST(Ranges, SharesCoverAnExtentPast32Bits) {
  for (const Index extent : {Index{0}, Index{2}, Index{10'000'000'019}}) {
    Index next = 0;
    for (int part = 0; part < 7; ++part) {
      const Range share = share_of(extent, part, 7);
      EXPECT_EQ(std::exchange(next, share.end), share.begin);
      EXPECT_LE(share.size() - extent / 7, 1);
    }
    EXPECT_EQ(next, extent);
  }
}

TEST(Ranges, OffsetsAddUpPast32Bits) {
  Array<Index> counts(4, Index{1'500'000'000});
  counts[3] = 0;
  EXPECT_EQ(counts_to_offsets(counts), 4'500'000'000);
  EXPECT_EQ(counts[2], 3'000'000'000);
}

// Stored results are matched by digest, so its value is part of their format.
TEST(Digests, StayTheSameAndTellPiecesApart) {
  EXPECT_EQ(Digest().add("dwarfbench").hex(), "3d4e827808dc6d58");
  EXPECT_NE(Digest().add("ab").hex(), Digest().add("a").add("b").hex());
  EXPECT_NE(Digest().add("12345678abcdefgh").hex(), Digest().add("abcdefgh12345678").hex());
}

TEST(Cgroups, TheTightestAncestorCountsInEitherVersion) {
  const Scratch folder;
  std::filesystem::create_directories(folder.path("job/step"));
  folder.write("job/memory.max", "1000\n");
  folder.write("job/memory.current", "700\n");
  folder.write("job/memory.stat", "anon 400\ninactive_file 200\nactive_file 100\n");
  folder.write("job/step/memory.max", "max\n");
  folder.write("job/cpu.max", "max 100000\n");
  folder.write("job/step/cpu.max", "250000 100000\n");
  const CgroupLimits v2 = cgroup_limits(folder.write("v2", "0::/job/step\n"), folder.path());
  EXPECT_EQ(v2.free_bytes, 600);
  EXPECT_EQ(v2.cpus, 2.5);

  std::filesystem::create_directories(folder.path("memory/job"));
  folder.write("memory/job/memory.limit_in_bytes", "5000\n");
  folder.write("memory/job/memory.usage_in_bytes", "1000\n");
  const CgroupLimits v1 =
      cgroup_limits(folder.write("v1", "4:memory:/job\n3:cpu,cpuacct:/job\n"), folder.path());
  EXPECT_EQ(v1.free_bytes, 4000);
  EXPECT_TRUE(std::isinf(v1.cpus));
}

}  // namespace
}  // namespace dwarfbench::test::core_test
