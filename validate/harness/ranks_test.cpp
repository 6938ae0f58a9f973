// The program under a launcher.

#include "common/runner/ranks.hpp"

#include <filesystem>
#include <map>

#include "common/base/text.hpp"
#include "common/cpu/limits.hpp"
#include "common/cpu/topology.hpp"
#include "common/mpi/launch.hpp"
#include "common/mpi/world.hpp"
#include "inputs/hdf5/hdf5.hpp"
#include "validate/support/launcher.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::ranks_test {
namespace {

int count_of(const std::string& text, const std::string& piece) {
  int count = 0;
  for (std::size_t at = 0; (at = text.find(piece, at)) != std::string::npos; ++at) ++count;
  return count;
}

Launch launch_with(const std::string& settings) {
  std::map<std::string, std::string> variables;
  for (const std::string& setting : split(settings, ' '))
    variables[split(setting, '=').front()] = split(setting, '=').back();
  return read_launch([&](const char* name) { return variables[name]; }, variables.contains("terminal"));
}

TEST(Launch, IsReadFromTheInnermostLauncherAndNotFromABatchScript) {
  const auto text = [](const std::string& settings) {
    const Launch l = launch_with(settings);
    return cat(l.rank, "/", l.size, " ", l.local_rank, "/", l.local_size, l.offers_mpi ? " mpi" : "");
  };
  const std::string batch = "SLURM_PROCID=0 SLURM_LOCALID=0 SLURM_NTASKS=8";
  const std::string step =
      "SLURM_PROCID=5 SLURM_LOCALID=1 SLURM_STEP_NUM_TASKS=7 SLURM_STEP_TASKS_PER_NODE=4,3";
  EXPECT_EQ(text("HOME=/"), "0/1 0/1");
  EXPECT_EQ(text(batch), "0/1 0/1");
  EXPECT_EQ(text(step + " SLURM_PTY_PORT=1 terminal"), "0/1 0/1");
  EXPECT_EQ(text(step + " SLURM_PTY_PORT=1"), "5/7 1/4");
  EXPECT_EQ(text("PMIX_RANK=2"), "2/1 0/1 mpi");
  EXPECT_EQ(text(step + " PMIX_RANK=5 DWARFBENCH_USE_MPI=0"), "5/7 1/4");
  EXPECT_EQ(text(step + " DWARFBENCH_USE_MPI=1"), "5/7 1/4 mpi");
  EXPECT_EQ(text(step), "5/7 1/4");
  EXPECT_EQ(text(step + " PMIX_RANK=5"), "5/7 1/4 mpi");
  EXPECT_EQ(text(step + " PMI_RANK=5 PMI_SIZE=7"), "5/7 1/4 mpi");
  EXPECT_EQ(text(step + " PMI_RANK=2 PMI_SIZE=3 MPI_LOCALRANKID=0 MPI_LOCALNRANKS=1"), "2/3 0/1 mpi");
  EXPECT_EQ(text(step + " OMPI_COMM_WORLD_RANK=9 OMPI_COMM_WORLD_SIZE=12 OMPI_COMM_WORLD_LOCAL_RANK=3 "
                        "OMPI_COMM_WORLD_LOCAL_SIZE=6"),
            "9/12 3/6 mpi");
}

TEST(Ranks, AreWarnedOfASharedGpuOrCpuAndOfNothingElse) {
  const auto warnings = [](const std::vector<RankPlacement>& all, bool bound = false) {
    return join(sharing_warnings(all, bound), "\n");
  };
  // As under Slurm, where every rank calls its own card device 0.
  EXPECT_EQ(
      warnings({{0, "a", 0, "0-3", 4, 0, "GPU-1"}, {1, "a", 1, "4-7", 4, 0, "GPU-2"}, {2, "b", 0, "0-3", 4}},
               true),
      "");
  EXPECT_EQ(warnings({{0, "a", 0, "0", 1, 0, "GPU-1"}, {1, "a", 1, "1", 1, 0, "GPU-1"}}),
            "ranks 0-1 share GPU-1 on a");
  EXPECT_EQ(warnings({{0, "a", 0, "3", 8}}), "rank 0 on a: 8 threads share 1 CPU");
  EXPECT_EQ(warnings({{0, "a", 0, "0-1,4", 2}, {1, "a", 1, "2", 1}, {2, "a", 2, "0-1,4", 2}}),
            "ranks 0,2 on a: 4 threads share 3 CPUs");
  EXPECT_EQ(warnings({{0, "a", 0, "0,8", 2, {}, "", "0"}}), "") << "its own hardware threads";
  EXPECT_EQ(warnings({{0, "a", 0, "0", 1, {}, "", "0"}, {1, "a", 1, "8", 1, {}, "", "0"}}),
            "ranks 0-1 on a: 2 threads share 1 core");
  const std::vector<RankPlacement> unbound = {{0, "a", 0, "0-7", 4}, {1, "a", 1, "0-7", 4}};
  EXPECT_EQ(warnings(unbound), "");
  EXPECT_TRUE(mentions(warnings(unbound, true), "to the same CPUs"));
}

TEST(Ranks, OwnerIsTheInverseOfShare) {
  for (const Index extent : {1, 2, 7, 64}) {
    for (const Index parts : {1, 3, 7, 9}) {
      for (Index i = 0; i < extent; ++i)
        EXPECT_TRUE(share_of(extent, owner_of(i, extent, parts), parts).contains(i));
    }
  }
}

TEST(Scaling, NeedsNoLauncherForOneRankAndPlainRunsLeaveItsVariantsOut) {
  const Scratch folder;
  const Outcome outcome = shell(folder, R"(set -e
    export OMPI_MCA_pml=none  # which would fail MPI_Init
    dwarfbench run hotspot --scaling weak --grow 3 --size tiny --reps 1 --backend cpu --out weak.jsonl
    dwarfbench run hotspot --size tiny --dry-run)");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Record weak = record_of(records_in(folder, "weak.jsonl"), "mpi-omp");
  EXPECT_EQ(weak.ranks, 1);
  EXPECT_EQ(weak.work->items, 3 * 67 * 67 * 13);
  EXPECT_NE(weak.series_id, weak.case_id);
  EXPECT_FALSE(mentions(outcome.out.substr(outcome.out.find("host memory")), "mpi-"));
}

TEST(Scaling, RefusesWhatItCannotDo) {
  const Scratch folder;
  for (const auto& [command, cause] : std::map<std::string, std::string>{
           {"dwarfbench run hotspot --scaling strong --variant omp", "no distributed variant"},
           {"dwarfbench run hotspot --scaling weak --input $SOURCE/inputs/samples/hotspot.h5", "cannot grow"},
           {"dwarfbench run hotspot --scaling weak --grow 9999999", "cannot grow 9999999 times"},
           {"dwarfbench run hotspot --grow 2", "needs --scaling weak"},
           {"dwarfbench run hotspot --scaling strong --each-rank", "give one"},
           {"DWARFBENCH_GPU_BUFFERS=yes dwarfbench run hotspot --scaling strong", "staged"},
           {"dwarfbench run network --set bytes=12", "multiple of 8"},
           {"SLURM_PROCID=0 SLURM_LOCALID=0 SLURM_STEP_NUM_TASKS=2 dwarfbench run hotspot",
            "cannot share"}}) {
    const Outcome outcome = shell(folder, command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_TRUE(mentions(outcome.err, cause)) << command;
  }
}

TEST(Scaling, SharesAFileAndSavesTheOutputOfOneProcess) {
  SKIP_WITHOUT_MPI();
  const Scratch folder;
  const Outcome outcome = launched(folder, R"(set -e
    common="hotspot --input $SOURCE/inputs/samples/hotspot.h5 --backend cpu --reps 2"
    dwarfbench run $common --save-output one.h5 --out all.csv >/dev/null
    launch 3 $DWARFBENCH run $common --save-output three.h5 --out all.csv)");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(count_of(outcome.out, "strong scaling, 3 ranks on 1 host"), 1);
  EXPECT_EQ(count_of(outcome.out, "\033"), 0);
  EXPECT_EQ(count_of(outcome.err, "read as hdf5"), 2);

  const auto records = records_in(folder, "all.csv");
  const Record shared = record_of(records, "mpi-omp");
  EXPECT_EQ(shared.case_id, record_of(records, "omp").case_id);
  EXPECT_EQ(shared.ranks, 3);
  EXPECT_EQ(shared.placement.at(2).local_rank, 2);
  EXPECT_TRUE(shared.machine.libraries.has("mpi"));
  const auto one = open_hdf5(folder.path("one.h5")).at(0).read<double>("temperature");
  const auto three = open_hdf5(folder.path("three.h5")).at(0).read<double>("temperature");
  ASSERT_EQ(three.size(), one.size());
  EXPECT_LT(max_over(one.size(), [&](Index i) { return std::abs(one[i] - three[i]); }), 1e-3);
}

TEST(Scaling, GrowsAWeakCaseByTheRanksAndResumesEachCountApart) {
  SKIP_WITHOUT_MPI();
  const Scratch folder;
  const Outcome outcome = launched(folder, R"(set -e
    for ranks in 1 2 2; do
      launch $ranks $DWARFBENCH run options --scaling weak --size tiny --backend cpu --threads 1 --reps 1 \
        --out weak.jsonl --resume
    done)");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto records = records_in(folder, "weak.jsonl");
  ASSERT_EQ(records.size(), 2);
  EXPECT_EQ(records[1].work->items, 2 * records[0].work->items);
  EXPECT_EQ(records[1].series_id, records[0].series_id);
  EXPECT_EQ(records[1].scaling, "weak");
}

TEST(Scaling, TimeIsTheSlowestRanksAndASkipOnOneRankIsASkipOnAll) {
  SKIP_WITHOUT_MPI();
  const Scratch folder;
  const Outcome outcome = launched(
      folder, "launch 2 $PLANTED run toy --variant mpi-lag,mpi-skip,mpi-worthy --reps 3 --out r.jsonl");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto records = records_in(folder, "r.jsonl");
  EXPECT_EQ(record_of(records, "mpi-skip").reason, "rank 1: no room");
  EXPECT_EQ(record_of(records, "mpi-worthy").status, Status::ok);
  const Times time = *record_of(records, "mpi-lag").time;
  EXPECT_GE(time.run_s, 0.1);
  EXPECT_DOUBLE_EQ(*time.compute_s + *time.communication_s, time.run_s);
  EXPECT_GE(time.by_rank->compute_s.at(1), 0.1);
  EXPECT_GT(time.by_rank->communication_s.at(0), time.by_rank->compute_s.at(0)) << "rank 0 only waits";
}

TEST(Scaling, AFailureOnOneRankEndsAllWithItsMessage) {
  SKIP_WITHOUT_MPI();
  struct Expected {
    const char* variant;
    const char* message;
    const char* status;  // of the record, if there can be one
  };
  for (const Expected& expected : {Expected{"mpi-throw", "toy mpi-throw: rank 1: planted fault", "error"},
                                   {"mpi-strand", "toy mpi-strand: rank 1: planted fault", "error"},
                                   {"mpi-lie", "toy mpi-lie: y[3] is 9", "wrong"},
                                   {"mpi-hang --timeout 1", "still running after --timeout 1", "timeout"},
                                   {"mpi-crash", "rank 1 died in toy mpi-crash", nullptr}}) {
    const Scratch folder;
    const Outcome outcome = launched(
        folder, cat("launch 3 $PLANTED run toy --out r.jsonl --variant mpi-worthy,", expected.variant));
    EXPECT_EQ(outcome.status, 1) << expected.variant;
    EXPECT_EQ(count_of(outcome.err, expected.message), 1) << outcome.err;
    const auto records = records_in(folder, "r.jsonl");
    ASSERT_EQ(records.size(), expected.status != nullptr ? 1 : 0) << expected.variant;
    for (const Record& record : records) EXPECT_STREQ(name_of(record.status), expected.status);
  }
}

TEST(Scaling, AMistakeIsReportedOnce) {
  SKIP_WITHOUT_MPI();
  const Scratch folder;
  folder.write("bad.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n3 1 1\n");
  for (const char* mistake :
       {"hotspot --scalng weak", "hotspt", "hotspt --each-rank", "hotspot --out no/r.csv",
        "hotspot --input absent.h5", "hotspot --input bad.mtx"}) {
    const Outcome outcome =
        launched(folder, cat("launch 3 $DWARFBENCH run --backend cpu --size tiny ", mistake));
    EXPECT_EQ(outcome.status, 2) << mistake;
    EXPECT_EQ(count_of(outcome.err, "dwarfbench: "), 1) << outcome.err;
  }
}

TEST(Scaling, RanksThatWereToldDifferentThingsSaySo) {
  SKIP_WITHOUT_MPI();
  const std::string run = " $DWARFBENCH run hotspot --size tiny --backend cpu";
  for (const auto& [difference, cause] : {std::pair{" --seed 2", "other cases"}, {" --reps x", "--reps"}}) {
    const Outcome outcome = launched(Scratch(), cat("launch 1", run, " : -n 1", run, difference));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(mentions(outcome.err, "dwarfbench: rank 1: "));
    EXPECT_TRUE(mentions(outcome.err, cause));
  }
}

TEST(EachRank, GivesARecordARankAndAFailureCostsOnlyThatRanksRows) {
  SKIP_WITHOUT_MPI();
  const Scratch folder;
  const Outcome outcome = launched(folder, R"(
    mkdir 0 2  # so that rank 1 cannot write
    launch 3 $PLANTED run toy --each-rank --variant able,crash,worthy --reps 1 --out '{rank}/{host}.jsonl')");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(count_of(outcome.err, "dwarfbench: rank 1: 1/"), 1) << outcome.err;
  EXPECT_LT(outcome.out.find("Rank 0 on"), outcome.out.find("Rank 2 on"));
  for (const Index rank : {0, 2}) {
    const auto records = records_in(folder, cat(rank));
    EXPECT_EQ(record_of(records, "crash").status, Status::error);
    const Record worthy = record_of(records, "worthy");
    EXPECT_EQ(worthy.status, Status::ok);
    EXPECT_EQ(worthy.ranks, 1);
    ASSERT_EQ(worthy.placement.size(), 1);
    EXPECT_EQ(worthy.placement[0].rank, rank);
    EXPECT_TRUE(std::filesystem::exists(folder.path(cat(rank, "/", worthy.machine.host, ".jsonl"))));
  }
}

TEST(EachRank, NeedsNoMpiAndKeepsToTheCpusOfItsLaunch) {
  const Scratch folder;
  const std::string cpu = cat(launch_cpus().back());
  const Outcome outcome =
      shell(folder, cat("command -v taskset || exit 77; unset OMP_NUM_THREADS\n",
                        "SLURM_PROCID=5 SLURM_LOCALID=1 SLURM_STEP_NUM_TASKS=8 taskset -c ", cpu,
                        " $PLANTED run toy --each-rank --variant able --reps 1 --out r.jsonl"));
  if (outcome.status == 77) GTEST_SKIP() << "no taskset";
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Record record = record_of(records_in(folder, "r.jsonl"), "able");
  EXPECT_EQ(record.placement.at(0).rank, 5);
  EXPECT_EQ(record.placement.at(0).cpus, cpu);
  EXPECT_EQ(record.notes.at(0), "launched on 1 CPUs with 1 threads");
}

TEST(EachRank, StressesEachRanksShareOfTheNode) {
  SKIP_WITHOUT_MPI();
  const Scratch folder;
  const Outcome outcome = launched(
      folder, "launch 2 $DWARFBENCH stress --backend cpu --duration 1 --memory 32MB --out '{rank}.jsonl'");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_TRUE(mentions(outcome.out, "Rank 1 on"));
  for (const char* name : {"0.jsonl", "1.jsonl"})
    EXPECT_TRUE(mentions(content_of(folder.path(name)), "\"processes\":2"));
}

TEST(EachRank, CountsTheMemoryOfTheNodesOtherRanks) {
  const Outcome outcome = shell(Scratch(), R"(
    export SLURM_PROCID=0 SLURM_LOCALID=0 SLURM_STEP_NUM_TASKS=9999999 SLURM_STEP_TASKS_PER_NODE=9999999
    planted run toy --each-rank --variant able --set n=1000000)");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.err, "ranks of a node"));
}

// The next test starts this one on two ranks.
TEST(InWorld, MessagesMayHaveMoreElementsThanAnIntCounts) {
  if (world().size() != 2) GTEST_SKIP() << "for two ranks";
  const Index count = (Index{1} << 31) + 9;
  Array<std::int8_t> bytes(count);
  const std::vector<Index> places = {0, (1 << 30) - 1, 1 << 30, count - 10, count - 9, count - 1};
  const auto mark = [&](int first) {
    for (const Index place : places) bytes[place] = static_cast<std::int8_t>(first++);
  };
  const auto expect_marks = [&](int first) {
    for (const Index place : places) EXPECT_EQ(bytes[place], first++) << place;
  };
  Messages messages;
  if (world().rank() == 0) mark(1), messages.send(1, bytes.data(), count);
  if (world().rank() == 1) mark(50), messages.receive(0, bytes.data(), count);
  world().exchange(messages);
  expect_marks(1);
  if (world().rank() == 1) mark(20);
  world().broadcast(std::as_writable_bytes(std::span(bytes.data(), count)), 1);
  expect_marks(20);
}

TEST(Scaling, SendsMessagesPastTwoToThe31) {
  SKIP_WITHOUT_MPI();
  try {
    require_host_memory(5e9, "this test");
  } catch (const Skip& skip) {
    GTEST_SKIP() << skip.what();
  }
  expect_pass_on_ranks(2, "InWorld.*");
}

}  // namespace
}  // namespace dwarfbench::test::ranks_test
