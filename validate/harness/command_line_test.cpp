// The commands end to end, on the real workloads.

#include <algorithm>
#include <set>

#include "common/base/text.hpp"
#include "common/results/json.hpp"
#include "validate/support/program.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::command_line_test {
namespace {

constexpr const char* quick = " --variant omp --reps 1 --warm-cache";
constexpr const char* matrix = "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 3\n2 1 8\n";

std::set<std::string> keys_of(const Json& object) {
  std::set<std::string> keys;
  for (const auto& item : object.items()) keys.insert(item.key());
  return keys;
}

void expect_keys(const Json& object, const std::set<std::string>& wanted) {
  EXPECT_TRUE(std::ranges::includes(keys_of(object), wanted)) << object.dump();
}

TEST(CommandLine, ListJsonHasTheContractsFields) {
  const Json listing = Json::parse(shell(Scratch(), "dwarfbench list sparse --json").out);
  EXPECT_EQ(listing.at(0).at("workload"), "cg");
  const Json& spmv = listing.at(1);
  ASSERT_EQ(spmv.at("workload"), "spmv");
  expect_keys(spmv, {"workload", "dwarf", "precisions", "params", "variants"});
  EXPECT_EQ(spmv["precisions"], Json({"f64", "f32"}));
  expect_keys(spmv["params"], {"matrix", "n", "scale", "x"});
  for (const Json& variant : spmv["variants"])
    expect_keys(variant, {"name", "backend", "role", "idea", "techniques"});
  EXPECT_EQ(spmv["variants"][0]["role"], "reference");
  EXPECT_EQ(spmv["variants"][3]["name"], "cuda-2-vector");
  EXPECT_TRUE(mentions(shell(Scratch(), "dwarfbench list spmv").out, "--set scale"));
}

TEST(CommandLine, ARecordHasTheContractsFields) {
  const Scratch folder;
  const Outcome outcome = shell(
      folder,
      "SLURM_JOB_ID=77 dwarfbench run spmv --size tiny --variant omp --threads 1 --reps 3 --out r.jsonl");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_FALSE(mentions(outcome.out + outcome.err, "\033")) << "no colour off a terminal";

  const Json record = Json::parse(content_of(folder.path("r.jsonl")));
  expect_keys(record, {"format",  "run_id",  "case_id", "size",       "input",     "dwarf",   "workload",
                       "variant", "backend", "role",    "techniques", "precision", "params",  "seed",
                       "ranks",   "threads", "status",  "reason",     "check",     "summary", "work",
                       "time",    "rate",    "limit",   "machine"});
  expect_keys(record["time"], {"run_s", "samples_s", "setup_s", "transfer_s"});
  expect_keys(record["machine"], {"host", "cpu", "gpu", "driver", "libraries", "flags", "commit", "time",
                                  "job_id", "command", "binding", "cache_policy", "ceilings"});
  EXPECT_EQ(record["size"], "tiny");
  EXPECT_EQ(record["threads"], 1);
  EXPECT_EQ(record["params"]["n"], 7);
  EXPECT_EQ(record["machine"]["job_id"], "77");
  EXPECT_EQ(record["machine"]["cache_policy"], "flushed");
  EXPECT_TRUE(record["reason"].is_null() && record["input"]["name"].is_null());

  auto samples = record["time"]["samples_s"].get<std::vector<double>>();
  std::ranges::sort(samples);
  ASSERT_EQ(samples.size(), 3);
  EXPECT_EQ(record["time"]["run_s"], samples[1]);
  EXPECT_EQ(record["work"]["flops"], 2 * 19 * 19 * 19);
  EXPECT_EQ(record["work"]["bytes"], 12 * 19 * 19 * 19 + 4 * 344 + 16 * 343);
  EXPECT_DOUBLE_EQ(record["rate"]["value"], 2 * 19 * 19 * 19 / samples[1] * 1e-9);
  EXPECT_GT(record["limit"]["fraction"], 0);
  EXPECT_EQ(mentions(outcome.out, "handicapped: it uses 1 of") ? 1 : 0,
            record["machine"]["cpu"]["cores"] > 1 ? 1 : 0);
}

TEST(CommandLine, SweepsFormAProduct) {
  const Scratch folder;
  ASSERT_EQ(
      shell(
          folder,
          cat("dwarfbench run hotspot --size tiny --set n=4,5 --set steps=1,2,3 --precision f64 --out r.csv",
              quick))
          .status,
      0);
  std::set<std::string> cases;
  for (const Record& record : records_in(folder, "r.csv"))
    cases.insert(cat(record.size, " ", record.precision, " ", record.params.to_string()));
  EXPECT_EQ(cases.size(), 6);
  EXPECT_TRUE(cases.contains("custom f64 n=5 steps=2"));

  const Outcome dry = shell(folder,
                            "dwarfbench run spmv --size tiny --set matrix=stencil27,kronecker --set "
                            "scale=3,4 --dry-run --out dry.jsonl");
  EXPECT_EQ(std::ranges::count(dry.out, '\n'), 6) << "the stencil has no scale, so it comes once:\n"
                                                  << dry.out;
  EXPECT_EQ(folder.names(), std::vector<std::string>{"r.csv"});
}

TEST(CommandLine, MistakesAreNamedWithTheNearestMatch) {
  const Scratch folder;
  folder.write("a.mtx", matrix);
  folder.write("other.csv", "\nname,age\n");
  const std::pair<const char*, const char*> mistakes[] = {
      {"", "a command is needed"},
      {"rnu", "did you mean 'run'"},
      {"run gem", "did you mean 'gemm'"},
      {"list sprase", "did you mean 'sparse'"},
      {"run gemm --sise tiny", "did you mean '--size'"},
      {"run gemm --size tinny", "did you mean 'tiny'"},
      {"run hotspot --set step=3", "did you mean 'steps'"},
      {"run spmv --set matrix=kroneker", "did you mean 'kronecker'"},
      {"run spmv --variant opm", "did you mean 'omp'"},
      {"run gemm --precision f46", "unknown precision"},
      {"run spmv --input a.mtx --format mxt", "did you mean 'mtx'"},
      {"run gemm --set n", "KEY=VALUE"},
      {"run gemm --set n=0", "from 1 to"},
      {"run gemm --set n=2.5", "must be an integer"},
      {"run gemm --set n=99999999999999999999", "must be an integer"},
      {"run gemm --set n=1 --set n=2", "twice"},
      {"run gemm --reps 0", "--reps must be"},
      {"run gemm --timeout nan", "--timeout must be"},
      {"run gemm --threads", "--threads"},
      {"run spmv --set scale=5", "applies only with matrix=kronecker"},
      {"run spmv --input a.mtx --set n=5", "--input replaces that"},
      {"run spmv --set n=1291 --variant omp", "1290 at most"},
      {"run spmv --input absent.mtx", "absent.mtx: cannot be read"},
      {"run bfs --size tiny --variant omp --set undirected=false", "graph=kronecker is always undirected"},
      {"run spmv --input .", "not a regular file"},
      {"run hotspot --input a.mtx --variant omp", "expected 2 inputs (temperature, then power)"},
      {"run gemm --variant omp --backend cuda", "no variant matches"},
      {"run gemm --variant omp --resume", "needs --out"},
      {"run gemm --variant omp --out r.txt", ".jsonl or .csv"},
      {"run gemm --variant omp --out absent/r.csv", "No such file"},
      {"run gemm --variant omp --out other.csv", "other columns"},
      {"run gemm --set n=1,2 --save-output o.h5", "takes one case"},
      {"generate gemm --size tiny --set n=1,2 -o o.h5", "sweep"},
      {"generate gemm --size tiny", "--output is required"},
      {"convert a.mtx -o a.mtx", "would overwrite a file that this command also uses"},
      {"convert a.mtx -o other.csv", "would overwrite a file that is not HDF5"},
      {"run gemm --out r.jsonl --save-output ./r.jsonl", "would overwrite"},
      {"run gemm --out r.jsonl --resume --save-output o.h5", "cannot go with --resume"},
      {"run gemm --dry-run --out r.txt", ".jsonl or .csv"},
      {"run spmv --input a.mtx other.csv", "needs its own --input"},
  };
  for (const auto& [arguments, message] : mistakes) {
    const Outcome outcome = shell(folder, cat("dwarfbench ", arguments));
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_TRUE(mentions(outcome.err, message)) << arguments;
  }
  EXPECT_EQ(content_of(folder.path("a.mtx")), matrix);
  EXPECT_EQ(folder.names(), (std::vector<std::string>{"a.mtx", "other.csv"}));
}

TEST(CommandLine, WithoutAGpuOneLineSaysWhy) {
  const Scratch folder;
  const Outcome outcome =
      shell(folder, "CUDA_VISIBLE_DEVICES= dwarfbench run hotspot --size tiny --reps 1 --out r.jsonl");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.out, "GPU variants are skipped: "));
  EXPECT_FALSE(mentions(outcome.out, "cuda-1-naive"));
  EXPECT_EQ(record_of(records_in(folder, "r.jsonl"), "cuda-1-naive").status, Status::skipped);
  EXPECT_EQ(shell(folder, "CUDA_VISIBLE_DEVICES= dwarfbench run hotspot --size tiny --backend cuda").status,
            2);
  EXPECT_TRUE(mentions(shell(folder, "CUDA_VISIBLE_DEVICES= dwarfbench run gemm --dry-run").out, "n=1024"));
}

TEST(CommandLine, AWorkloadThatCountsNoFlopsIsForecastToo) {
  const Scratch folder;
  const Outcome outcome =
      shell(folder, "dwarfbench run photon --set photons=400000000 --variant omp --threads 1 --timeout 6");
  EXPECT_TRUE(mentions(outcome.out, "a run, which would overrun --timeout 6"));
}

// No core does more than 64 flops a cycle in f32, or runs at 8 GHz. More would mean that the loop was
// optimized away.
TEST(CommandLine, ProbeMeasuresPossibleCeilings) {
  const Json ceilings =
      Json::parse(shell(Scratch(), "dwarfbench probe --threads 1 --json").out).at("ceilings").at("cpu");
  for (const char* name : {"read_gb_s", "copy_gb_s", "triad_gb_s", "f32_gflop_s", "f64_gflop_s"}) {
    EXPECT_GT(ceilings.at(name), 0) << name;
    EXPECT_LT(ceilings.at(name), 512) << name;
  }
}

TEST(CommandLine, OpenBlasOnAFallbackKernelIsCalledHandicapped) {
  const Scratch folder;
  shell(
      folder,
      "OPENBLAS_CORETYPE=Prescott dwarfbench run gemm --size tiny --variant openblas --reps 1 --out r.jsonl");
  const Record record = records_in(folder, "r.jsonl").at(0);
  if (record.status == Status::skipped || record.machine.cpu.isa == "baseline" ||
      !mentions(record.machine.libraries.text("openblas"), "DYNAMIC_ARCH")) {
    GTEST_SKIP() << "needs AVX2, and an OpenBLAS that chooses its kernel when it starts";
  }
  EXPECT_TRUE(mentions(join(record.handicaps, "\n"), "set OPENBLAS_CORETYPE="));
}

TEST(GpuCommandLine, TheTableSetsTheGpuAgainstTheCpu) {
  SKIP_WITHOUT_GPU();
  const Scratch folder;
  const Outcome outcome = shell(folder, "dwarfbench run spmv --size tiny --reps 3 --out r.jsonl");
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_TRUE(mentions(outcome.out, "with transfers"));
  const Machine machine = records_in(folder, "r.jsonl").at(0).machine;
  EXPECT_EQ(machine.gpu.value().uuid.size(), 40);
  for (const char* name : {"read_gb_s", "copy_gb_s", "triad_gb_s", "f32_gflop_s", "f64_gflop_s",
                           "upload_pageable_gb_s", "download_pinned_gb_s", "launch_queued_us"}) {
    EXPECT_GT(machine.ceilings.gpu.real(name), 0) << name;
  }
}

}  // namespace
}  // namespace dwarfbench::test::command_line_test
