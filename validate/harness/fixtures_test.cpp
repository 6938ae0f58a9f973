// Files that an earlier version stored; validate/fixtures/README.md lists them.

#include <filesystem>
#include <set>

#include "common/base/text.hpp"
#include "common/results/json.hpp"
#include "common/results/record_json.hpp"
#include "common/results/store.hpp"
#include "common/runner/case.hpp"
#include "common/runner/plan.hpp"
#include "common/tune/tuning_file.hpp"
#include "validate/support/program.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::fixtures_test {
namespace {

std::string fixture(const std::string& name) { return "validate/fixtures/format-1/" + name; }

// A later version may add fields, but must keep these.
void expect_holds_all_of(const Json& now, const Json& stored) {
  const Json leaves = stored.flatten();
  for (const auto& [path, value] : leaves.items()) {
    if (value.is_null()) continue;
    EXPECT_EQ(now.value(Json::json_pointer(path), Json()), value) << path;
  }
}

TEST(Fixtures, ResultsOpenWholeInBothFormats) {
  std::vector<std::string> lines = split(content_of(fixture("results.jsonl")), '\n');
  std::erase(lines, "");
  for (const char* name : {"results.jsonl", "results.csv"}) {
    const std::vector<Record> records = read_results({fixture(name)});
    ASSERT_EQ(records.size(), lines.size()) << name;
    for (std::size_t i = 0; i < lines.size(); ++i)
      expect_holds_all_of(record_to_json(records[i]), Json::parse(lines[i]));
  }
}

TEST(Fixtures, TuningOpensWhole) {
  const Scratch folder;
  for (const TuningEntry& entry : read_tuning(fixture("tuning.json")))
    store_tuning(folder.path("t.json"), entry);
  expect_holds_all_of(Json::parse(content_of(folder.path("t.json"))),
                      Json::parse(content_of(fixture("tuning.json"))));
}

// --resume, compare and accept find a stored record by this id, so a new parameter must not change it.
TEST(Fixtures, CasesKeepTheirIds) {
  const auto rows = read_table(fixture("case_ids.tsv"));
  ASSERT_FALSE(rows.empty());
  for (const TableRow& row : rows) {
    Selection selection{.names = {row.at("workload")}, .size = "tiny"};
    if (row.at("file") != "-") selection.inputs = {fixture(row.at("file"))};
    EXPECT_EQ(make_plan(selection).at(0).spec.id, row.at("case_id")) << row.at("workload");
  }
}

TEST(Fixtures, EveryHdf5FileGivesTheSummaryThatItGave) {
  std::set<std::string> listed;
  for (const TableRow& row : read_table(fixture("summaries.tsv"))) {
    SCOPED_TRACE(row.at("file"));
    listed.insert(row.at("file"));
    const Workload& workload = find_workload(row.at("workload"));
    const Case spec =
        make_plan({.names = {workload.name}, .size = "tiny", .inputs = {fixture(row.at("file"))}}).at(0).spec;
    Request request = make_request(spec);
    const auto problem = workload.make_problem(spec.precision, request);
    problem->prepare();
    const Measurement result =
        measure_once(*problem, {workload, *workload.variants().front(), spec.precision});
    ASSERT_STREQ(name_of(result.status), "ok") << result.reason;
    for (const std::string& figure : split(row.at("summary"), ' ')) {
      const std::vector<std::string> sides = split(figure, '=');
      const double stored = std::stod(sides.at(1));
      EXPECT_NEAR(result.summary.real(sides[0]), stored, 1e-4 * std::abs(stored)) << sides[0];
    }
  }
  for (const auto& entry : std::filesystem::directory_iterator(fixture(""))) {
    EXPECT_TRUE(entry.path().extension() != ".h5" || listed.contains(entry.path().filename()))
        << entry.path();
  }
}

}  // namespace
}  // namespace dwarfbench::test::fixtures_test
