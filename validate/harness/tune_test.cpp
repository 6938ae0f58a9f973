// `tune` and `run --tuned`, end to end, and the file between them.

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "common/base/text.hpp"
#include "common/tune/search.hpp"
#include "common/tune/tuning_file.hpp"
#include "validate/support/program.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::tune_test {
namespace {

constexpr const char* tiny = " --size tiny --warm-cache --threads 1";
constexpr const char* in_file = " --budget 600 --tuning-file t.json";

TuningEntry only_entry(const Scratch& folder, const std::string& name = "t.json") {
  const std::vector<TuningEntry> entries = read_tuning(folder.path(name));
  if (entries.size() != 1) throw std::runtime_error(cat(entries.size(), " entries"));
  return entries.front();
}

// Stores `values` for knob-many on this machine, with one thread.
void plant_entry(const Scratch& folder, Values values) {
  const std::string name = "probe.jsonl";
  if (content_of(folder.path(name)).empty())
    shell(folder, cat("planted run --variant able --reps 1 --out ", name, tiny));
  const Values device = device_of(Backend::cpu, records_in(folder, name).at(0).machine, 1);
  store_tuning(folder.path("t.json"), {{device, "toy", "knob-many", "f64"}, std::move(values)});
}

Outcome run_many(const Scratch& folder, const std::string& options) {
  return shell(folder,
               "DWARFBENCH_TUNING=t.json planted run --variant knob-many --size tiny --warm-cache --reps 1 "
               "--out r.jsonl " +
                   options);
}

bool ran_with(const Record& record, int mode) {
  return record.tuning.integer("mode") == mode &&
         std::ranges::count(record.notes, cat("ran with mode ", mode)) == 1;
}

TEST(Tune, SearchesTheCpuBlockSizesAndRunUsesTheWinners) {
  const Scratch folder;
  const Outcome tuned =
      shell(folder, cat("dwarfbench tune gemm hotspot --backend cpu --reps 1", tiny, in_file));
  ASSERT_EQ(tuned.status, 0) << tuned.out << tuned.err;
  EXPECT_TRUE(mentions(tuned.out, "Tried 12 of 12 candidates; the worst takes "));
  EXPECT_TRUE(mentions(tuned.out, "Tried 15 of 15 candidates"));
  EXPECT_TRUE(mentions(tuned.out, "depth=512 block_bytes=1536"));

  const Outcome run =
      shell(folder, cat("dwarfbench run gemm hotspot --variant omp --tuned --tuning-file t.json",
                        " --reps 1 --out r.csv", tiny));
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_TRUE(mentions(run.out, "tuned on "));
  const auto entries = read_tuning(folder.path("t.json"));
  const auto records = records_in(folder, "r.csv");
  ASSERT_EQ(entries.size(), 2U);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    EXPECT_TRUE(records.at(i).tuned);
    EXPECT_EQ(records[i].tuning.to_string(), entries[i].values.to_string());
    EXPECT_EQ(records[i].params.to_string(), entries[i].tuned_on.params.to_string());
    EXPECT_EQ(records[i].input.digest, entries[i].tuned_on.input.digest);
    EXPECT_LE(entries[i].run_s, entries[i].default_s);
  }
}

TEST(Tune, SurvivesBadCandidatesAndNeverStoresOne) {
  const Scratch folder;
  const Outcome outcome =
      shell(folder, cat("planted tune toy --variant knob-faults --reps 3 --timeout 4", tiny, in_file));
  EXPECT_EQ(outcome.status, 1);
  const std::vector<std::string> lines = split(outcome.out, '\n');
  int mode = 0;
  for (const char* fate :
       {"default", "signal 11", "timeout: ", "skipped: not this mode", "wrong: y[", "wrong: y[", "winner"}) {
    const std::string start = cat("  mode=", mode++);
    const auto line =
        std::ranges::find_if(lines, [&](const std::string& text) { return text.starts_with(start); });
    ASSERT_NE(line, lines.end()) << outcome.out;
    EXPECT_TRUE(mentions(*line, fate));
  }
  EXPECT_EQ(only_entry(folder).values.to_string(), "mode=6");
}

TEST(Tune, OneLuckyTimeDoesNotWinAndTheFileHasADefaultPlace) {
  const Scratch folder;
  const Outcome outcome =
      shell(folder, cat("unset XDG_CONFIG_HOME DWARFBENCH_TUNING; HOME=$PWD planted tune toy",
                        " --variant knob-lucky --reps 1 --budget 600", tiny));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(mentions(outcome.out, "Nothing was clearly faster than the default"));
  EXPECT_EQ(only_entry(folder, ".config/dwarfbench/tuning.json").values.to_string(), "mode=0");
}

TEST(Tune, AWinnerMustWinEveryRoundAndByEnough) {
  EXPECT_TRUE(beats_default({0.9, 1.8, 0.9}, {1, 2, 1}));
  EXPECT_FALSE(beats_default({0.5, 0.5, 1.1}, {1, 1, 1}));
  EXPECT_FALSE(beats_default({0.995, 0.995, 0.995}, {1, 1, 1}));
  EXPECT_FALSE(beats_default({0.5, 0.5}, {1, 1, 1}));
}

TEST(Tune, TriesTheNearestToTheDefaultFirst) {
  std::string order;
  for (const Values& values : combinations_of({{"a", {5, 1, 9}}, {"b", {2, 3}}}))
    order += cat(values.integer("a"), values.integer("b"), " ");
  EXPECT_EQ(order, "52 53 12 92 13 93 ");
}

// A candidate sleeps for at least 0.16 s, so no machine can do more in this budget than the test allows.
TEST(Tune, KeepsToItsBudget) {
  const Scratch folder;
  const Outcome outcome =
      shell(folder, cat("planted tune toy --variant knob-many --reps 1 --budget 0.02 --timeout 60",
                        " --tuning-file t.json", tiny));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.out, "Tried 1 of 16 candidates"));
  EXPECT_TRUE(mentions(outcome.err, "nothing was tuned: --budget 0.02 ran out"));
  EXPECT_TRUE(read_tuning(folder.path("t.json")).empty());
}

TEST(Tune, RefusesWhatItCannotDo) {
  const Scratch folder;
  folder.write("damaged.json", "{\"format\": 1, \"entr");
  for (const auto& [command, cause] : std::vector<std::pair<std::string, std::string>>{
           {"tune", "WORKLOAD is required"},
           {"tune toy --variant able", "none of the chosen variants has a tunable"},
           {"tune toy --set n=5,6", "takes no sweep"},
           {"tune toy --budget 0", "--budget"},
           {"tune toy --tuning-file damaged.json", "damaged.json: is damaged"},
           {"tune toy --tuning-file damaged.json/t.json", "cannot be written"},
           {"run --variant able --tuned --tuning-file damaged.json", "damaged.json: is damaged"},
           {"run --variant able --tuning-file t.json", "--tuned"}}) {
    const Outcome outcome = shell(folder, cat("DWARFBENCH_TUNING=t.json planted ", command, tiny));
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_TRUE(mentions(outcome.err, cause)) << command;
    EXPECT_EQ(outcome.out, "") << command;
  }
  EXPECT_EQ(content_of(folder.path("damaged.json")), "{\"format\": 1, \"entr");
}

TEST(Tuned, OnlyWithTheFlagAndResumeTellsThemApart) {
  const Scratch folder;
  plant_entry(folder, {{"mode", Index{7}}});
  for (const char* options : {"", "--resume --tuned --in-process", "--resume --tuned", "--resume"})
    EXPECT_EQ(run_many(folder, cat("--threads 1 ", options)).status, 0) << options;
  plant_entry(folder, {{"mode", Index{9}}});
  run_many(folder, "--threads 1 --resume --tuned");

  const auto records = records_in(folder, "r.jsonl");
  ASSERT_EQ(records.size(), 3U);
  EXPECT_TRUE(!records[0].tuned && ran_with(records[0], 0));
  EXPECT_TRUE(records[1].tuned && ran_with(records[1], 7));
  EXPECT_TRUE(records[2].tuned && ran_with(records[2], 9));

  folder.write("t.json", "damaged");
  EXPECT_EQ(run_many(folder, "--threads 1").status, 0);
}

TEST(Tuned, SaysAloudWhereAnEntryIsMissingOrStale) {
  const Scratch folder;
  const auto expect_defaults = [&](const char* options, const char* cause) {
    const Outcome outcome = run_many(folder, options);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(mentions(outcome.err, cause));
    const Record record = records_in(folder, "r.jsonl").back();
    EXPECT_TRUE(!record.tuned && ran_with(record, 0)) << cause;
    EXPECT_TRUE(mentions(join(record.notes, "\n"), cause));
  };
  plant_entry(folder, {{"mode", Index{7}}});
  expect_defaults("--tuned --threads 2", "has no entry for it");
  plant_entry(folder, {{"mode", Index{99}}});
  expect_defaults("--tuned --threads 1", "is stale: the variant has no mode=99");
  plant_entry(folder, {{"mode", Index{7}}, {"gone", Index{1}}});
  expect_defaults("--tuned --threads 1", "is stale: the variant has no tunable 'gone'");
}

// Format 1 as it is documented. Every later release must read this.
constexpr const char* format_1 = R"({"format": 1, "remark": "kept", "entries": [
  {"device": {"multiprocessors": 3, "gpu": "A card"}, "workload": "gemm", "variant": "cuda-3-shared",
   "precision": "f32", "values": {"side": 16}, "run_s": 1, "default_s": 2, "tried": 3, "candidates": 3,
   "case": {"size": "custom", "params": {"n": 8}, "input_name": null, "input_digest": "d", "seed": 1,
            "cache_policy": "flushed"}, "time": "2025-01-01T00:00:00Z", "commit": "c", "later": "kept too"}]})";

TEST(TuningFile, KeepsOtherEntriesUnknownFieldsAndLinks) {
  const Scratch folder;
  folder.write("real.json", format_1);
  shell(folder, "ln -s real.json t.json; chmod 640 real.json");
  TuningEntry entry = only_entry(folder);
  const Machine machine{.gpu = GpuDescription{.name = "A card", .uuid = "any", .multiprocessors = 3}};
  EXPECT_TRUE(entry.key == (TuningKey{device_of(Backend::cuda, machine, 8), "gemm", "cuda-3-shared", "f32"}));
  EXPECT_EQ(entry.tuned_on.params.to_string(), "n=8");

  entry.key.precision = "f64";
  store_tuning(folder.path("t.json"), entry);
  entry.values.set("side", Index{8});
  store_tuning(folder.path("t.json"), entry);
  const auto entries = read_tuning(folder.path("real.json"));
  ASSERT_EQ(entries.size(), 2U);
  EXPECT_EQ(entries[0].values.to_string() + " " + entries[1].values.to_string(), "side=16 side=8");
  EXPECT_EQ(shell(folder, "grep -c kept real.json; ls -l real.json | cut -c-10; ls").out,
            "2\n-rw-r-----\nreal.json\nreal.json.lock\nt.json\n");
}

TEST(TuningFile, LosesNoEntryToWritersAtOnce) {
  const Scratch folder;
  constexpr int writers = 4;
  constexpr int each = 8;
  for (Index writer = 0; writer < writers; ++writer) {
    if (fork() != 0) continue;
    for (int i = 0; i < each; ++i)
      store_tuning(folder.path("t.json"),
                   {{{{"threads", writer}}, "toy", cat(i), "f64"}, {{"mode", writer}}});
    std::_Exit(0);
  }
  for (int writer = 0; writer < writers; ++writer) wait(nullptr);
  EXPECT_EQ(std::ssize(read_tuning(folder.path("t.json"))), writers * each);
}

TEST(TuningFile, NamesTheDamage) {
  const Scratch folder;
  const auto with = [](const std::string& old, const char* replacement) {
    std::string text = format_1;
    return text.replace(text.find(old), old.size(), replacement);
  };
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {with("}]}", ""), "parse error at line 5"},
           {"[1]", "it has no number 'format'"},
           {with("\"format\": 1", "\"format\": 2"), "its format is 2, and this program reads 1"},
           {with("entries", "rows"), "it has no list 'entries'"},
           {with("\"variant\"", "\"rung\""), "entry 1: 'variant' is missing"},
           {with("16}", "16.5}"), "entry 1: 'side' is not an integer"},
           {with("\"gemm\"", "7"), "entry 1: type must be string"}}) {
    const std::string path = folder.write("t.json", text);
    EXPECT_TRUE(mentions(refusal([&] { read_tuning(path); }), cause));
    EXPECT_TRUE(mentions(refusal([&] { store_tuning(path, {}); }), cause));
    EXPECT_EQ(content_of(path), text);
  }
}

TEST(GpuTune, StoresWinnersForTheCard) {
  SKIP_WITHOUT_GPU();
  const Scratch folder;
  const std::string choice = cat(" spmv --variant cuda-3-aligned --reps 1", tiny);
  const Outcome outcome = shell(folder, cat("dwarfbench tune", choice, in_file, " && dwarfbench run", choice,
                                            " --tuned --tuning-file t.json --out r.jsonl"));
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  const Record record = records_in(folder, "r.jsonl").at(0);
  EXPECT_TRUE(record.tuned);
  EXPECT_TRUE(only_entry(folder).key.device == device_of(Backend::cuda, record.machine, 1));
  EXPECT_TRUE(only_entry(folder).key.device.has("gpu"));
}

}  // namespace
}  // namespace dwarfbench::test::tune_test
