// The files that the commands read and write, on the real workloads.

#include "common/base/text.hpp"
#include "inputs/hdf5/hdf5.hpp"
#include "validate/support/program.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::command_files_test {
namespace {

constexpr const char* quick = " --variant omp --reps 1 --warm-cache";
constexpr const char* matrix = "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 3\n2 1 8\n";

TEST(CommandLine, GenerateThenInputGivesTheSameResultInEitherPrecision) {
  const Scratch folder;
  ASSERT_EQ(
      shell(folder,
            cat("set -e; dwarfbench generate hotspot --size tiny --set steps=5 --seed 9 -o h.h5\n",
                "dwarfbench run hotspot --size tiny --set steps=5 --seed 9 --precision f32,f64 --out r.jsonl",
                quick, "\n", "dwarfbench run hotspot --input h.h5 --precision f32,f64 --out r.jsonl", quick))
          .status,
      0);
  const auto records = records_in(folder, "r.jsonl");
  ASSERT_EQ(records.size(), 4);
  for (const int i : {0, 1}) {
    EXPECT_EQ(records[i + 2].summary, records[i].summary);
    EXPECT_EQ(records[i + 2].input.digest, records[i].input.digest);
    EXPECT_EQ(records[i + 2].params.integer("steps"), 5);
    EXPECT_EQ(records[i + 2].input.name, "h.h5");
  }
}

TEST(CommandLine, OneBadFileDoesNotEndASweep) {
  const Scratch folder;
  folder.write("a b\xff.mtx", matrix);
  folder.write("bad.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n3 1 1\n");
  const Outcome outcome = shell(
      folder, cat("gzip -k a*.mtx; dwarfbench convert a*.mtx -o c.h5\n",
                  "dwarfbench run spmv --input bad.mtx --input a*.gz --input c.h5 --set x=mod7 --out r.jsonl",
                  quick));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.err, "bad.mtx:3: the row is 3, outside 1 to 2"));
  EXPECT_TRUE(mentions(outcome.err, "read as mtx: row[2] col[2] value[2] rows=2 cols=2"));
  const auto records = records_in(folder, "r.jsonl");
  ASSERT_EQ(records.size(), 2);
  for (const Record& record : records) EXPECT_EQ(record.summary.real("sum_y"), 3 + 8 * 1.125 + 8);
}

TEST(CommandLine, TwoFilesMakeOneCaseAlsoAfterConvert) {
  const Scratch folder;
  folder.write("a.csv", "1,2\n3,4\n");
  folder.write("b.mtx", matrix);
  ASSERT_EQ(
      shell(
          folder,
          cat("set -e\n", "dwarfbench run gemm --input a.csv --input b.mtx --save-output c.h5 --reps 1\n",
              "printf '90\\n91\\n92\\n93\\n' >t; printf '0\\n0\\n0\\n1\\n' >p; dwarfbench convert t "
              "p -o tp.h5\n",
              "dwarfbench run hotspot --input t --input p --input tp.h5 --set steps=3 --out r.jsonl", quick))
          .status,
      0);
  const Dataset saved = open_hdf5(folder.path("c.h5")).at(0);
  const Array<double> c = saved.read<double>("c");
  EXPECT_EQ(std::vector(c.begin(), c.end()), (std::vector<double>{19, 8, 41, 24}));
  EXPECT_EQ(saved.attributes.text("variant"), "omp");

  const auto records = records_in(folder, "r.jsonl");
  ASSERT_EQ(records.size(), 2);
  EXPECT_EQ(records[0].summary, records[1].summary);
  EXPECT_NEAR(records[0].summary.real("min"), 90, 0.01);
}

TEST(CommandLine, RodiniasFilesGiveTheExpectedCellThroughSaveOutput) {
  SKIP_WITHOUT_CORPUS();
  const Scratch folder;
  for (const TableRow& expected : corpus_table("expected_grids.tsv")) {
    if (expected.at("operation") != "hotspot" || expected.at("steps") != "100") continue;
    ASSERT_EQ(shell(folder, cat("dwarfbench run hotspot --input ", corpus_path("grids/temp_64"), " --input ",
                                corpus_path("grids/power_64"),
                                " --set steps=100 --precision f64 --reps 1 --save-output o.h5"))
                  .status,
              0);
    EXPECT_NEAR(open_hdf5(folder.path("o.h5")).at(0).read<double>("temperature")[10 * 64 + 20],
                std::stod(expected.at("at_row10_col20")), 1e-10);
  }
  EXPECT_EQ(folder.names(), std::vector<std::string>{"o.h5"});
}

TEST(CommandLine, AFullDiskIsReportedAndLosesNothing) {
  const Scratch folder;
  ASSERT_EQ(shell(folder, cat("dwarfbench generate gemm --size tiny --set n=2 -o g.h5; dwarfbench run gemm "
                              "--size tiny --out r.jsonl",
                              quick))
                .status,
            0);
  const std::string results = content_of(folder.path("r.jsonl"));
  const std::string input = content_of(folder.path("g.h5"));
  const std::string limit = cat("ulimit -f ", results.size() / 1024 + 1, "; dwarfbench ");
  for (const std::string& command :
       {cat("run gemm --size tiny --out r.jsonl", quick), cat("generate gemm --size tiny -o g.h5")}) {
    const Outcome outcome = shell(folder, limit + command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_TRUE(mentions(outcome.err, "cannot be written: File too large"));
  }
  const Outcome saving = shell(
      folder, limit + "run gemm --size tiny --backend cpu --reps 1 --save-output g.h5 2>&1 | grep written");
  EXPECT_TRUE(mentions(saving.out, "File too large"));
  EXPECT_TRUE(mentions(saving.out, "g.h5 was not written: the output of omp could not be saved"));
  EXPECT_EQ(content_of(folder.path("r.jsonl")), results);
  EXPECT_EQ(content_of(folder.path("g.h5")), input);
  EXPECT_EQ(folder.names(), (std::vector<std::string>{"g.h5", "r.jsonl"}));
}

}  // namespace
}  // namespace dwarfbench::test::command_files_test
