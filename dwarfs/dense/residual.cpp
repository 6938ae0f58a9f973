#include "dwarfs/dense/residual.hpp"

#include "common/cpu/simd.hpp"
#include "common/workload/salt.hpp"
#include "inputs/generators/philox.hpp"

namespace dwarfbench::dense {
namespace {

Range stored_rows(Part part, Index col, Index n) {
  switch (part) {
    case Part::upper: return {0, col + 1};
    case Part::lower: return {col, n};
    case Part::unit_lower: return {col + 1, n};
    default: return {0, n};
  }
}

// Calls add(row, col, value) for each entry of M, or of its transpose. One thread has all of a row.
template <bool Transposed, class T, class Add>
void for_each_entry(DenseView<const T> columns, Part part, Add add) {
  constexpr Index strip = 256;
  const Index n = columns.rows;
#pragma omp parallel for schedule(dynamic) if (n > strip)
  for (Index first = 0; first < n; first += strip) {
    const Range mine{first, std::min(first + strip, n)};
    const Range cols = Transposed ? mine : Range{0, n};
    with_best_isa([&](auto /*isa*/) {
      for (Index col = cols.begin; col < cols.end; ++col) {
        const Range rows = overlap(stored_rows(part, col, n), Transposed ? Range{0, n} : mine);
        for (Index row = rows.begin; row < rows.end; ++row)
          add(Transposed ? col : row, Transposed ? row : col, static_cast<double>(columns(col, row)));
        if (part == Part::unit_lower && mine.contains(col)) add(col, col, 1.0);
      }
    });
  }
}

template <bool Transposed, class T> Precise product(DenseView<const T> columns, Part part, const Precise& x) {
  Precise y(x.size());
  for_each_entry<Transposed>(columns, part, [&](Index row, Index col, double value) {
    y[row].add_product(value, x[col].high);
    y[row].low += value * x[col].low;
  });
  return y;
}

template <bool Transposed, class T>
std::vector<double> squares_product(DenseView<const T> columns, Part part, const std::vector<double>& x) {
  std::vector<double> y(x.size());
  for_each_entry<Transposed>(columns, part,
                             [&](Index row, Index col, double value) { y[row] += value * value * x[col]; });
  return y;
}

}  // namespace

Precise random_probe(Index n) {
  const RandomStream random{check_salt, 0x46410001};
  Precise x(n);
  for (Index i = 0; i < n; ++i) {
    const double draw = random.centred(i);
    x[i].high = draw + std::copysign(1.0, draw);
  }
  return x;
}

template <class T> Precise times(DenseView<const T> columns, Part part, const Precise& x) {
  return product<false>(columns, part, x);
}

template <class T> Precise transposed_times(DenseView<const T> columns, Part part, const Precise& x) {
  return product<true>(columns, part, x);
}

template <class T>
std::vector<double> squares_times(DenseView<const T> columns, Part part, const std::vector<double>& x) {
  return squares_product<false>(columns, part, x);
}

template <class T>
std::vector<double> transposed_squares_times(DenseView<const T> columns, Part part,
                                             const std::vector<double>& x) {
  return squares_product<true>(columns, part, x);
}

Verdict judge_residual(const Precise& actual, const Precise& expected,
                       const std::vector<double>& squared_scales, double tolerance, double one_percent,
                       const std::string& name) {
  WorstElement worst;
  double widest = 0;
  for (Index row = 0; row < std::ssize(actual); ++row) {
    const double scale = std::sqrt(squared_scales[row]);
    const double error = std::isfinite(scale) ? std::abs(actual[row].minus(expected[row])) : scale;
    worst.consider_error(row, error, tolerance * scale, scale, actual[row].value(), expected[row].value());
    widest = std::max(widest, tolerance * scale);
  }
  Verdict verdict = worst.verdict(one_process, name);
  if (widest > one_percent)
    verdict.note = "rounding is so large here that an error of 1% in one element could pass";
  return verdict;
}

template Precise times(DenseView<const float>, Part, const Precise&);
template Precise times(DenseView<const double>, Part, const Precise&);
template Precise transposed_times(DenseView<const float>, Part, const Precise&);
template Precise transposed_times(DenseView<const double>, Part, const Precise&);
template std::vector<double> squares_times(DenseView<const float>, Part, const std::vector<double>&);
template std::vector<double> squares_times(DenseView<const double>, Part, const std::vector<double>&);
template std::vector<double> transposed_squares_times(DenseView<const float>, Part,
                                                      const std::vector<double>&);
template std::vector<double> transposed_squares_times(DenseView<const double>, Part,
                                                      const std::vector<double>&);

}  // namespace dwarfbench::dense
