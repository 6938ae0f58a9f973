// The pivots must be exchanges with later rows, no entry of L may exceed 1, and L (U x) must be P (A x).

#include "dwarfs/dense/lu/lu_check.hpp"

#include <optional>

#include "common/base/text.hpp"

namespace dwarfbench::lu {
namespace {

using dense::Part;

template <class T> std::optional<std::string> fault_in_pivoting(const Factorization<T>& out) {
  const DenseView<const T> factors = out.factors.view();
  const Index n = factors.rows;
  const auto largest_multiplier = Array<T>::from(n, [&](Index col) {
    T largest = 0;
    for (Index row = col + 1; row < n; ++row) largest = std::max(largest, std::abs(factors(col, row)));
    return largest;
  });
  for (Index k = 0; k < n; ++k) {
    if (!Range{k, n}.contains(out.pivots[k]))
      return cat("pivots[", k, "] is ", out.pivots[k], ", and must be from ", k, " to ", n - 1);
    if (largest_multiplier[k] > 1 + 4 * unit_roundoff<T>)
      return cat("column ", k, " of L holds ", largest_multiplier[k],
                 ", so its pivot was not its largest entry");
  }
  return std::nullopt;
}

// The first pivot that shows the matrix to be singular.
template <class T> std::optional<Index> vanishing_pivot(DenseView<const T> factors) {
  const Index n = factors.rows;
  const auto cancelled = Array<double>::from(n, [&](Index k) {
    double squares = 0;
    for (Index l = 0; l < k; ++l) squares += std::pow(static_cast<double>(factors(l, k)) * factors(k, l), 2);
    return std::sqrt(squares);
  });
  for (Index k = 0; k < n; ++k) {
    if (std::isfinite(cancelled[k]) && std::abs(factors(k, k)) <= dense::next_to_nothing<T>(n) * cancelled[k])
      return k;
  }
  return std::nullopt;
}

template <class T> std::string singularity_at(DenseView<const T> factors, Index k) {
  if (factors(k, k) != 0) return dense::nearly_singular<T>(k, factors.rows);
  return cat("the matrix is singular: pivot ", k + 1, " of ", factors.rows, " is zero");
}

// Whether column k of A is the combination of those before it that U says it is.
template <class T> bool depends_on_earlier(DenseView<const T> a, DenseView<const T> factors, Index k) {
  const Index n = a.rows;
  dense::Precise v(n);
  std::vector<double> squares(n);
  for (Index col = k; col >= 0; --col) {
    v[col].high = col == k ? 1 : v[col].high / factors(col, col);
    squares[col] = v[col].high * v[col].high;
    for (Index row = 0; row < col; ++row) v[row].high -= factors(col, row) * v[col].high;
  }
  const dense::Precise rest = dense::times(a, Part::whole, v);
  const std::vector<double> terms = dense::squares_times(a, Part::whole, squares);
  const double left = sum_over(n, [&](Index row) { return std::pow(rest[row].value(), 2); });
  const double cancelled = sum_over(n, [&](Index row) { return terms[row]; });
  return std::isfinite(cancelled) && left <= std::pow(dense::next_to_nothing<T>(n), 2) * cancelled;
}

// The powers of two that bring each column's largest entry to between 1 and 2. Elimination treats all
// scalings of the columns alike, so a small column must count as much as a large one.
template <class T> std::vector<double> column_weights(DenseView<const T> a) {
  std::vector<double> weights(a.rows);
#pragma omp parallel for schedule(static)
  for (Index col = 0; col < a.rows; ++col) {
    T largest = std::is_same_v<T, float> ? 1e-25 : 1e-100;
    for (Index row = 0; row < a.cols; ++row) largest = std::max(largest, std::abs(a(col, row)));
    weights[col] = std::ldexp(1.0, -std::ilogb(largest));
  }
  return weights;
}

dense::Precise weighted_probe(const std::vector<double>& weights) {
  dense::Precise probe = dense::random_probe(std::ssize(weights));
  for (std::size_t col = 0; col < weights.size(); ++col) probe[col].high *= weights[col];
  return probe;
}

std::vector<double> squared(std::vector<double> values) {
  for (double& value : values) value *= value;
  return values;
}

}  // namespace

template <class T>
Check<T>::Check(const Order& /*order*/, const Square<T>& in, const Group& /*group*/)
    : a_(in.columns.view()),
      weights_(column_weights(a_)),
      probe_(weighted_probe(weights_)),
      a_times_probe_(dense::times(a_, Part::whole, probe_)),
      row_squares_(dense::squares_times(a_, Part::whole, squared(weights_))) {}

template <class T> Verdict Check<T>::operator()(const Factorization<T>& out) const {
  const DenseView<const T> factors = out.factors.view();
  const Index n = factors.rows;
  const double rms = norm2_of(out.factors.values, one_process) / static_cast<double>(n);
  const std::optional<Index> vanishing = vanishing_pivot(factors);
  if (!std::isfinite(rms) && vanishing && depends_on_earlier(a_, factors, *vanishing))
    throw Skip(cat(singularity_at(factors, *vanishing), ", and what follows it overflowed"));
  if (const auto fault = fault_in_pivoting(out)) return dense::broken_rule(*fault);

  const auto squares_of_u = dense::squares_times(factors, Part::upper, squared(weights_));
  std::vector<double> scales = dense::squares_times(factors, Part::unit_lower, squares_of_u);
  dense::Precise expected = a_times_probe_;
  std::vector<double> row_squares = row_squares_;
  std::vector<double> diagonal(n);

  // A weight also magnifies what underflows, in the variant or in the squares here.
  const auto [lightest, heaviest] = std::ranges::minmax(weights_);
  const double underflow =
      heaviest * std::max(static_cast<double>(n) * std::numeric_limits<T>::min() / unit_roundoff<T>, 1e-154);
  for (Index k = 0; k < n; ++k) {
    std::swap(expected[k], expected[out.pivots[k]]);
    std::swap(row_squares[k], row_squares[out.pivots[k]]);
    scales[k] += row_squares[k] + underflow * underflow;
    diagonal[k] = factors(k, k) * weights_[k];
  }

  const auto actual = dense::times(factors, Part::unit_lower, dense::times(factors, Part::upper, probe_));
  Verdict verdict =
      dense::judge_elimination<T>(actual, expected, scales, diagonal, lightest * rms / 100, "(L U x)");
  if (std::ranges::any_of(squares_of_u, [](double squares) { return std::isinf(squares); }))
    verdict.detail += "; U has grown past what can be checked, as partial pivoting allows on rare matrices";
  return vanishing ? dense::with_note(verdict, singularity_at(factors, *vanishing)) : verdict;
}

template class Check<float>;
template class Check<double>;

}  // namespace dwarfbench::lu
