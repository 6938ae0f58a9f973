// Recursive LU (Toledo, 1997): factor the left half of the columns, update the right half, and factor that.
//
// Nearly all the work lands in large products. Only leaves of a few columns go a column at a time, each
// thread with rows of its own, which stay in its cache.

#include <omp.h>

#include <functional>

#include "common/cpu/simd.hpp"
#include "dwarfs/dense/lu/on_cpu.hpp"
#include "dwarfs/dense/lu/update.hpp"

namespace dwarfbench::lu {
namespace {

constexpr Index leaf_width = 16;
constexpr int least_parallel_rows = 1024;
constexpr Index least_parallel_elements = 8192;

// The first row that holds the largest size.
template <class T> Index row_of_largest(const T* column, Range rows) {
  T largest = 0;
#pragma omp simd reduction(max : largest)
  for (Index row = rows.begin; row < rows.end; ++row) largest = std::max(largest, std::abs(column[row]));
  for (Index row = rows.begin; row < rows.end; ++row) {
    if (std::abs(column[row]) == largest) return row;
  }
  return rows.begin;
}

template <class T> void eliminate_column(DenseView<T> a, Index k, Index end, Range rows) {
  T* multipliers = &a(k, 0);
  const Divisor<T> divisor{multipliers[k]};
  for (Index row = rows.begin; row < rows.end; ++row) multipliers[row] = divisor.divide(multipliers[row]);
  for (Index col = k + 1; col < end; ++col) {
    T* column = &a(col, 0);
    const T top = column[k];
#pragma omp simd
    for (Index row = rows.begin; row < rows.end; ++row) column[row] -= multipliers[row] * top;
  }
}

template <class T> void factor_leaf(DenseView<T> a, Range leaf, Index* pivots) {
  const Index height = a.cols - leaf.begin;
  // All threads or one: GCC's runtime would end those that a smaller team leaves out, and start them again.
  const int threads =
      height >= std::max(least_parallel_rows, omp_get_max_threads()) ? omp_get_max_threads() : 1;
  std::vector<Index> candidates(threads, leaf.end - 1);
#pragma omp parallel num_threads(threads)
  {
    const int thread = omp_get_thread_num();
    const Range share = share_of(height, thread, omp_get_num_threads());
    const auto mine_from = [&](Index row) {
      return overlap({leaf.begin + share.begin, leaf.begin + share.end}, {row, a.cols});
    };
    for (Index k = leaf.begin; k < leaf.end; ++k) {
      candidates[thread] =
          with_best_isa([&](auto /*isa*/) { return row_of_largest(&a(k, 0), mine_from(k)); });
#pragma omp barrier
#pragma omp single
      {
        pivots[k] = std::ranges::max(candidates, {}, [&](Index row) { return std::abs(a(k, row)); });
        for (Index col = leaf.begin; col < leaf.end; ++col) std::swap(a(col, k), a(col, pivots[k]));
      }
      with_best_isa([&](auto /*isa*/) { eliminate_column(a, k, leaf.end, mine_from(k + 1)); });
    }
  }
}

template <class T> void exchange_rows(DenseView<T> a, const Index* pivots, Range steps, Range cols) {
#pragma omp parallel for schedule(static) if (steps.size() * cols.size() >= least_parallel_elements)
  for (Index col = cols.begin; col < cols.end; ++col) {
    for (Index k = steps.begin; k < steps.end; ++k) std::swap(a(col, k), a(col, pivots[k]));
  }
}

// The sides go in groups, turned over, so that a vector holds one row of a group.
template <class T> void substitute(DenseView<const T> triangle, DenseView<T> sides) {
  constexpr Index group = 16;
#pragma omp parallel for schedule(static) if (sides.rows * sides.cols >= least_parallel_elements)
  for (Index first = 0; first < sides.rows; first += group) {
    with_best_isa([&](auto /*isa*/) {
      const DenseView<T> mine = sides.part(dense::panel_at(first, group, sides.rows), {0, sides.cols});
      T x[leaf_width][group] = {};
      for (Index row = 0; row < mine.cols; ++row) {
        for (Index side = 0; side < mine.rows; ++side) x[row][side] = mine(side, row);
        for (Index col = 0; col < row; ++col) {
#pragma omp simd
          for (Index side = 0; side < group; ++side) x[row][side] -= triangle(col, row) * x[col][side];
        }
        for (Index side = 0; side < mine.rows; ++side) mine(side, row) = x[row][side];
      }
    });
  }
}

template <class T> void factor(DenseView<T> a, Range cols, Index* pivots, gemm::CpuMultiplier<T>& multiply) {
  if (cols.size() <= leaf_width) return factor_leaf(a, cols, pivots);
  const auto [left, right] = dense::halves_of(cols, leaf_width);
  factor(a, left, pivots, multiply);
  exchange_rows(a, pivots, left, right);
  eliminate(a, left, right, leaf_width, substitute<T>, std::ref(multiply));
  factor(a, right, pivots, multiply);
  exchange_rows(a, pivots, right, left);
}

template <class T> struct Omp : CpuVariant<Lu, T> {
  explicit Omp(const Order& /*order*/) {}

  void run(const Square<T>& in, Factorization<T>& out) override {
    dense::copy_columns(in, out.factors);
    factor_on_cpu(out.factors.view(), out.pivots.data(), multiply);
  }

  gemm::CpuMultiplier<T> multiply;
};

const auto registered = add_reference<Lu, Omp>({
    .name = "omp",
    .idea = "recursion on halves of the columns, around gemm's kernel",
    .techniques = {Technique::spatial_blocking, Technique::register_blocking, Technique::vectorization},
});

}  // namespace

template <class T> void factor_on_cpu(DenseView<T> columns, Index* pivots, gemm::CpuMultiplier<T>& multiply) {
  factor(columns, {0, columns.rows}, pivots, multiply);
}

template void factor_on_cpu(DenseView<float>, Index*, gemm::CpuMultiplier<float>&);
template void factor_on_cpu(DenseView<double>, Index*, gemm::CpuMultiplier<double>&);

}  // namespace dwarfbench::lu
