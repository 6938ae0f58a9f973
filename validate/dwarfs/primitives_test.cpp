// reduce, scan and sort, on answers that a reader can check and on the inputs that break such kernels.

#include <algorithm>
#include <array>
#include <limits>

#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::primitives_test {
namespace {

using Numbers = std::vector<double>;

constexpr double most = std::numeric_limits<std::int32_t>::max();
constexpr double least = std::numeric_limits<std::int32_t>::min();

std::unique_ptr<AnyProblem> problem_of(const Workload& workload, const std::string& precision,
                                       Numbers values) {
  Dataset file;
  file.origin = "list";
  file.keep("values", std::move(values));
  return make_problem(workload, precision, "", {file});
}

Numbers output_for(const Subject& subject, Numbers values) {
  const auto problem = problem_of(subject.workload, subject.precision, std::move(values));
  const Measurement result = measure_once(*problem, subject);
  EXPECT_STREQ(name_of(result.status), "ok") << result.reason;
  const ArrayRef output = problem->output()[0];
  Numbers numbers(output.size());
  for (Index i = 0; i < output.size(); ++i) numbers[i] = element(output, i);
  return numbers;
}

const bool sums = for_each_variant("reduce", "KnownAnswer", [](const Subject& subject) {
  EXPECT_EQ(output_for(subject, {1.5, -2, 0.25, 8}), Numbers{7.75});
  // Equal terms round the same way again and again, which one long chain of additions would not survive.
  EXPECT_NEAR(output_for(subject, Numbers(200000, 0.1))[0], 20000, 20000 * 100 * subject.unit_roundoff());
});

const bool scans = for_each_variant("scan", "KnownAnswer", [](const Subject& subject) {
  EXPECT_EQ(output_for(subject, {3, 1, -7, 0, 4}), (Numbers{3, 4, -3, -3, 1}));
  EXPECT_EQ(output_for(subject, {most, 1, -1}), (Numbers{most, least, most}));
  EXPECT_EQ(output_for(subject, Numbers(20000, 0)), Numbers(20000, 0)) << "a total of 0 is news too";
  EXPECT_EQ(output_for(subject, Numbers(20000, -1)).back(), -20000);
});

const bool sorts = for_each_variant("sort", "KnownAnswer", [](const Subject& subject) {
  EXPECT_EQ(output_for(subject, {most, 256, -1, least, 0, most, 255}),
            (Numbers{least, -1, 0, 255, 256, most, most}));
  EXPECT_EQ(output_for(subject, Numbers(13000, most)), Numbers(13000, most)) << "the key that fills a tile";
});

// Every byte is at an end of its range, signed or unsigned, and most keys tie in any one pass. So each pass
// must keep the order of the one before, over several tiles, and only the top byte may have a sign.
const bool ties = for_each_variant("sort", "ExtremeBytes", [](const Subject& subject) {
  constexpr std::array<std::uint32_t, 4> bytes{0, 127, 128, 255};
  Numbers keys(40001);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    std::uint32_t key = 0;
    for (int byte = 0; byte < 4; ++byte) key = key << 8 | bytes.at((i * 101 % 257 >> 2 * byte) % 4);
    keys[i] = static_cast<std::int32_t>(key);
  }
  const Numbers output = output_for(subject, keys);
  std::ranges::sort(keys);
  EXPECT_EQ(output, keys);
});

TEST(Reduce, ChecksAGeneratedSumToItsLastTerm) {
  const Workload& workload = find_workload("reduce");
  const auto problem = make_problem(workload, "f32", "n=20000000");
  ASSERT_EQ(measure_once(*problem, {workload, workload.variant("omp"), "f32"}).status, Status::ok);
  const ArrayRef sum = problem->output()[0];
  set_element(sum, 0, element(sum, 0) + 1);
  EXPECT_FALSE(problem->check(0).passed());
}

TEST(Reduce, SaysWhereTermsCancelAndRefusesAnOverflow) {
  const Workload& workload = find_workload("reduce");
  const auto cancelling = problem_of(workload, "f32", {1e8, 1, -1e8});
  EXPECT_TRUE(
      mentions(measure_once(*cancelling, {workload, workload.variant("omp"), "f32"}).notes.at(0), "cancel"));
  EXPECT_TRUE(mentions(refusal([&] { problem_of(workload, "f32", {3e38, 3e38}); }), "overflow"));
}

TEST(Sort, RejectsKeysThatAreOutOfOrderOrNotTheInputs) {
  const auto problem = problem_of(find_workload("sort"), "i32", {4, 1, 3, 2});
  const auto verdict_on = [&](const Numbers& keys) {
    for (Index i = 0; i < 4; ++i) set_element(problem->output()[0], i, keys[i]);
    return problem->check(0);
  };
  EXPECT_TRUE(verdict_on({1, 2, 3, 4}).passed());
  EXPECT_EQ(verdict_on({1, 3, 2, 4}).detail, "values[2] is 2, after 3");
  EXPECT_FALSE(verdict_on({1, 1, 4, 4}).passed()) << "the same sum";
}

TEST(Sequences, ComeFromTextAndMustFitTheirType) {
  const Scratch folder;
  const Workload& workload = find_workload("scan");
  const auto problem = make_problem(workload, "i32", "", read_files({folder.write("list.txt", "5\n6\n7\n")}));
  EXPECT_EQ(measure_once(*problem, {workload, workload.variant("omp"), "i32"}).summary.integer("last"), 18);
  EXPECT_TRUE(mentions(refusal([&] { problem_of(workload, "i32", {1, 2.5}); }), "element 1"));
  EXPECT_TRUE(mentions(refusal([&] { problem_of(workload, "i32", {most + 1}); }), "i32"));
  EXPECT_TRUE(mentions(refusal([&] { problem_of(workload, "i32", {}); }), "not 0"));
}

}  // namespace
}  // namespace dwarfbench::test::primitives_test
