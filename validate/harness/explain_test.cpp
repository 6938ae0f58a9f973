// `explain`, end to end, and what it reads of the kernels.

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#endif

#include <algorithm>

#include "common/base/text.hpp"
#include "common/explain/kernel_table.hpp"
#include "common/explain/occupancy.hpp"
#include "common/explain/source_lines.hpp"
#include "common/explain/techniques.hpp"
#include "common/results/store.hpp"
#include "validate/support/program.hpp"

#define SKIP_WITHOUT_EVERY_RUNG() \
  if (const std::string why = why_rungs_are_missing(); !why.empty()) GTEST_SKIP() << why

namespace dwarfbench::test::explain_test {
namespace {

std::string squeezed(std::string text) {
  const auto rest = std::ranges::unique(text, [](char a, char b) { return a == ' ' && b == ' '; });
  text.erase(rest.begin(), rest.end());
  return text;
}

// Rows with invented times, of a card that does not exist. A time of 0 is a wrong result.
void add_run(const Scratch& folder, const std::string& run_id, Index n, bool tuned,
             const std::vector<std::pair<const char*, double>>& times) {
  const ResultFile file(folder.path("results.jsonl"));
  for (const auto& [variant, seconds] : times) {
    Record row;
    row.run_id = run_id, row.case_id = cat(n), row.workload = "gemm", row.variant = variant;
    row.backend = "cuda", row.role = "rung", row.precision = "f32", row.params = {{"n", n}},
    row.tuned = tuned;
    row.machine.gpu = GpuDescription{.name = "Test|card"};
    row.work = Work{.items = static_cast<double>(n)};
    row.status = seconds > 0 ? Status::ok : Status::wrong;
    if (seconds > 0) row.time = Times{seconds, {seconds}}, row.limit = Limit{0.25, "compute"};
    file.append(row);
  }
}

void add_runs(const Scratch& folder) {
  add_run(folder, "a", 100, false,
          {{"cuda-1-naive", 8}, {"cuda-2-coalesced", 2}, {"cuda-3-shared", 0}, {"cuda-4-registers", 0.4}});
  add_run(folder, "b", 100, false, {{"cuda-2-coalesced", 1}});
  add_run(folder, "c", 10, false, {{"cuda-1-naive", 3}, {"cuda-2-coalesced", 1}});
  add_run(folder, "d", 1000, true, {{"cuda-1-naive", 7}, {"cuda-2-coalesced", 1}});
}

TEST(Explain, ShowsEveryLadderFromACopyOfTheProgram) {
  const Scratch folder;
  ASSERT_EQ(shell(folder, "cp \"$DWARFBENCH\" copy").status, 0);
  for (const Workload* workload : all_workloads()) {
    const Outcome outcome = shell(folder, "./copy explain " + workload->name);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_FALSE(mentions(outcome.out, "has no such kernel"));
    for (const VariantEntry* variant : workload->variants()) {
      if (variant->role != Role::rung && variant->role != Role::reference) continue;
      const std::string& missing = variant->left_out;
      EXPECT_TRUE(mentions(
          squeezed(outcome.out),
          cat(variant->info.name, " ", missing.empty() ? variant->info.idea : "unknown: " + missing)));
      if (!missing.empty()) continue;
      const std::string path = source_path(*variant);
      EXPECT_TRUE(mentions(outcome.out, cat(path, ", ", source_lines().at(path), " lines of code")));
    }
  }
}

TEST(Explain, CountsLinesThatAreNeitherBlankNorComments) {
  ASSERT_FALSE(source_lines().empty());
  for (const auto& [path, counted] : source_lines()) {
    const auto is_code = [](const std::string& line) {
      const std::size_t start = line.find_first_not_of(' ');
      return start != std::string::npos && line.compare(start, 2, "//") != 0;
    };
    EXPECT_EQ(counted, std::ranges::count_if(split(content_of(path), '\n'), is_code)) << path;
  }
}

TEST(Explain, GivesGainsWithinOneRunOnly) {
  const Scratch folder;
  add_runs(folder);
  const std::string out = squeezed(shell(folder, "dwarfbench explain gemm --results .").out);
  EXPECT_TRUE(mentions(out, "cuda-2-coalesced 2 s 4x over cuda-1-naive compute, at 25% of its ceiling"));
  EXPECT_TRUE(mentions(out, "cuda-3-shared wrong"));
  EXPECT_TRUE(mentions(out, "5x over cuda-2-coalesced"));
  EXPECT_TRUE(mentions(out, "3x over cuda-1-naive"));
  EXPECT_TRUE(mentions(out, "n=1000 on Test|card, tuned"));
  EXPECT_FALSE(mentions(out, "8x over"));
  EXPECT_TRUE(mentions(shell(folder, "dwarfbench explain spmv --results .").out, "the results hold no run"));
}

TEST(Explain, ReadsWhatRunWrote) {
  const Scratch folder;
  const Outcome outcome =
      shell(folder,
            "planted run --variant able,worthy --size tiny --reps 1 --warm-cache --out r.csv >&2 "
            "&& planted explain toy --results r.csv");
  EXPECT_TRUE(mentions(outcome.out, "x over able"));
  EXPECT_TRUE(mentions(outcome.out, "% of its ceiling"));
}

TEST(Explain, RefusesWithTheCause) {
  const Scratch folder;
  folder.write("empty.jsonl", "");
  for (const auto& [arguments, cause] :
       std::vector<std::pair<std::string, std::string>>{{"prefetch", "did you mean 'prefetching'"},
                                                        {"gemm --precision f8", "unknown gemm precision"},
                                                        {"gemm --results none.jsonl", "none.jsonl"},
                                                        {"gemm --results empty.jsonl", "holds no results"},
                                                        {"gemm --page p.md", "takes no name"},
                                                        {"recompute --precision f32", "need a workload"},
                                                        {"--results empty.jsonl", "--results needs"}}) {
    const Outcome outcome = shell(folder, "dwarfbench explain " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_TRUE(mentions(outcome.err, cause));
  }
}

TEST(Techniques, PageIsInStepWithTheCodeAndTheResults) {
  const Scratch folder;
  const Outcome outcome =
      shell(folder, "cp \"$SOURCE\"/docs/results.jsonl .; dwarfbench explain --page techniques.md");
  EXPECT_EQ(all_techniques().size(), 28U);
  EXPECT_EQ(outcome.status, why_rungs_are_missing().empty() ? 0 : 2) << outcome.err;
  SKIP_WITHOUT_EVERY_RUNG();
  EXPECT_EQ(content_of(folder.path("techniques.md")), content_of("docs/techniques.md"))
      << "run: dwarfbench explain --page docs/techniques.md";
}

TEST(Techniques, TakeTheGainOfTheLargestUntunedCase) {
  SKIP_WITHOUT_EVERY_RUNG();
  const Scratch folder;
  const char* write_page = "dwarfbench explain --page p.md && cat p.md";
  EXPECT_TRUE(mentions(shell(folder, write_page).out, "Gains are not recorded"));
  add_runs(folder);
  const std::string page = shell(folder, write_page).out;
  EXPECT_TRUE(mentions(page, "| 4x over cuda-1-naive: gemm f32 n=100 on Test\\|card |"));
  EXPECT_TRUE(mentions(page, "shared memory | not recorded |"));

  const std::string out = shell(folder, "dwarfbench explain coalesced_access --results results.jsonl").out;
  EXPECT_TRUE(mentions(out, "gain: 4x over cuda-1-naive"));
  EXPECT_FALSE(mentions(out, "cuda-6-pipelined"));

  EXPECT_TRUE(mentions(shell(folder, "dwarfbench explain --page results.jsonl").err, "left as it is"));
}

// What the sources declare must come back from the code of each architecture.
TEST(Cubins, HoldWhatTheKernelsDeclare) {
  SKIP_WITHOUT_EVERY_RUNG();
  const std::vector<Cubin> cubins = read_cubins(content_of(environment("DWARFBENCH")));
  int found = 0;
  for (const Cubin& cubin : cubins) {
    for (const CompiledKernel& kernel : cubin.kernels) EXPECT_FALSE(mentions(kernel.name, "dwarfbench"));
    if (cubin.source.find("dwarfs/") == std::string::npos) continue;
    if (cubin.why_unread == "it is compressed") GTEST_SKIP() << "this build compresses its GPU code";
    EXPECT_EQ(cubin.why_unread, "") << cubin.source;
    for (const CompiledKernel& kernel : cubin.kernels) {
      if (!cubin.source.ends_with("gemm/cuda_4_registers.cu") || kernel.arguments != "<float, 16>") continue;
      ++found;
      EXPECT_EQ(kernel.name, "register_patches");
      EXPECT_EQ(kernel.shared_bytes, 2 * 128 * 16 * 4);
      EXPECT_EQ(kernel.most_threads, 256);
      EXPECT_GT(kernel.registers, 64);   // its sums alone
      EXPECT_LE(kernel.registers, 128);  // two such blocks must fit
      const Outcome outcome =
          shell(Scratch(), cat("dwarfbench explain gemm --architecture ", cubin.architecture));
      EXPECT_TRUE(
          mentions(squeezed(outcome.out), cat("register_patches<float, 16> ", kernel.registers, " 16384 ")));
      EXPECT_FALSE(mentions(outcome.out, "<double"));
    }
  }
  if (cubins.empty()) GTEST_SKIP() << "this build holds no machine code for a GPU";
  EXPECT_GT(found, 0);
  EXPECT_TRUE(
      mentions(shell(Scratch(), "dwarfbench explain gemm --architecture 11").err, "has code only for"));
}

TEST(Cubins, WhatIsNotKnownIsSaidToBeUnknown) {
  EXPECT_THROW(read_cubins("not a program"), std::runtime_error);
  EXPECT_THROW(read_cubins(content_of(environment("PLANTED")).substr(0, 4000)), std::runtime_error);

  const VariantEntry rung{.workload = "w",
                          .info = {.name = "r", .kernels = {"k"}},
                          .source = "w/r.cu",
                          .factories = {{"f32", nullptr}}};
  const auto cubin = [](const char* source, int registers) {
    return Cubin{source, 90, {{.name = "k", .registers = registers, .stack_bytes = 24, .most_threads = 256}}};
  };
  const auto table = [&](std::vector<Cubin> cubins, int architecture = 90) {
    return squeezed(kernel_table({&rung}, "f32", {architecture, std::move(cubins), "no code"}));
  };
  EXPECT_TRUE(mentions(table({cubin("v/r.cu", 32), cubin("../w/r.cu", 128)}), "r k 128 0 24 256 <= 25%"));
  EXPECT_TRUE(mentions(table({cubin("w/s.cu", 32)}), "r k 32 "));
  EXPECT_TRUE(
      mentions(table({cubin("w/s.cu", 32), cubin("w/t.cu", 40)}), "unknown: it is not in the rung's file"));
  EXPECT_TRUE(mentions(table({cubin("w/s.cu", 32), {"w/r.cu", 90, {}, "it is compressed"}}),
                       "unknown: GPU code could not be read: it is compressed"));
  EXPECT_TRUE(mentions(table({cubin("w/r.cu", 32)}, 999), "Occupancy is unknown"));
  EXPECT_TRUE(mentions(table({}), "unknown: no code"));
}

TEST(Occupancy, AgreesWithTheToolkitsCalculator) {
#if __has_include(<cuda_occupancy.h>)
  int compared = 0;
  for (int architecture = 70; architecture < 130; ++architecture) {
    const Multiprocessor* ours = find_multiprocessor(architecture);
    if (ours == nullptr) continue;
    cudaOccDeviceProp device;
    device.computeMajor = architecture / 10, device.computeMinor = architecture % 10;
    device.maxThreadsPerBlock = 1024, device.maxThreadsPerMultiprocessor = 32 * ours->warps;
    device.regsPerBlock = device.regsPerMultiprocessor = 65536, device.warpSize = 32, device.numSms = 1;
    device.sharedMemPerBlock = device.sharedMemPerBlockOptin = 49152;
    device.sharedMemPerMultiprocessor = std::size_t{1024} * ours->shared_kib;
    device.reservedSharedMemPerBlock = architecture >= 80 ? 1024 : 0;
    for (const int threads : {32, 100, 256, 672, 1024}) {
      for (const int registers : {16, 33, 72, 129, 255}) {
        for (const int shared : {0, 3100, 16384, 40000}) {
          cudaOccFuncAttributes kernel;
          kernel.maxThreadsPerBlock = 1024, kernel.numRegs = registers, kernel.sharedSizeBytes = shared;
          const cudaOccDeviceState state;
          cudaOccResult theirs{};
          if (cudaOccMaxActiveBlocksPerMultiprocessor(&theirs, &device, &kernel, &state, threads, 0) !=
              CUDA_OCC_SUCCESS)
            continue;  // an architecture that is newer than the toolkit
          ++compared;
          EXPECT_EQ(resident_blocks_of({.registers = registers, .shared_bytes = shared}, threads, *ours),
                    theirs.activeBlocksPerMultiprocessor)
              << cat("sm_", architecture, ": ", threads, " threads, ", registers, " registers, ", shared,
                     " bytes");
        }
      }
    }
  }
  EXPECT_GE(compared, 600);
#else
  GTEST_SKIP() << "built without CUDA";
#endif
}

}  // namespace
}  // namespace dwarfbench::test::explain_test
