// Checking a factorization in O(n^2): the factors, applied in turn to a random vector x, must give A x.
//
// The products carry twice the digits of a double, so all of the residual is the variant's own.
#pragma once

#include <string>
#include <vector>

#include "common/workload/check.hpp"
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

// A verdict on an output that breaks a rule which needs no tolerance.
inline Verdict broken_rule(std::string detail) {
  return {.error = std::numeric_limits<double>::infinity(), .detail = std::move(detail)};
}

}  // namespace dwarfbench::dense
