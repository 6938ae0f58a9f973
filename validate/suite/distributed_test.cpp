// What must hold for every distributed variant, with threads for ranks and with real ones. A new one is
// picked up by itself.

#include <cmath>

#include "common/base/text.hpp"
#include "common/mpi/collectives.hpp"
#include "common/mpi/launch.hpp"
#include "common/mpi/whole_output.hpp"
#include "common/mpi/world.hpp"
#include "validate/support/launcher.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::distributed_test {
namespace {

// An outsider's view: the parts, end to end, must pass the check of the whole problem.
void expect_parts_make_the_whole(const Workload& workload, AnyProblem& part, AnyProblem& whole,
                                 const std::string& settings) {
  const Group& group = part.group();
  with_whole_output(workload, part, [&](const Dataset& joined) {
    for (const ArrayRef& array : whole.output()) {
      const Dataset::Entry& entry = joined.entry(array.name);
      ASSERT_EQ(entry.shape, array.shape) << settings << ": " << array.name;
      const Index half = array.shape[0] / 2;  // in two pieces, as a large array is read
      entry.fetch({0, half}, array.data);
      entry.fetch({half, array.shape[0]},
                  array.bytes().data() + half * entry.row_size() * size_of(array.type));
    }
  });
  const Values summary = part.summary(0);
  if (group.rank() != 0) return;
  EXPECT_TRUE(whole.check(0).passed()) << settings << ": " << whole.check(0).detail;
  EXPECT_EQ(part.work().items, whole.work().items) << settings;
  EXPECT_EQ(part.work().flops, whole.work().flops) << settings;
  EXPECT_EQ(part.work().bytes, whole.work().bytes) << settings;
  for (const auto& [name, value] : whole.summary(0)) {
    if (std::holds_alternative<std::string>(value)) continue;
    const double expected = whole.summary(0).real(name);
    EXPECT_NEAR(summary.real(name), expected, 1e-9 * (1 + std::abs(expected))) << settings << ": " << name;
  }
}

void expect_right_on(const Group& group, const Subject& subject, const std::string& settings,
                     AnyProblem& whole) {
  const std::string name = cat(group.size(), " ranks, ", settings);
  const auto part = make_problem(subject.workload, subject.precision, settings, {}, group);
  const Measurement result = measure_once(*part, subject);
  if (result.status == Status::skipped && measures_ranks(subject.workload) && group.size() == 1) return;
  if (result.status != Status::ok) throw std::runtime_error(cat(name, ": ", result.reason));
  if (!measures_ranks(subject.workload)) expect_parts_make_the_whole(subject.workload, *part, whole, name);
}

void expect_right_on_any_count_of_ranks(const Subject& subject) {
  for (const std::string& settings : test_cases(subject.workload)) {
    const auto whole = make_problem(subject.workload, subject.precision, settings);
    for (const int ranks : {2, 3, 4, 7})
      on_ranks(ranks, [&](const Group& group) { expect_right_on(group, subject, settings, *whole); });
  }
}

// Ranks that share two cores are slow, and threads have taken `mpi-omp` through the awkward cases.
void expect_right_in_world(const Subject& subject) {
  for (const std::string& settings : test_cases(subject.workload)) {
    expect_right_on(world(), subject, settings, *make_problem(subject.workload, subject.precision, settings));
    if (is_mpi_omp(subject.variant) && !measures_ranks(subject.workload)) return;
  }
}

// Every rank must hear of it.
void expect_check_sees_a_fault_on_any_rank(const Subject& subject) {
  on_ranks(3, [&](const Group& group) {
    const auto part = make_problem(subject.workload, subject.precision, "", {}, group);
    ASSERT_EQ(measure_once(*part, subject).status, Status::ok);
    for (const ArrayRef& array : part->output()) {
      const bool is_real = array.type == ElementType::f32 || array.type == ElementType::f64;
      const double squares = sum_over(array.size(), [&](Index i) { return std::pow(element(array, i), 2); });
      const double rms = std::sqrt(group.sum_of(squares) / group.sum_of(static_cast<double>(array.size())));
      const std::vector<Index> sizes = gather_values(group, array.size());
      for (int spoiler = 0; spoiler < group.size(); ++spoiler) {
        if (sizes[spoiler] == 0) continue;
        const bool spoils = group.rank() == spoiler;
        const Index i = array.size() / 2;
        const double right = spoils ? element(array, i) : 0;
        if (spoils) set_element(array, i, right + (is_real ? subject.workload.info.detects * rms : 1));
        EXPECT_FALSE(part->check(0).passed()) << array.name << " on rank " << spoiler;
        if (spoils) set_element(array, i, right);
      }
    }
    EXPECT_TRUE(part->check(0).passed());
  });
}

const bool any_count = for_each_variant("", "OnRanks", expect_right_on_any_count_of_ranks, is_mpi_omp);
const bool sees = for_each_variant("", "CheckOnRanks", expect_check_sees_a_fault_on_any_rank, is_mpi_omp);

// These exist only under a launcher, which the next two tests are.
const bool in_world = for_each_variant("", "InWorld", expect_right_in_world, [](const VariantEntry& variant) {
  return variant.role == Role::distributed && read_launch().offers_mpi;
});

TEST(MpiOmp, GivesTheAnswerOfOneProcessOnOneToFourRanks) {
  SKIP_WITHOUT_MPI();
  for (const int ranks : {1, 2, 3, 4}) expect_pass_on_ranks(ranks, "CpuInWorld.*");
}

TEST(GpuMpiCuda, GivesTheAnswerOfOneProcessOnOneToThreeRanks) {
  SKIP_WITHOUT_MPI();
  SKIP_WITHOUT_GPU();
  for (const int ranks : {1, 2, 3}) expect_pass_on_ranks(ranks, "GpuInWorld.*");
}

const bool shrinks = for_each_variant(
    "", "MemoryFallsWithRanks",
    [](const Subject& subject) {
      const Workload& workload = subject.workload;
      const auto bytes = [&](const Values& params, const Group& group) {
        return workload.precision(subject.precision).bytes_needed({.params = params, .group = &group});
      };
      const Values large = workload.resolve("large", {}, false, true);
      Values grown = large;
      ASSERT_NE(workload.info.grow, nullptr);
      workload.info.grow(grown, 1);
      EXPECT_EQ(grown, large);
      if (measures_ranks(workload)) return;
      const double alone = bytes(large, one_process);
      on_ranks(8, [&](const Group& group) { EXPECT_LT(bytes(large, group), std::max(alone / 3, 64e6)); });
    },
    is_mpi_omp);

}  // namespace
}  // namespace dwarfbench::test::distributed_test
