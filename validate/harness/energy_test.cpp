// Energy, from made-up counters.

#include <array>
#include <cmath>
#include <filesystem>
#include <thread>

#include "common/base/stopwatch.hpp"
#include "common/base/text.hpp"
#include "common/cpu/rapl.hpp"
#include "common/measure/energy_window.hpp"
#include "common/results/energy_table.hpp"
#include "common/results/record_csv.hpp"
#include "common/results/record_json.hpp"
#include "validate/support/hardware.hpp"
#include "validate/support/program.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::energy_test {
namespace {

constexpr double short_window_s = 0.3;
constexpr double slack =
    0.25;  // for a reader that is kept waiting; what is counted twice or not at all is more

void sleep_for(double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }

// Two packages of 100 W and DRAM of 2 x 50 W, among domains that must not be added. Each soon wraps.
class LivePowercap {
 public:
  LivePowercap() {
    write();
    thread_ = std::jthread([this](const std::stop_token& stop) {
      for (; !stop.stop_requested(); sleep_for(0.003)) write();
    });
  }
  std::string path() const { return folder_.path(); }

 private:
  void write() const {
    const auto put = [&](const char* domain, const char* name, double watts) {
      constexpr Index range_uj = 400'000'000;
      const auto used_uj = static_cast<Index>(watts * clock_.seconds() * 1e6);
      put_rapl_domain(folder_, domain, name, (range_uj - 50'000'000 + used_uj) % range_uj, range_uj);
    };
    put("intel-rapl:0", "package-0", 100), put("intel-rapl:0:0", "core", 90),
        put("intel-rapl:0:1", "dram", 50);
    put("intel-rapl:1", "package-1", 100), put("intel-rapl:1:0", "core", 90),
        put("intel-rapl:1:1", "dram", 50);
    put("intel-rapl:2", "psys", 400), put("intel-rapl-mmio:0", "package-0", 100);
  }

  Scratch folder_;
  Stopwatch clock_;
  std::jthread thread_;
};

PowerSource steady(const std::string& id, double watts) {
  return {id, {{id, [watts, clock = Stopwatch()] { return watts * clock.seconds(); }}}};
}

// A problem of two sets of operands whose one variant counts what is done to it.
struct Counted final : AnyProblem {
  struct Variant final : Phases, AnyVariant {
    explicit Variant(Counted& problem) : problem(problem) {}
    AnyVariant& variant() override { return *this; }
    void upload(int operand_set) override { problem.set = operand_set; }
    void download() override {}
    std::vector<DeviceBytes> device_outputs() override { return {}; }
    void reset() override {
      ++problem.resets;
      if (problem.reset_s > 0) sleep_for(problem.reset_s);
    }
    void run(cudaStream_t /*stream*/) override {
      sleep_for(problem.run_s);
      ++problem.runs.at(problem.set);
      if (problem.runs[0] < problem.honest_runs) problem.answer[0] = problem.set;
    }

    Counted& problem;
  };

  explicit Counted(const Group& ranks = one_process) : ranks(ranks) {}
  const Group& group() const override { return ranks; }
  Work work() const override { return {.items = 6e9}; }
  Dataset input() const override { return {}; }
  int operand_sets() const override { return 2; }
  void prepare() override {}
  void prepare_without_check() override {}
  bool renew_operands(Request& /*request*/) override { return false; }
  std::unique_ptr<Phases> set_up(VariantEntry::Factory /*factory*/, const Tuning& /*tuning*/) override {
    return std::make_unique<Variant>(*this);
  }
  std::vector<ArrayRef> output() override { return ++poisonings, std::vector<ArrayRef>{{"y", answer}}; }
  Verdict check(int operand_set) const override { return {std::abs(answer[0] - operand_set), 0.1}; }
  Values summary(int /*operand_set*/) const override { return {}; }

  const Group& ranks;
  double run_s = 0.002;
  double reset_s = 0;
  Index honest_runs = 1'000'000;
  Array<double> answer{1};
  int set = 0;
  std::array<Index, 2> runs{};
  Index resets = 0;
  Index poisonings = 0;
};

const VariantEntry& on_cpu() { return find_workload("gemm").variant("omp"); }

struct Window {
  Energy energy;
  std::string notes;
};

Window window_of(Counted& problem, const PowerSources& sources, Backend backend = Backend::cpu,
                 double least_s = short_window_s, int answers_in_time = 1000) {
  Trial trial(problem, on_cpu(), "f32", {});
  VariantEntry variant = on_cpu();
  variant.backend = backend;
  std::vector<std::string> notes;
  const auto has_time_for = [&](double /*seconds*/) { return answers_in_time-- > 0; };
  const Energy energy =
      measure_energy(problem, variant, trial, sources, {0.002, has_time_for, least_s}, notes);
  return {energy, join(notes, "\n")};
}

void expect_unavailable(const Energy& energy, const std::string& reason) {
  EXPECT_TRUE(mentions(energy.unavailable, reason));
  EXPECT_FALSE(energy.joules || energy.watts || energy.work_per_joule.value) << reason;
}

TEST(Energy, PowerIsTakenBetweenTicks) {
  Ticks ticks;  // 30 J each 0.1 s, and the first reading is 0.09 s stale
  for (int ms = 90; ms < 1150; ++ms) ticks.add(ms * 1e-3, 30 * std::floor(ms / 100.0));
  EXPECT_NEAR(ticks.span_s(), 1, 1e-9);
  EXPECT_NEAR(ticks.watts(), 300, 1e-6);
  EXPECT_THROW(ticks.add(2, 0), std::runtime_error);
}

TEST(Energy, RaplCountsNoDomainTwiceAndSurvivesAWrap) {
  std::string names;
  for (const RaplDomain& domain : rapl_domains(LivePowercap().path())) names += domain.name() + " ";
  EXPECT_EQ(names, "package-0 dram package-1 dram ");

  const Scratch folder;
  RaplDomain domain(put_rapl_domain(folder, "intel-rapl:0", "package-0", 9'000'000, 10'000'000));
  EXPECT_EQ(domain.joules(), 0);
  put_rapl_domain(folder, "intel-rapl:0", "package-0", 500'000, 10'000'000);
  EXPECT_EQ(domain.joules(), 1.5);
  put_file(folder, "intel-rapl:0/max_energy_range_uj", "");
  put_file(folder, "intel-rapl:0/energy_uj", 100);
  EXPECT_THROW(domain.joules(), std::runtime_error);
}

TEST(Energy, TheWindowHoldsRunsOfEverySetAndNoPoisoning) {
  Counted problem;
  const auto [energy, notes] = window_of(problem, {steady("host", 80), no_power("none")});
  EXPECT_NEAR(*energy.watts, 80, slack * 80);
  EXPECT_GE(*energy.window_s, short_window_s);
  EXPECT_DOUBLE_EQ(*energy.joules * static_cast<double>(*energy.runs), *energy.watts * *energy.window_s);
  EXPECT_GE(*energy.joules, *energy.watts * problem.run_s);
  EXPECT_DOUBLE_EQ(*energy.work_per_joule.value, 6 / *energy.joules);
  EXPECT_EQ(energy.work_per_joule.unit, "GFLOP/J");
  EXPECT_EQ(problem.runs[0], problem.runs[1]);
  EXPECT_LT(*energy.runs, 2 * problem.runs[0]) << "the lead-in is not counted";
  EXPECT_EQ(problem.resets, 2 * problem.runs[0] + 1);
  EXPECT_EQ(problem.poisonings, 1);
  EXPECT_EQ(problem.set, 0);
  EXPECT_FALSE(mentions(notes, "reset"));

  problem.reset_s = 0.002;
  EXPECT_TRUE(mentions(window_of(problem, {steady("host", 80), no_power("none")}).notes, "includes reset"));
}

TEST(Energy, AGpuVariantGetsTheCardsAndTheHosts) {
  const LivePowercap powercap;
  Counted problem;
  const PowerSources sources{gpu_power("node", "sound", planted_nvml()), host_power("node", powercap.path())};
  Record record;
  record.variant = "cuda-1";
  record.energy = window_of(problem, sources, Backend::cuda, 1).energy;
  const Energy& energy = *record.energy;
  EXPECT_EQ(energy.source, "nvml");
  EXPECT_GE(*energy.window_s, 1);
  EXPECT_NEAR(*energy.watts, 250, slack * 250);
  EXPECT_NEAR(*energy.host_watts, 300, slack * 300);
  EXPECT_DOUBLE_EQ(*energy.host_joules / *energy.host_watts, *energy.joules / *energy.watts);
  EXPECT_TRUE(mentions(energy_table({&record, 1}), "host power"));

  record.case_id = "0123", record.workload = "gemm", record.status = Status::skipped;
  EXPECT_EQ(from_csv_line(to_csv_line(record)).energy->host_watts, energy.host_watts);
}

TEST(Energy, WhatCannotBeReadIsUnavailableWithTheReason) {
  const auto energy_from = [](const PowerSource& source) {
    Counted problem;
    return window_of(problem, {source, no_power("none")}, Backend::cpu, 0.1).energy;
  };
  expect_unavailable(energy_from(gpu_power("node", "sound", "no-such-library.so")), "NVML cannot be loaded");
  expect_unavailable(energy_from(gpu_power("node", "absent", planted_nvml())), "does not show the card");
  expect_unavailable(energy_from(gpu_power("node", "bare", planted_nvml())), "Not Supported");
  expect_unavailable(energy_from(gpu_power("node", "stuck", planted_nvml())), "never moved");

  const Scratch folder;
  expect_unavailable(energy_from(host_power("node", folder.path())), "shows no RAPL counter");
  const auto domain = put_rapl_domain(folder, "intel-rapl:0", "package-0", 5, 10);
  expect_unavailable(energy_from(host_power("node", folder.path())), "package-0 counter never moved");
  std::filesystem::remove(domain / "energy_uj");
  expect_unavailable(energy_from(host_power("node", folder.path())),
                     "energy_uj cannot be read: No such file");

  PowerSource two = steady("package-0", 50);
  two.counters.push_back({"package-1", [] { return 3.0; }});
  expect_unavailable(energy_from(two), "package-1 never moved");
  two.counters[1].joules = [calls = 0]() mutable { return ++calls < 2 ? 3.0 : 4.0; };
  expect_unavailable(energy_from(two), "package-1 moved too seldom");

  two.counters[1] = {"dram", [] { return 0.0; }, false};
  Counted problem;
  const Window without_dram = window_of(problem, {two, no_power("none")});
  EXPECT_NEAR(*without_dram.energy.watts, 50, slack * 50);
  EXPECT_TRUE(mentions(without_dram.notes, "leaves out DRAM: dram never moved"));
}

TEST(Energy, RanksRunAlikeAndCountEachSourceOnce) {
  on_ranks(5, [](const Group& group) {
    Counted problem(group);  // two nodes; on the first, three ranks share two cards
    problem.run_s = 0.001 * (1 + group.rank());
    const char* cards[] = {"a 0", "a 0", "a 1", "b 0", "b 0"};
    const PowerSources sources{steady(cards[group.rank()], 100), steady(group.rank() < 3 ? "a" : "b", 10)};
    const Energy energy = window_of(problem, sources, Backend::cuda).energy;
    EXPECT_NEAR(*energy.watts, 300, slack * 300);
    EXPECT_NEAR(*energy.host_watts, 20, slack * 20);
    const auto runs = static_cast<double>(problem.runs[0]);
    EXPECT_EQ(runs, group.max_of(runs));
    EXPECT_EQ(*energy.joules, group.max_of(*energy.joules));

    const PowerSources partial{group.rank() == 3 ? no_power("it is blind") : sources.device,
                               no_power("none")};
    expect_unavailable(window_of(problem, partial).energy, "on rank 3, it is blind");
  });
}

TEST(Energy, TheWindowEndsWithinTheTimeout) {
  for (const int answers_in_time : {0, 2}) {
    Counted problem;
    const PowerSources sources{steady("host", 1), no_power("none")};
    expect_unavailable(window_of(problem, sources, Backend::cpu, 100, answers_in_time).energy, "--timeout");
    EXPECT_EQ(problem.runs[0] > 0, answers_in_time > 0);
  }
}

TEST(Energy, TheOutputIsCheckedAfterTheWindow) {
  const LivePowercap powercap;
  setenv("DWARFBENCH_POWERCAP", powercap.path().c_str(), 1);
  Counted problem;
  problem.honest_runs = 3;  // the first check and the one sample
  const Measurement result =
      measure(problem, on_cpu(), "f32", {}, {.reps = 1, .warm_cache = true, .warm_up_s = 0, .energy = true});
  unsetenv("DWARFBENCH_POWERCAP");
  EXPECT_EQ(result.status, Status::wrong);
  EXPECT_TRUE(mentions(result.reason, "after the energy window"));
  EXPECT_FALSE(result.energy || result.time);
}

TEST(Energy, TheFlagReachesRecordsTablesAndResume) {
  const LivePowercap powercap;
  const Scratch folder;
  const std::string run =
      "planted run --size tiny --reps 1 --warm-cache --variant able,skip --resume --out r.csv";
  const std::string with_energy = cat("DWARFBENCH_POWERCAP=", powercap.path(), " ", run, " --energy");
  EXPECT_FALSE(mentions(shell(folder, run).out, "energy"));
  EXPECT_TRUE(mentions(to_json_line(records_in(folder, "r.csv").at(0)), "\"energy\":null"));

  const Outcome measured = shell(folder, with_energy);
  EXPECT_EQ(measured.status, 0) << measured.err;
  EXPECT_TRUE(mentions(measured.out, " Gitem/J"));
  EXPECT_TRUE(mentions(shell(folder, with_energy).err, "0 are left to do"));
  const std::vector<Record> records = records_in(folder, "r.csv");
  ASSERT_EQ(records.size(), 4);
  EXPECT_NEAR(*records[2].energy->watts, 300, slack * 300);
  EXPECT_GE(*records[2].energy->window_s, 1);
  expect_unavailable(*records[3].energy, "no correct result");

  const Outcome blind = shell(folder,
                              "DWARFBENCH_POWERCAP=nowhere planted run --size tiny --reps 1 --warm-cache "
                              "--variant able --energy --in-process --out r.jsonl");
  EXPECT_EQ(blind.status, 0) << blind.err;
  EXPECT_TRUE(mentions(blind.out, "unavailable  nowhere shows no RAPL counter"));
  EXPECT_TRUE(
      mentions(content_of(folder.path("r.jsonl")),
               R"("energy":{"joules":null,"watts":null,"work_per_joule":{"value":null,"unit":"Gitem/J"},)"
               R"("source":"rapl","window_s":null,"runs":null,)"
               R"("unavailable":"nowhere shows no RAPL counter"})"));
}

TEST(GpuEnergy, AVariantIsMeasuredThroughNvml) {
  SKIP_WITHOUT_GPU();
  const Scratch folder;
  const Outcome outcome = shell(folder, cat(with_planted_nvml("sound"),
                                            "dwarfbench run spmv --size tiny --reps 1 --variant 'cuda-1-*' "
                                            "--energy --out r.jsonl"));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Record record = records_in(folder, "r.jsonl").at(0);
  if (record.machine.gpu->uuid.starts_with("MIG")) return expect_unavailable(*record.energy, "MIG");
  EXPECT_NEAR(record.energy->watts.value(), 250, slack * 250);
}

}  // namespace
}  // namespace dwarfbench::test::energy_test
