#include "dwarfs/dense/qr/qr_check.hpp"

#include "common/base/text.hpp"
#include "common/cpu/simd.hpp"

namespace dwarfbench::qr {
namespace {

using dense::Part;
using dense::Precise;

// A smaller column is judged as if it had this norm, since underflow may have taken its digits.
template <class T> constexpr double least_norm = sizeof(T) == 4 ? 1e-30 : 1e-120;

// Roundings that mostly cancel, in sums of up to n terms.
template <class T> double usual_rounding(Index n) { return (16 + 2 * std::sqrt(n)) * unit_roundoff<T>; }

// H' H - I = tau (tau v'v - 2) v v', so H is orthogonal where tau is 0 or 2 / v'v. And then so is Q.
template <class T> Verdict judge_orthogonality(const Factorization<T>& out, Index n) {
  const DenseView<const T> factors = out.factors.view();
  // The squares of equal entries round alike, also in f64.
  const double tolerance = usual_rounding<T>(n) + static_cast<double>(n) / 2 * unit_roundoff<double>;
  WorstElement worst;
#pragma omp parallel for schedule(dynamic, 64) reduction(worst_of : worst) if (n > 256)
  for (Index j = 0; j < n; ++j) {
    CompensatedSum squares{1};
    for (Index row = j + 1; row < n; ++row) squares.add(std::pow(static_cast<double>(factors(j, row)), 2));
    const double product = out.tau[j] * squares.value();
    worst.consider(j, product, out.tau[j] == 0 ? 0 : 2, 2 * tolerance, 2);
  }
  return worst.verdict(one_process, "Q is not orthogonal: (tau v'v)");
}

void add_precise_product(CompensatedSum& sum, double factor, const CompensatedSum& other) {
  sum.add_product(factor, other.high);
  sum.low += factor * other.low;
}

template <class T> Precise q_times(const Factorization<T>& out, Precise y) {
  const DenseView<const T> factors = out.factors.view();
  with_best_isa([&](auto /*isa*/) {
    for (Index j = factors.rows - 1; j >= 0; --j) {
      CompensatedSum product = y[j];
      for (Index row = j + 1; row < factors.cols; ++row)
        add_precise_product(product, factors(j, row), y[row]);
      CompensatedSum weight;
      add_precise_product(weight, -out.tau[j], product);
      add_precise_product(y[j], 1, weight);
      for (Index row = j + 1; row < factors.cols; ++row) add_precise_product(y[row], factors(j, row), weight);
    }
  });
  return y;
}

}  // namespace

template <class T>
Check<T>::Check(const Order& order, const Square<T>& in, const Group& /*group*/)
    : n_(order.n),
      column_norms_(dense::transposed_squares_times(in.columns.view(), Part::whole, std::vector(n_, 1.0))),
      probe_(dense::random_probe(n_)) {
  probe_norm_ = std::sqrt(sum_over(n_, [&](Index j) { return std::pow(probe_[j].high, 2); }));
  for (Index j = 0; j < n_; ++j) {
    column_norms_[j] = std::max(std::sqrt(column_norms_[j]), least_norm<T>);
    probe_[j].high /= column_norms_[j];
  }
  a_times_probe_ = dense::times(in.columns.view(), Part::whole, probe_);
}

template <class T> Verdict Check<T>::judge_product(const Factorization<T>& out) const {
  const DenseView<const T> factors = out.factors.view();
  const Precise actual = q_times(out, dense::times(factors, Part::upper, probe_));
  const auto miss = [&](Index row) { return std::pow(actual[row].minus(a_times_probe_[row]), 2); };
  const double error = std::sqrt(sum_over(n_, miss)) / probe_norm_;

  // Where a column lies nearly along an earlier one, the terms of their product have one sign, and their
  // roundings can all fall one way. An entry of R that is most of its column shows that.
  const auto n = static_cast<double>(n_);
  const auto squared_alignment = [&](Index col) {
    T largest = 0;
    for (Index row = 0; row < col; ++row) largest = std::max(largest, std::abs(factors(col, row)));
    return std::pow(std::min(1.0, largest / column_norms_[col]), 4);
  };
  const double alignment = std::sqrt(sum_over(n_, squared_alignment) / n);
  Verdict verdict{error, usual_rounding<T>(n_) + alignment * n * unit_roundoff<T>,
                  cat("Q R differs from A by ", significant(error, 3), " of a column's norm")};

  const double one_percent = 0.01 * norm2_of(out.factors.values, one_process) / n;
  if (one_percent / std::ranges::max(column_norms_) < verdict.tolerance * probe_norm_)
    verdict.note = "rounding is so large here that an error of 1% in one element could pass";
  return verdict;
}

// R's diagonal is each column's distance from the span of those before it.
template <class T> std::string Check<T>::note_on_rank(const Factorization<T>& out) const {
  for (Index j = 0; j < n_; ++j) {
    if (std::abs(out.factors.view()(j, j)) > usual_rounding<T>(n_) * column_norms_[j]) continue;
    return cat("the matrix is singular, or too nearly so for ", precision_name<T>, ": column ", j + 1, " of ",
               n_, " depends on those before it");
  }
  return "";
}

template <class T> Verdict Check<T>::operator()(const Factorization<T>& out) const {
  Verdict orthogonality = judge_orthogonality(out, n_);
  if (!orthogonality.passed()) return orthogonality;
  const Verdict product = judge_product(out);
  return product.passed() ? dense::with_note(product, note_on_rank(out)) : product;
}

template class Check<float>;
template class Check<double>;

}  // namespace dwarfbench::qr
