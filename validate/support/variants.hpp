// Tests that are made for every variant or workload in the registry, and what they need to run one.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/measure/measure.hpp"
#include "common/workload/registry.hpp"
#include "validate/support/gpu.hpp"
#include "validate/support/ranks.hpp"

namespace dwarfbench::test {

// One variant in one precision.
struct Subject {
  const Workload& workload;
  const VariantEntry& variant;
  std::string precision;

  double unit_roundoff() const { return precision == "f32" ? 0x1p-24 : 0x1p-53; }
};

// Makes the test Cpu<name>.<workload>_<variant>_<precision>, or Gpu<name>..., for each variant of `workload`
// ("" for all). It is skipped where the variant cannot run. Call these to initialize a constant.
bool for_each_variant(std::string workload, std::string name, std::function<void(const Subject&)> body,
                      bool (*only)(const VariantEntry&) = nullptr);
bool for_each_workload(std::string name, std::function<void(const Workload&)> body);
void register_generated_tests();

// A prepared problem: the `tiny` size with `settings` on top, or one from files.
std::unique_ptr<AnyProblem> make_problem(const Workload& workload, const std::string& precision,
                                         const std::string& settings, std::vector<Dataset> files = {},
                                         const Group& group = one_process);

// Checks and times it once.
Measurement measure_once(AnyProblem& problem, const Subject& subject);

// Reads files of any format.
std::vector<Dataset> read_files(const std::vector<std::string>& paths);

// An element of an output, whatever its type.
double element(const ArrayRef& array, Index i);
void set_element(const ArrayRef& array, Index i, double value);

// The `tiny` size, as "", and then the workload's awkward cases.
std::vector<std::string> test_cases(const Workload& workload);

// Such a workload has no problem that one process could solve, and so no reference.
inline bool measures_ranks(const Workload& workload) {
  return workload.variants().front()->role == Role::distributed;
}

inline bool is_mpi_omp(const VariantEntry& variant) {
  return variant.role == Role::distributed && variant.backend == Backend::cpu;
}

}  // namespace dwarfbench::test
