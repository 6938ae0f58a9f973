// `stress`: each detector against a planted fault. Tests that run the program take the backend as a
// parameter.

#include "common/stress/stress.hpp"

#include <algorithm>
#include <set>
#include <thread>

#include "common/base/stopwatch.hpp"
#include "common/results/json.hpp"
#include "common/stress/patterns.hpp"
#include "common/stress/product.hpp"
#include "common/stress/tally.hpp"
#include "validate/support/hardware.hpp"
#include "validate/support/program.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::stress_test {
namespace {

using namespace stress;

constexpr const char* quick = " stress --duration 0.1 --memory 4MB --threads 2 --out s.jsonl";

struct Stressed {
  Outcome outcome;
  Json report;

  std::string errors() const { return report.at("errors").dump(); }
  const Json& side() const { return report.at("sides").back(); }
};

Stressed stressed(const std::string& script) {
  const Scratch folder;
  const Outcome outcome = shell(folder, script);
  return {outcome, Json::parse(content_of(folder.path("s.jsonl")))};
}

class Stress : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "cuda") {
      SKIP_WITHOUT_GPU();
    }
  }

  static Stressed failed_by(const std::string& fault, const char* options = "") {
    Stressed run = stressed(cat("PLANTED_FAULT='", GetParam(), " ", fault, "' planted", quick, " --backend ",
                                GetParam(), options));
    EXPECT_EQ(run.outcome.status, 1) << fault;
    EXPECT_EQ(run.report.at("verdict"), "failed") << fault;
    EXPECT_TRUE(mentions(run.outcome.err, "error: ")) << "said as it happens";
    return run;
  }
};

INSTANTIATE_TEST_SUITE_P(Cpu, Stress, testing::Values("cpu"));
INSTANTIATE_TEST_SUITE_P(Gpu, Stress, testing::Values("cuda"));

TEST_P(Stress, SoundHardwarePasses) {
  const Stressed run = stressed(cat("dwarfbench", quick, " --json --backend ", GetParam()));
  EXPECT_EQ(run.outcome.status, 0) << run.outcome.err;
  EXPECT_EQ(Json::parse(run.outcome.out), run.report);
  EXPECT_EQ(run.report.at("verdict"), "passed");
  EXPECT_EQ(run.side().at("backend"), GetParam());
  EXPECT_EQ(run.side().at("memory_bytes"), 4'000'000);
  EXPECT_GE(run.side().at("memory_sweeps"), 2);
  EXPECT_GE(run.side().at("seconds"), 0.1);
  ASSERT_EQ(run.side().at("exercises").size(), 4);
  for (const Json& exercise : run.side().at("exercises")) EXPECT_GE(exercise.at("rounds"), 3);
}

TEST_P(Stress, OneWrongBitFailsItsOwnExercise) {
  for (const auto& [fault, error] :
       {std::pair{"f32 flip", "; first, element (255, "},
        {"f64 flip", "; first, element (255, "},
        {"transfer flip", "transfer had 1 error; first, the word at byte 62488 is"},
        {"memory flip", "memory had 1 error; first, the word at byte 3999992 is"},
        {"memory stuck-at-0", "; first, the word at byte 3999992 is"},
        {"memory stuck-at-1", "; first, the word at byte 3999992 is"}}) {
    const Stressed run = failed_by(fault);
    EXPECT_EQ(run.report.at("errors").size(), 1) << run.errors();
    EXPECT_TRUE(mentions(run.errors(), split(fault, ' ')[0] + " had "));
    EXPECT_TRUE(mentions(run.errors(), error));
  }
}

TEST_P(Stress, AFaultACrashAndAHangAreVerdicts) {
  EXPECT_TRUE(mentions(failed_by("memory fail").errors(), "fell off the bus"));
  const Stressed crashed = failed_by("memory flip-then-crash");
  EXPECT_TRUE(mentions(crashed.errors(), "signal 11"));
  if (GetParam() == "cpu") {  // the GPU's next round is queued before the last is told
    EXPECT_TRUE(mentions(crashed.errors(), "memory had 1 error"));
  }
  EXPECT_TRUE(mentions(failed_by("transfer hang", " --timeout 2").errors(), "hung: no round of"));
}

TEST(Stress, RoundsGoOnGrowingAfterOneThatWasHeldUp) {
  stress::Repeats repeats;
  repeats.finish(1, 0.05, {});
  for (int round = 0; round < 20; ++round) repeats.finish(1, 1e-4 * static_cast<double>(repeats.count()), {});
  EXPECT_EQ(repeats.count(), 256);
}

TEST(StressProgram, AnAddressFaultFails) {
  const Stressed run = stressed(cat("PLANTED_FAULT='cpu memory alias' planted", quick, " --backend cpu"));
  EXPECT_EQ(run.outcome.status, 1);
  EXPECT_TRUE(mentions(run.errors(), "CPU: memory had"));
}

TEST(StressProgram, AStopSignalGivesTheReportSoFar) {
  const Stressed run = stressed(R"sh(
    "$DWARFBENCH" stress --duration 2h --memory 4MB --threads 1 --backend cpu --out s.jsonl 2>err &
    for _ in $(seq 600); do grep -qs testing err && break; sleep 0.1; done
    kill -INT $!; wait $!)sh");
  EXPECT_EQ(run.outcome.status, 130);
  EXPECT_EQ(run.report.at("verdict"), "interrupted");
  EXPECT_EQ(run.report.at("duration_s"), 7200);
  EXPECT_TRUE(mentions(run.outcome.out, "memory tested"));
  EXPECT_TRUE(mentions(run.outcome.out, ": interrupted"));
}

TEST(StressProgram, WithoutAGpuOrSensorsItSaysSo) {
  const std::string bare = "export CUDA_VISIBLE_DEVICES= PLANTED_SYSFS=none DWARFBENCH_POWERCAP=none\n";
  const Stressed run = stressed(cat(bare, "planted", quick));
  EXPECT_EQ(run.outcome.status, 0) << run.outcome.err;
  EXPECT_EQ(run.report.at("sides").size(), 1);
  EXPECT_TRUE(mentions(run.outcome.out, "No GPU was tested: "));
  for (const char* field : {"ecc_corrected", "ecc_uncorrected", "temperature_c", "power_w", "clock_mhz",
                            "memory_clock_mhz", "throttled_s"}) {
    EXPECT_TRUE(run.side().at(field).is_null()) << field;
  }
  EXPECT_TRUE(mentions(run.outcome.out, "ECC uncorrected  unavailable"));
  EXPECT_TRUE(mentions(run.outcome.out, "temperature      unavailable"));

  const Scratch folder;
  for (const auto& [options, cause] : {std::pair{"--backend cuda", ""},
                                       {"--device 0", ""},
                                       {"--memory 900TB", "--memory asks for 900 TB of host memory"},
                                       {"--duration soon", "--duration must be"},
                                       {"--out s.csv", "must end in .jsonl"},
                                       {"--out nowhere/s.jsonl", "cannot be written"}}) {
    const Outcome refused = shell(folder, cat(bare, "planted stress ", options));
    EXPECT_EQ(refused.status, 2) << options;
    EXPECT_TRUE(
        mentions(refused.err, *cause != 0 ? cause : run.report["machine"]["no_gpu"].get<std::string>()));
  }
}

TEST(GpuStress, BothSidesRunAndAnAilingCardFails) {
  SKIP_WITHOUT_GPU();
  const Stressed run = stressed(cat(with_planted_nvml("ailing"), "dwarfbench", quick));
  EXPECT_EQ(run.outcome.status, 1);
  EXPECT_TRUE(mentions(run.errors(), "GPU: ECC could not correct"));
  EXPECT_FALSE(mentions(run.errors(), "CPU"));
  EXPECT_EQ(run.report.at("sides").size(), 2);
  EXPECT_EQ(run.side().at("temperature_c").at("most"), 91);
}

// A side that has checked its memory, and is read twice with `between` in between.
Report judged(const Sensors& sensors, const std::function<void()>& between = [] {}) {
  Tally tally({.backend = "cuda", .finished = true, .memory_bytes = 1, .exercises = {{"memory"}}}, sensors());
  tally.add(0, {.checked_bytes = 2});
  between();
  tally.end_interval(3, sensors());
  Report report{.sides = {tally.side()}};
  judge(report);
  return report;
}

TEST(StressSensors, NvmlGivesTheChangeDuringTheRun) {
  const Report sound = judged(gpu_sensors("sound", planted_nvml()));
  EXPECT_EQ(sound.verdict, "passed");
  EXPECT_EQ(join(sound.warnings, "|"), "");
  EXPECT_EQ(progress_line(sound.sides[0]),
            "0:00:03 GPU: errors 0, ECC 0/0, 64 C, 250 W, 1755 MHz, throttled by its power limit for 3 s");
  EXPECT_EQ(sound.sides[0].memory_clock_mhz->mean, 2619);

  const Report ailing = judged(gpu_sensors("ailing", planted_nvml()));
  EXPECT_EQ(ailing.verdict, "failed");
  EXPECT_EQ(join(ailing.errors, "|"), "GPU: ECC could not correct 1 error");
  EXPECT_EQ(join(ailing.warnings, "|"), "GPU: ECC corrected 3 errors|GPU: throttled by heat for 3 s");

  for (const char* kind : {"bare", "absent"})
    EXPECT_EQ(progress_line(judged(gpu_sensors(kind, planted_nvml())).sides[0]), "0:00:03 GPU: errors 0");
}

TEST(StressSensors, SysfsGivesTheChangeDuringTheRun) {
  const Scratch sys;
  const auto put = [&](const char* name, const auto& content) { put_file(sys, name, content); };
  put("class/hwmon/hwmon0/name", "nvme"), put("class/hwmon/hwmon0/temp1_input", 99000);
  put("class/hwmon/hwmon1/name", "coretemp"), put("class/hwmon/hwmon1/temp1_crit", 100000);
  put("class/hwmon/hwmon1/temp1_input", 61000), put("class/hwmon/hwmon1/temp2_input", 72500);
  put("devices/system/cpu/cpu0/cpufreq/scaling_cur_freq", 800000);
  put("devices/system/cpu/cpu2/cpufreq/scaling_cur_freq", 2000000);
  put("devices/system/cpu/cpu3/cpufreq/scaling_cur_freq", 3000000);
  put("devices/system/cpu/cpu3/thermal_throttle/core_throttle_count", 12);
  put("devices/system/edac/mc/mc0/ce_count", 5), put("devices/system/edac/mc/mc0/ue_count", 1);
  put("devices/system/edac/mc/mc1/ce_count", 0), put("devices/system/edac/mc/mc1/ue_count", 0);
  put_rapl_domain(sys, "intel-rapl:0", "package-0", 0, 1'000'000'000);
  const auto sensors = [&] { return cpu_sensors(sys.path(), sys.path(), {2, 3}); };
  const auto wait = [] { std::this_thread::sleep_for(std::chrono::milliseconds(100)); };

  const Report quiet = judged(sensors(), wait);  // and its energy counter stands still
  EXPECT_EQ(progress_line(quiet.sides[0]), "0:00:03 GPU: errors 0, ECC 0/0, 72.5 C, 2500 MHz");
  EXPECT_TRUE(mentions(report_text(quiet), "throttling       none"));

  const Stopwatch all;
  const Report troubled = judged(sensors(), [&] {
    put("devices/system/edac/mc/mc0/ce_count", 7), put("devices/system/edac/mc/mc1/ue_count", 4);
    put("devices/system/cpu/cpu3/thermal_throttle/core_throttle_count", 13);
    put("intel-rapl:0/energy_uj", 20'000'000);
    wait();
  });
  EXPECT_EQ(join(troubled.errors, "|"), "GPU: ECC could not correct 4 errors");
  EXPECT_EQ(join(troubled.warnings, "|"), "GPU: ECC corrected 2 errors|GPU: throttled by heat for 3 s");
  EXPECT_LE(troubled.sides[0].power_w->mean, 20 / 0.1);
  EXPECT_GE(troubled.sides[0].power_w->mean, 20 / all.seconds());
}

TEST(StressParts, DriftIsALastingChangeOfSpeed) {
  const auto report_of = [](int intervals, const std::function<double(int)>& rate) {
    Tally tally({.backend = "cpu", .finished = true, .memory_bytes = 1, .exercises = {{"f64"}}}, {});
    for (int i = 0; i < intervals; ++i) {
      tally.add(0, {.work = 1e9 * rate(i), .seconds = 1, .checked_bytes = 1});
      tally.end_interval(i + 1, {});
    }
    Report report{.sides = {tally.side()}};
    judge(report);
    EXPECT_EQ(report.verdict, "passed");
    return join(report.warnings, "|");
  };
  EXPECT_EQ(report_of(50, [](int i) { return i == 0 || i == 33 ? 10 : 100; }), "");
  EXPECT_EQ(report_of(50, [](int i) { return i < 40 ? 100 : 80; }),
            "CPU: f64 ran 20% slower than at the start");
  EXPECT_TRUE(mentions(report_of(50, [](int i) { return i / 10 == 2 ? 50 : 100; }), "50% slower"));
  EXPECT_TRUE(mentions(report_of(1100, [](int i) { return i < 300 ? 100 : 70; }), "30% slower"));
  EXPECT_TRUE(mentions(report_of(1, [](int) { return 1; }), "too short to check every bit"));
}

TEST(StressParts, SweepsCoverEveryWordBothWaysAndTellAddressesApart) {
  std::vector<Word> memory(1000);
  std::vector<int> checks(memory.size());
  for (int count = 0; count < 5 * 7; ++count) {
    const Step step = march_step(count, 7);
    for (Index i = step.within({5, 1000}).begin; i < step.within({5, 1000}).end; ++i) {
      checks[i] += step.checks && memory[i] == step.expected.at(i) ? 1 : 0;
      memory[i] = step.next.at(i);
    }
  }
  EXPECT_EQ(std::ranges::count(checks, 4), 995);
  EXPECT_TRUE(march_step(1, 7).checks) << "a short run checks something";
  for (Index sweep = 0; sweep < 700; sweep += 2)
    EXPECT_EQ(sweep_pattern(sweep).at(12345), ~sweep_pattern(sweep + 1).at(12345));
  std::set<Word> seen;
  for (int line = 0; line < 48; ++line) seen.insert(sweep_pattern(0).at(Index{1} << line));
  EXPECT_EQ(seen.size(), 48);
}

TEST(StressParts, AmountsAreReadAndShared) {
  for (const auto& [text, seconds] : {std::pair{"90", 90}, {"90s", 90}, {"10m", 600}, {"1.5H", 5400}})
    EXPECT_EQ(parse_duration(text), seconds);
  for (const char* text : {"", "0", "-1m", "10ms", "nan", "inf", "1h30m", "m"})
    EXPECT_TRUE(mentions(refusal([&] { parse_duration(text); }), cat("not '", text, "'")));
  for (const char* text : {"", "0", "80", "100%", "-5%", "1kB", "0.5MB", "nan%"})
    EXPECT_TRUE(mentions(refusal([&] { parse_memory(text); }), cat("not '", text, "'")));

  EXPECT_EQ(bytes_to_test(parse_memory("50%"), 100e9, 1, 0, "host"), 50e9);
  EXPECT_EQ(bytes_to_test(parse_memory("0.5"), 100e9, 4, 1e9, "host"), 12e9);
  EXPECT_NEAR(bytes_to_test(parse_memory("95%"), 100e9, 1, 0, "host"), 95e9, 8);
  EXPECT_EQ(bytes_to_test(parse_memory("2GiB"), 100e9, 4, 0, "host"), Index{2} << 30);
  EXPECT_TRUE(mentions(refusal([] { bytes_to_test(parse_memory("30GB"), 100e9, 4, 0, "host"); }),
                       "at most 23.8 GB can be tested by each of 4 processes"));
}

}  // namespace
}  // namespace dwarfbench::test::stress_test
