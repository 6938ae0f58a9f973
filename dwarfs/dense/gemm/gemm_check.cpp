#include "dwarfs/dense/gemm/gemm_check.hpp"

#include <algorithm>

#include "common/base/text.hpp"
#include "common/cpu/simd.hpp"
#include "common/workload/salt.hpp"
#include "inputs/generators/philox.hpp"

namespace dwarfbench::gemm {
namespace {

constexpr double row_factor = 3;  // how many allowances one sum may be off

// What rounding explains in a sum of k terms of mixed sign. In bf16 the sum stays in the tensor cores, which
// cut it towards zero after every 16 terms. Those errors do not cancel.
template <class T> double relative_error(double k) {
  return unit_roundoff<SumOf<T>> * (2 * std::sqrt(k) + (std::is_same_v<T, Bf16> ? k / 16 : 0));
}

// A row of a matrix times W, kept apart by component so that loops over the strands vectorize.
struct Strands {
  double high[strands] = {};
  double low[strands] = {};
  double squares[strands] = {};  // of the terms

  CompensatedSum sum(int g) const { return {high[g], low[g]}; }
  void add_product(int g, double a, double b) {
    CompensatedSum total = sum(g);
    total.add_product(a, b);
    high[g] = total.high;
    low[g] = total.low;
  }
};

template <class T> Strands project(const T* row, const Array<double>& weights) {
  return with_best_isa([&](auto) {
    Strands result;
    for (Index j = 0; j < weights.size(); ++j) {
      const auto g = static_cast<int>(j % strands);
      result.add_product(g, row[j], weights[j]);
      result.squares[g] += (row[j] * weights[j]) * (row[j] * weights[j]);
    }
    return result;
  });
}

// A row of A times B W, as far as it has been summed.
struct RowSums {
  Strands result;
  double peak[strands] = {};  // the largest partial sum
};

template <class T> RowSums add_terms(RowSums sums, const T* a_row, const Array<Strands>& bw) {
  Strands& result = sums.result;
  auto& peak = sums.peak;
  with_best_isa([&](auto) {
    for (Index l = 0; l < bw.size(); ++l) {
      const double a = a_row[l];
#pragma omp simd
      for (int g = 0; g < strands; ++g) {
        result.add_product(g, a, bw[l].high[g]);
        result.low[g] += a * bw[l].low[g];
        result.squares[g] += a * a * bw[l].squares[g];
        peak[g] = std::max(peak[g], std::abs(result.high[g]));
      }
    }
  });
  return sums;
}

// Each rank in turn gives all the others its rows of B W. So every sum goes in the order of one process.
template <class T>
Array<RowSums> sum_rows(const Factors<T>& in, const Array<double>& weights, const Group& group) {
  Array<Strands> own(in.b.owned.size());
#pragma omp parallel for schedule(static)
  for (Index l = 0; l < own.size(); ++l) own[l] = project(&in.b.view()(l, 0), weights);

  Array<RowSums> sums(in.a.owned.size(), {});
  for (int root = 0; root < group.size(); ++root) {
    const Range depth = group.share(in.b.rows, root);
    Array<Strands> bw = root == group.rank() ? std::exchange(own, {}) : Array<Strands>(depth.size());
    group.broadcast(std::as_writable_bytes(std::span(bw)), root);
#pragma omp parallel for schedule(static)
    for (Index i = 0; i < sums.size(); ++i) sums[i] = add_terms(sums[i], &in.a.view()(i, depth.begin), bw);
  }
  return sums;
}

template <class T> std::array<Projection, strands> expect_row(const RowSums& sums, double k) {
  const auto& [result, peak] = sums;

  // Terms of mixed sign keep the partial sums near their own root sum of squares, and their roundings cancel.
  // Where the sums drift further, as with a positive matrix from a file, roundings may all fall one way.
  double all_squares = 0;
  double all_peaks = 0;
  for (int g = 0; g < strands; ++g) {
    all_squares += result.squares[g];
    all_peaks += peak[g] * peak[g];
  }
  const double drift = std::max(0.0, std::sqrt(all_peaks) - 3 * std::sqrt(all_squares));

  const double underflow =
      k * std::max<double>(std::numeric_limits<SumOf<T>>::min(), 1e-150);  // of the sums, or of the squares
  std::array<Projection, strands> row{};
  for (int g = 0; g < strands; ++g) {
    row[g] = {result.sum(g), relative_error<T>(k) * std::sqrt(result.squares[g]) +
                                 unit_roundoff<SumOf<T>> * k / 2 * drift + underflow};
  }
  return row;
}

}  // namespace

template <class T> double Check<T>::bytes_needed(const Dimensions& shape, const Group& group) {
  const auto rows = static_cast<double>(group.share(shape.m).size());
  const auto rows_of_bw = static_cast<double>(std::min(shape.k, 2 * ceil_div(shape.k, group.size())));
  return rows * (sizeof(RowSums) + strands * sizeof(Projection)) + rows_of_bw * sizeof(Strands) +
         static_cast<double>(shape.n) * sizeof(double);
}

template <class T>
Check<T>::Check(const Dimensions& shape, const Factors<T>& in, const Group& group)
    : shape_(shape), group_(&group), rows_(in.a.owned.size()) {
  weights_ = Array<double>::from(shape.n, [](Index j) {
    const double random = RandomStream{check_salt, 0x47450001}.centred(j);
    return random + std::copysign(1.0, random);  // from 1 to 2 in size, so that no element escapes
  });
  const Array<RowSums> sums = sum_rows(in, weights_, group);
#pragma omp parallel for schedule(static)
  for (Index i = 0; i < rows_.size(); ++i) rows_[i] = expect_row<T>(sums[i], static_cast<double>(shape.k));

  const auto largest = [](const Array<T>& values) {
    return max_over(values.size(), [&](Index i) { return std::abs(static_cast<double>(values[i])); });
  };
  const double largest_a = group.max_of(largest(in.a.values));
  const double largest_b = group.max_of(largest(in.b.values));
  if (largest_a * largest_b * static_cast<double>(shape.k) > checkable_limit<SumOf<T>>) {
    throw InputError(cat("A B could be too large for ", precision_name<T>));
  }
  for (const double size : {largest_a, largest_b}) {
    if (size > 1e60 || (size > 0 && size < 1e-60))
      throw InputError(cat("entries as far from 1 as ", size, " cannot be checked; scale the matrices"));
  }
  widest_allowance_ = group.max_of(
      max_over(rows_.size() * strands, [&](Index i) { return rows_[i / strands][i % strands].allowance; }));
}

template <class T> Verdict Check<T>::operator()(const Product<T>& out) const {
  const int used = static_cast<int>(std::min<Index>(strands, shape_.n));
  const double nominal = relative_error<T>(static_cast<double>(shape_.k));

  WorstElement worst;
  double squares = 0;
#pragma omp parallel for schedule(static) reduction(worst_of : worst) reduction(+ : squares)
  for (Index i = 0; i < rows_.size(); ++i) {
    const Strands actual = project(&out.c.view()(i, 0), weights_);
    for (int g = 0; g < used; ++g) {
      const auto& [expected, allowance] = rows_[i][g];
      const double error = std::abs(actual.sum(g).minus(expected));
      worst.consider_error((out.c.owned.begin + i) * strands + g, error, row_factor * allowance,
                           allowance / nominal, actual.sum(g).value(), expected.value());
      squares += (error / allowance) * (error / allowance);
    }
  }
  Verdict by_row = worst.verdict(*group_, "the random projection (C W)", strands);
  if (!by_row.passed()) return by_row;

  // The rms of a few sums is itself uncertain.
  const double sums = static_cast<double>(shape_.m) * used;
  const double rms = std::sqrt(group_->sum_of(squares) / sums);
  Verdict verdict{rms * nominal, (1 + (row_factor - 1) / std::sqrt(sums)) * nominal,
                  cat("the rms error is ", significant(rms, 3), " times what rounding explains")};

  const double rms_c = norm2_of(out.c.values, *group_) / std::sqrt(static_cast<double>(shape_.m * shape_.n));
  if (const double unseen = row_factor * widest_allowance_ / rms_c; unseen > 0.01 && rms_c > 0) {
    verdict.note = cat("on this input, one element could be off by ", significant(100 * unseen, 2),
                       "% of rms(C) and pass the check");
  }
  return verdict;
}

template class Check<float>;
template class Check<double>;
template class Check<Bf16>;

}  // namespace dwarfbench::gemm
