// Small matrices for the tests of the factorizations.
#pragma once

#include <vector>

#include "common/base/text.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test {

inline Dataset square_file(Index n, std::vector<double> by_rows) {
  Dataset file;
  file.origin = "square.h5";
  file.keep("a", std::move(by_rows), {n, n});
  return file;
}

inline Dataset square_file(Index n, const std::function<double(Index row, Index col)>& entry) {
  std::vector<double> by_rows(n * n);
  for (Index i = 0; i < n * n; ++i) by_rows[i] = entry(i / n, i % n);
  return square_file(n, std::move(by_rows));
}

// One run of a variant on a file.
struct Factored {
  Factored(const Subject& subject, std::vector<Dataset> files)
      : problem(make_problem(subject.workload, subject.precision, "", std::move(files))),
        result(measure_once(*problem, subject)) {}

  std::vector<double> output(int number) const {
    const ArrayRef array = problem->output().at(number);
    std::vector<double> values(array.size());
    for (Index i = 0; i < array.size(); ++i) values[i] = element(array, i);
    return values;
  }

  // All that the user is told.
  std::string words() const {
    return cat(name_of(result.status), ": ", result.reason, join(result.notes, "; "));
  }

  std::unique_ptr<AnyProblem> problem;
  Measurement result;
};

inline std::string refusal_of(const char* workload, const char* precision, const Dataset& file) {
  return refusal([&] { make_problem(find_workload(workload), precision, "", {file}); });
}

// The matrix with 2 on its diagonal and -1 beside it. Its determinant is n + 1.
inline Dataset second_differences(Index n) {
  return square_file(n, [](Index row, Index col) {
    return row == col ? 2 : std::abs(row - col) == 1 ? -1 : 0;
  });
}

// Each of the terms that elimination takes from its diagonal is too small to change it in f32.
inline Dataset huge_diagonal(Index n) {
  return square_file(n, [](Index row, Index col) { return row == col ? 4200 : 1; });
}

inline bool is_reference(const VariantEntry& variant) { return variant.role == Role::reference; }

}  // namespace dwarfbench::test
