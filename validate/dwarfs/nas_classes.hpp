// Running a class of a NAS benchmark for its published figures, which then stand in for the check.
#pragma once

#include "common/base/text.hpp"
#include "common/measure/trial.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test {

// With its output filled in. Null if it does not fit in memory.
inline std::unique_ptr<AnyProblem> solve_class(const Subject& subject, const std::string& name) try {
  const Values given = parse_settings(subject.workload.info.params, "class=" + name);
  Request request{subject.workload.resolve("tiny", given, false), given};
  auto problem = subject.workload.make_problem(subject.precision, request);
  problem->prepare_without_check();
  Trial trial(*problem, subject.variant, subject.precision, default_tuning(subject.variant));
  trial.upload(0);
  trial.run(false);
  trial.download();
  return problem;
} catch (const Skip&) {
  return nullptr;
}

inline bool is_on_gpu(const VariantEntry& variant) { return variant.backend == Backend::cuda; }

}  // namespace dwarfbench::test
