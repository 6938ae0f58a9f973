// Every workload's sample, with one array damaged at a time. A new workload is picked up by itself.

#include <cstring>
#include <limits>

#include "common/base/text.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::damaged_input_test {
namespace {

struct Damage {
  const char* what;
  bool may_be_sound;  // another problem, perhaps, which must then be solved
  void (*inflict)(Dataset& file, Dataset::Entry array);
};

void put_in_the_middle(Dataset& file, Dataset::Entry array, double value) {
  Dataset alone;
  alone.add(array);
  const Array<double> stored = alone.read<double>(array.name);
  std::vector values(stored.begin(), stored.end());
  values[values.size() / 2] = value;
  file.keep(array.name, std::move(values), std::move(array.shape));
}

const Damage damages[] = {
    {"a NaN", false,
     [](Dataset& file, Dataset::Entry array) {
       put_in_the_middle(file, std::move(array), std::numeric_limits<double>::quiet_NaN());
     }},
    {"a negative element", true,
     [](Dataset& file, Dataset::Entry array) { put_in_the_middle(file, std::move(array), -3); }},
    {"an element of two billion", true,
     [](Dataset& file, Dataset::Entry array) { put_in_the_middle(file, std::move(array), 2e9); }},
    {"another name", true,
     [](Dataset& file, Dataset::Entry array) {
       array.name = "misnamed";
       file.add(std::move(array));
     }},
    {"a row too few", true,
     [](Dataset& file, Dataset::Entry array) {
       --array.shape[0];
       file.add(std::move(array));
     }},
    {"no rows", true,
     [](Dataset& file, Dataset::Entry array) {
       array.shape[0] = 0;
       file.add(std::move(array));
     }},
    {"more dimensions", true,
     [](Dataset& file, Dataset::Entry array) {
       array.shape.insert(array.shape.end(), {1, 1});
       file.add(std::move(array));
     }},
    {"a claim of 10^12 rows", false,
     [](Dataset& file, Dataset::Entry array) {
       array.shape[0] = 1'000'000'000'000;
       const std::size_t row_bytes = array.row_size() * size_of(array.type);
       array.fetch = [=](Range rows, void* to) { std::memset(to, 0, rows.size() * row_bytes); };
       file.add(std::move(array));
     }},
};

void expect_refused_or_solved(const Workload& workload, const Dataset& file, bool may_be_sound) {
  const std::string& precision = workload.precisions.front().name;
  try {
    const auto problem = make_problem(workload, precision, "", {file});
    EXPECT_TRUE(may_be_sound) << "it was not refused";
    const Measurement result = measure_once(*problem, {workload, *workload.variants().front(), precision});
    EXPECT_STREQ(name_of(result.status), "ok") << result.reason;
  } catch (const InputError& error) {
    // A check's refusal is about the problem as a whole, and the runner says which that is.
    Request request{workload.resolve("tiny", {}, true), {}, 1, {file}};
    if (!refusal([&] { workload.make_problem(precision, request); }).empty()) {
      EXPECT_TRUE(mentions(error.what(), file.origin));
    }
  } catch (const Skip& skip) {
    EXPECT_TRUE(mentions(skip.what(), "memory"));
  }
}

const bool damaged = for_each_workload("DamagedInputIsRefusedOrSolved", [](const Workload& workload) {
  if (measures_ranks(workload)) GTEST_SKIP() << "one process cannot run it";
  const Dataset sample = read_files({cat("inputs/samples/", workload.name, ".h5")}).at(0);
  for (const Dataset::Entry& victim : sample.entries()) {
    for (const Damage& damage : damages) {
      SCOPED_TRACE(cat(victim.name, ": ", damage.what));
      Dataset file;
      file.origin = sample.origin;
      file.attributes = sample.attributes;
      for (const Dataset::Entry& array : sample.entries()) {
        if (array.name == victim.name) {
          damage.inflict(file, array);
        } else {
          file.add(array);
        }
      }
      expect_refused_or_solved(workload, file, damage.may_be_sound);
    }
  }
});

}  // namespace
}  // namespace dwarfbench::test::damaged_input_test
