// Records in files, and what is derived from them.

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "common/base/text.hpp"
#include "common/results/limit.hpp"
#include "common/results/record_csv.hpp"
#include "common/results/record_json.hpp"
#include "common/results/speedup.hpp"
#include "common/results/store.hpp"
#include "common/results/table.hpp"
#include "validate/support/program.hpp"

namespace dwarfbench::test::results_test {
namespace {

Record timed(const char* variant, const char* backend, const std::vector<double>& samples, double setup_s = 0,
             double transfer_s = 0) {
  Record record;
  record.case_id = "0123";
  record.workload = "spmv";
  record.variant = variant;
  record.backend = backend;
  record.role = "rung";
  record.threads = 16;
  record.params = {{"matrix", "a,\"b\""}, {"n", Index{1} << 60}, {"dt", 0.1}, {"undirected", true}};
  record.time = {median(samples), samples, setup_s, transfer_s};
  return record;
}

TEST(Results, BothFormatsGiveBackTheWholeRecord) {
  Record wrong = timed("omp", "cpu", {1});
  wrong.status = Status::wrong;
  wrong.time.reset();
  wrong.check = {std::nan(""), 1e-7};
  wrong.reason = "=cmd(), \"quoted\"";
  wrong.input.name = "'x.mtx";
  wrong.machine.gpu = {"H100, PCIe", "GPU-1"};
  for (const Record& record : {timed("omp", "cpu", {0.1, 1e-300, 1.0 / 3}), wrong}) {
    EXPECT_EQ(to_json_line(from_json_line(to_json_line(record))), to_json_line(record));
    EXPECT_EQ(to_csv_line(from_csv_line(to_csv_line(record))), to_csv_line(record));
    EXPECT_EQ(from_csv_line(to_csv_line(record)).params, record.params);
  }
  EXPECT_FALSE(from_csv_line(to_csv_line(wrong)).check.value().passed());
  EXPECT_EQ(from_csv_line(to_csv_line(wrong)).reason, wrong.reason);
  EXPECT_TRUE(mentions(to_csv_line(wrong), ",\"'=cmd()")) << "a spreadsheet must not run it";
}

TEST(Results, ATornLineSpoilsNoOther) {
  for (const std::string name : {"r.jsonl", "r.csv"}) {
    const Scratch folder;
    ResultFile(folder.path(name)).append(timed("first", "cpu", {1}));
    ResultFile(folder.path(name)).append(timed("torn", "cpu", {1}));
    std::filesystem::resize_file(folder.path(name), content_of(folder.path(name)).size() - 30);
    ResultFile(folder.path(name)).append(timed("third", "cpu", {1}));

    testing::internal::CaptureStderr();
    const auto records = records_in(folder, name);
    EXPECT_TRUE(mentions(testing::internal::GetCapturedStderr(),
                         name + (name == "r.csv" ? ":3: skipping" : ":2: skipping")));
    ASSERT_EQ(records.size(), 2) << name;
    EXPECT_EQ(records[1].variant, "third");
  }
}

TEST(Results, FoldersAndConcatenatedFilesAreReadAndBadLinesPassedOver) {
  const Scratch folder;
  const Record record = timed("omp", "cpu", {1});
  const std::string csv = csv_header() + "\r\n" + to_csv_line(record) + "\r\n";
  std::string future = to_json_line(record);
  future.replace(future.find(":1,"), 3, ":2,");
  std::filesystem::create_directory(folder.path("node"));
  folder.write("node/a.csv", "\xef\xbb\xbf" + csv + csv);
  folder.write("b.jsonl", cat("[1]\n{}\n\n", future, "\n",
                              R"({"format":1,"case_id":"1","workload":"w","variant":"v","status":"ok"})",
                              "\n", to_json_line(record)));
  folder.write("notes.txt", "not results");
  EXPECT_EQ(read_results({folder.path()}).size(), 3);
}

TEST(Results, ManyProcessesCanAppendToOneFile) {
  const Scratch folder;
  shell(folder,
        "for i in 1 2 3 4; do planted run --variant able --size tiny --set n=1,2,3 --reps 1 --warm-cache "
        "--threads 1 --out r.csv & done; wait");
  EXPECT_EQ(records_in(folder, "r.csv").size(), 12);
  EXPECT_EQ(std::ranges::count(content_of(folder.path("r.csv")), '\n'), 13);
}

TEST(Speedup, IsOverTheFastestCorrectCpuVariant) {
  std::vector rows = {timed("omp", "cpu", {20}), timed("openblas", "cpu", {9, 10, 12}),
                      timed("liar", "cpu", {1}), timed("cuda-1", "cuda", {1.5, 2, 3}, 50, 18),
                      timed("cuda-2", "cuda", {11})};
  rows[2].status = Status::wrong;
  const Record& baseline = *fastest(rows, "cpu");
  EXPECT_EQ(baseline.variant, "openblas");

  const Speedup speedup = speedup_over(baseline, rows[3]).value();
  EXPECT_EQ(speedup.resident, 5);
  EXPECT_EQ(speedup.interval.low, 3);
  EXPECT_EQ(speedup.interval.high, 8);
  EXPECT_EQ(speedup.with_transfers, 0.5);
  EXPECT_EQ(speedup.payback_runs, 9);  // 68 s at 8 s a run
  EXPECT_FALSE(speedup_over(baseline, rows[4]).value().payback_runs);
  EXPECT_FALSE(speedup_over(baseline, rows[2]));
  EXPECT_TRUE(mentions(case_table(rows), "over openblas on 16 threads"));
}

TEST(Limit, IsTheRooflineOfTheUnitInUse) {
  const Values ceilings = {{"read_gb_s", 100.0},
                           {"copy_gb_s", 80.0},
                           {"f32_gflop_s", 1000.0},
                           {"f64_gflop_s", 500.0},
                           {"tensor_f64_gflop_s", 2000.0},
                           {"tensor_tf32_gflop_s", 8000.0},
                           {"tensor_bf16_gflop_s", 16000.0}};
  const auto expect = [&](Work work, const char* precision, ComputeUnit unit, double fraction,
                          const char* bound) {
    const Limit limit = limit_of(work, 2, ceilings, precision, unit).value();
    EXPECT_DOUBLE_EQ(limit.fraction, fraction);
    EXPECT_EQ(limit.bound, bound);
  };
  expect({1e9, 100e9}, "f32", ComputeUnit::fma, 0.5, "memory");
  expect({1e12, 1}, "f64", ComputeUnit::fma, 1, "compute");
  expect({1e12, 1}, "f64", ComputeUnit::tensor_in_f64, 0.25, "compute");
  expect({1e12, 1}, "f32", ComputeUnit::tensor_in_f64, 0.5, "compute");
  expect({1e12, 1}, "f32", ComputeUnit::tensor, 0.0625, "compute");
  expect({1e12, 1}, "bf16", ComputeUnit::fma, 0.5, "compute");
  expect({1e12, 1}, "bf16", ComputeUnit::tensor_in_f64, 0.03125, "compute");
  expect({0, 50e9}, "i32", ComputeUnit::fma, 0.25, "memory");
  EXPECT_FALSE(limit_of({0, 0, 5}, 1, ceilings, "f32", ComputeUnit::fma));
  EXPECT_FALSE(limit_of({1, 1}, 1, {}, "f32", ComputeUnit::fma));
}

}  // namespace
}  // namespace dwarfbench::test::results_test
