// L must be lower triangular with a positive diagonal, and L (L' x) must be A x.
//
// A variant that gives up at a pivot is believed only with a proof: a vector v for which v' A v is not
// positive.

#include "dwarfs/dense/cholesky/cholesky_check.hpp"

#include <optional>

#include "common/base/text.hpp"

namespace dwarfbench::cholesky {
namespace {

using dense::Part;

template <class T> std::optional<std::string> fault_in_form(DenseView<const T> l) {
  const auto stray_row = Array<Index>::from(l.rows, [&](Index col) {
    return std::find_if(&l(col, 0), &l(col, col), [](T value) { return value != 0; }) - &l(col, 0);
  });
  for (Index col = 0; col < l.rows; ++col) {
    if (stray_row[col] < col)
      return cat("L[", stray_row[col], ", ", col, "] is above the diagonal, but not zero");
    if (!(l(col, col) > 0)) return cat("L[", col, ", ", col, "] is ", l(col, col), ", and must be positive");
  }
  return std::nullopt;
}

// With A11 = L11 L11' before pivot k, and a above it, this is (-A11^-1 a, 1). Then v' A v is that pivot.
template <class T> std::vector<double> witness(DenseView<const T> a, DenseView<const T> l, Index k) {
  std::vector<double> v(k + 1, 1);
  for (Index row = 0; row < k; ++row) v[row] = -a(k, row);
  for (Index col = 0; col < k; ++col) {
    v[col] /= l(col, col);
    for (Index row = col + 1; row < k; ++row) v[row] -= l(col, row) * v[col];
  }
  for (Index col = k - 1; col >= 0; --col) {
    for (Index row = col + 1; row < k; ++row) v[col] -= l(col, row) * v[row];
    v[col] /= l(col, col);
  }
  return v;
}

template <class T> Verdict judge_failure(DenseView<const T> a, DenseView<const T> l, Index order) {
  if (order < 1 || order > a.rows) return dense::broken_rule(cat("failed_pivot is ", order, ", of ", a.rows));
  const std::vector<double> v = witness(a, l, order - 1);
  dense::Precise precise(order);
  for (Index i = 0; i < order; ++i) precise[i].high = v[i];
  const dense::Precise product = dense::times(a.part({0, order}, {0, order}), Part::whole, precise);

  const double pivot = sum_over(order, [&](Index i) { return v[i] * product[i].value(); });
  const double size = sum_over(order, [&](Index i) { return v[i] * v[i] * a(i, i); });
  const double rounding = static_cast<double>(2 * order + 8) * unit_roundoff<T> * size;
  if (!std::isfinite(size) || !(pivot <= rounding))
    return dense::broken_rule(cat("it stopped at pivot ", order, ", but that is ", pivot));
  const std::string place = cat("pivot ", order, " of ", a.rows);
  if (pivot < -rounding)
    throw Skip(cat("the matrix is not positive definite: ", place, " is ", significant(pivot, 3)));
  throw Skip(cat("the matrix is not positive definite in ", precision_name<T>,
                 ", but singular or nearly so: ", place, " is within rounding error of zero"));
}

}  // namespace

template <class T>
Check<T>::Check(const Order& order, const Square<T>& in, const Group& /*group*/)
    : a_(in.columns.view()),
      probe_(dense::random_probe(order.n)),
      a_times_probe_(dense::times(a_, Part::whole, probe_)),
      row_squares_(dense::squares_times(a_, Part::whole, std::vector(order.n, 1.0))) {}

template <class T> Verdict Check<T>::operator()(const Factorization<T>& out) const {
  const DenseView<const T> l = out.factors.view();
  const Index n = l.rows;
  if (out.failed_pivot[0] != 0) return judge_failure(a_, l, out.failed_pivot[0]);
  if (const auto fault = fault_in_form(l)) return dense::broken_rule(*fault);

  const auto column_squares = dense::transposed_squares_times(l, Part::lower, std::vector(n, 1.0));
  std::vector<double> scales = dense::squares_times(l, Part::lower, column_squares);
  std::vector<double> pivots(n);
  for (Index k = 0; k < n; ++k) {
    scales[k] += row_squares_[k];
    pivots[k] = std::pow(static_cast<double>(l(k, k)), 2);
  }

  // An error in L(i, j) moves row i by about that times the norm of column j.
  const auto actual = dense::times(l, Part::lower, dense::transposed_times(l, Part::lower, probe_));
  const double mean_square =
      sum_over(n, [&](Index col) { return column_squares[col]; }) / static_cast<double>(n);
  Verdict verdict = dense::judge_elimination<T>(actual, a_times_probe_, scales, pivots,
                                                mean_square / std::sqrt(n) / 100, "(L L' x)");
  for (Index k = 0; k < n; ++k) {
    if (pivots[k] < dense::next_to_nothing<T>(n) * a_(k, k))
      return dense::with_note(verdict, dense::nearly_singular<T>(k, n));
  }
  return verdict;
}

template class Check<float>;
template class Check<double>;

}  // namespace dwarfbench::cholesky
