// Checking a factorization in O(n^2): the factors, applied in turn to a random vector x, must give A x.
//
// The products carry twice the digits of a double, so all of the residual is the variant's own.
#pragma once

#include <string>
#include <vector>

#include "common/base/text.hpp"
#include "common/workload/check.hpp"
#include "common/workload/variant.hpp"
#include "inputs/data/dense.hpp"

namespace dwarfbench::dense {

using Precise = std::vector<CompensatedSum>;

// Which entries of a stored matrix count. The others are zeros, but for the ones on a unit diagonal.
enum class Part { whole, upper, lower, unit_lower };

// Entries of random sign and of a size from 1 to 2, so that every column counts.
Precise random_probe(Index n);

// M x and M' x, where M is that part of a square matrix that lies by columns.
template <class T> Precise times(DenseView<const T> columns, Part part, const Precise& x);
template <class T> Precise transposed_times(DenseView<const T> columns, Part part, const Precise& x);

// The same with every entry of M squared. From ones, these give the squared norms of its rows or columns.
template <class T>
std::vector<double> squares_times(DenseView<const T> columns, Part part, const std::vector<double>& x);
template <class T>
std::vector<double> transposed_squares_times(DenseView<const T> columns, Part part,
                                             const std::vector<double>& x);

// Row i of the residual, over the root of squared_scales[i], may not exceed `tolerance`. NaN fails. The
// verdict calls the rows `name`, and has a note where an error of `one_percent` in a row could pass.
Verdict judge_residual(const Precise& actual, const Precise& expected,
                       const std::vector<double>& squared_scales, double tolerance, double one_percent,
                       const std::string& name);

// The same for Gaussian elimination, as in LU and Cholesky. The scales are those of the rows' terms and of
// A's rows. Roundings mostly cancel, and add up as sqrt(n). But a pivot far larger than what is subtracted
// from it can lose all of n terms, and what underflows is lost too.
template <class T>
Verdict judge_elimination(const Precise& actual, const Precise& expected, std::vector<double> squared_scales,
                          const std::vector<double>& pivots, double one_percent, const std::string& name) {
  const auto n = static_cast<double>(pivots.size());
  const double tolerance = (4 * std::sqrt(n) + 8) * unit_roundoff<T>;
  const double largest = max_over(std::ssize(pivots), [&](Index i) { return std::abs(pivots[i]); });
  const double underflow = std::max<double>(std::numeric_limits<T>::min() * std::max(1.0, largest), 1e-165);
  for (std::size_t row = 0; row < pivots.size(); ++row) {
    const double drift = 2 * n * (unit_roundoff<T> * std::abs(pivots[row]) + underflow);
    squared_scales[row] = std::pow(std::sqrt(squared_scales[row]) + drift / tolerance, 2);
  }
  return judge_residual(actual, expected, squared_scales, tolerance, one_percent, name);
}

// A pivot is what is left of an entry of A when many terms have cancelled. If it is less than this share of
// them, its column depends on those before it, as far as T can tell.
template <class T> double next_to_nothing(Index n) { return std::sqrt(n) * std::pow(unit_roundoff<T>, 0.75); }

template <class T> std::string nearly_singular(Index pivot, Index n) {
  return cat("the matrix is singular, or too nearly so for ", precision_name<T>, ": pivot ", pivot + 1,
             " of ", n, " is little more than rounding error");
}

inline Verdict with_note(Verdict verdict, const std::string& note) {
  verdict.note = cat(note, note.empty() || verdict.note.empty() ? "" : "; ", verdict.note);
  return verdict;
}

// A verdict on an output that breaks a rule which needs no tolerance.
inline Verdict broken_rule(std::string detail) {
  return {.error = std::numeric_limits<double>::infinity(), .detail = std::move(detail)};
}

}  // namespace dwarfbench::dense
