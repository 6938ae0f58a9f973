// Right-looking and blocked: factor a panel, and subtract its product with its own transpose from the rest.
//
// A panel goes by halves, so that most of its work is products too. At a leaf, one thread factors the small
// diagonal block, and all solve for the rows below it.

#include <cmath>

#include "common/cpu/simd.hpp"
#include "dwarfs/dense/cholesky/panel.hpp"

namespace dwarfbench::cholesky {
namespace {

constexpr Index panel_width = gemm::CpuMultiplier<float>::default_depth;
constexpr Index leaf_width = 32;
constexpr Index strip_rows = 64;  // of a leaf, which stay in L1

// Finishes the rows `rows` of column k: takes off the leaf's earlier columns, and scales.
template <class T> void finish_column(DenseView<T> a, Index first, Index k, Range rows, T scale) {
  T sums[strip_rows];
  const Index count = rows.size();
  std::copy_n(&a(k, rows.begin), count, sums);
  for (Index col = first; col < k; ++col) {
    const T* column = &a(col, rows.begin);
    const T weight = a(col, k);
#pragma omp simd
    for (Index i = 0; i < count; ++i) sums[i] -= column[i] * weight;
  }
  for (Index i = 0; i < count; ++i) a(k, rows.begin + i) = sums[i] * scale;
}

// Returns 0, or the number of a pivot that is not positive.
template <class T> Index factor_diagonal(DenseView<T> a, Range leaf) {
  for (Index k = leaf.begin; k < leaf.end; ++k) {
    finish_column<T>(a, leaf.begin, k, {k, k + 1}, 1);
    if (!(a(k, k) > 0)) return k + 1;
    a(k, k) = std::sqrt(a(k, k));
    finish_column(a, leaf.begin, k, {k + 1, leaf.end}, 1 / a(k, k));
  }
  return 0;
}

template <class T> void solve_below(const Panel<T>& panel, Range leaf) {
  const DenseView<T> a = panel.a;
#pragma omp parallel for schedule(static) if (a.cols - leaf.end > 4 * strip_rows)
  for (Index top = leaf.end; top < a.cols; top += strip_rows) {
    with_best_isa([&](auto /*isa*/) {
      const Range rows = dense::panel_at(top, strip_rows, a.cols);
      const DenseView<T> copy = panel.copy_of(rows, leaf);
      for (Index k = leaf.begin; k < leaf.end; ++k) {
        finish_column(a, leaf.begin, k, rows, 1 / a(k, k));
        for (Index i = 0; i < copy.rows; ++i) copy(i, k - leaf.begin) = a(k, top + i);
      }
    });
  }
}

template <class T> struct Omp : CpuVariant<Cholesky, T> {
  explicit Omp(const Order& order) : by_rows(order.n, panel_width, {0, order.n}) {}

  void run(const Square<T>& in, Factorization<T>& out) override {
    out.start_from(in);
    const Index n = out.factors.rows;
    Index failed = 0;
    for (Index first = 0; first < n && failed == 0; first += panel_width) {
      const Panel<T> panel{out.factors.view(), dense::panel_at(first, panel_width, n), by_rows.view()};
      const auto factor_leaf = [&](Range leaf) {
        if (failed == 0) failed = factor_diagonal(panel.a, leaf);
        if (failed == 0) solve_below(panel, leaf);
      };
      const auto update = [&](Halves cols) {
        if (failed == 0 && cols.second.size() > 0) multiply(panel.update(cols.first, cols.second));
      };
      dense::by_halves(panel.cols, leaf_width, factor_leaf, update);
      update({panel.cols, {panel.cols.end, n}});
    }
    out.failed_pivot[0] = static_cast<std::int32_t>(failed);
    out.clear_upper_triangle();
  }

  Dense<T> by_rows;
  gemm::CpuMultiplier<T> multiply;
};

const auto registered = add_reference<Cholesky, Omp>({
    .name = "omp",
    .idea = "panels by halves, around gemm's kernel",
    .techniques = {Technique::spatial_blocking, Technique::register_blocking, Technique::vectorization},
});

}  // namespace
}  // namespace dwarfbench::cholesky
