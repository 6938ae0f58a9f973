// Panels whose reflectors are applied together, by gemm's kernel (householder.hpp).
//
// A panel is halved down to leaves that stay in the cores' caches. The threads share out a leaf's rows, and
// meet once for each column. They also share out the rows of any product that is long and has a small result.
//
// A region has all the threads or one: GCC's runtime ends those that a smaller team leaves out.

#include <omp.h>

#include "common/cpu/simd.hpp"
#include "dwarfs/dense/gemm/multiply.hpp"
#include "dwarfs/dense/qr/householder.hpp"

namespace dwarfbench::qr {
namespace {

constexpr Index leaf_width = 16;

bool is_worth_sharing(Index rows) { return rows >= std::max(1024, 64 * omp_get_max_threads()); }

// What a thread knows of one column, and of those after it.
struct alignas(64) Report {
  double products[leaf_width];  // of the tails
  double heads[leaf_width];     // only from the first thread
};

template <class T> void report_on(DenseView<T> leaf, Index j, Range tail, Report& report) {
  for (Index col = j; col < leaf.rows; ++col) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (Index row = tail.begin; row < tail.end; ++row)
      sum += static_cast<double>(leaf(j, row)) * leaf(col, row);
    report.products[col] = sum;
  }
}

template <class T> void reflect_rows(DenseView<T> leaf, Index j, Range tail, double scale, const T* weights) {
  T* v = &leaf(j, 0);
  for (Index row = tail.begin; row < tail.end; ++row) v[row] = static_cast<T>(v[row] * scale);
  for (Index col = j + 1; col < leaf.rows; ++col) {
    T* column = &leaf(col, 0);
    const T weight = weights[col];
#pragma omp simd
    for (Index row = tail.begin; row < tail.end; ++row) column[row] -= weight * v[row];
  }
}

// Two sets of reports take turns, so one barrier a column is enough.
template <class T> void factor_leaf(DenseView<T> leaf, T* tau) {
  const int most_threads = omp_get_max_threads();
  std::vector<Report> both_sets(2 * most_threads);
#pragma omp parallel if (is_worth_sharing(leaf.cols))
  {
    const int thread = omp_get_thread_num();
    const Range mine = share_of(leaf.cols, thread, omp_get_num_threads());
    for (Index j = 0; j < leaf.rows; ++j) {
      const std::span reports(&both_sets[j % 2 * most_threads], omp_get_num_threads());
      const Range tail = overlap(mine, {j + 1, leaf.cols});
      with_best_isa([&](auto /*isa*/) { report_on(leaf, j, tail, reports[thread]); });
      for (Index col = j; thread == 0 && col < leaf.rows; ++col) reports[0].heads[col] = leaf(col, j);
#pragma omp barrier
      double products[leaf_width] = {};
      for (const Report& report : reports) {
        for (Index col = j; col < leaf.rows; ++col) products[col] += report.products[col];
      }
      const Reflector reflector(reports[0].heads[j], products[j]);
      T weights[leaf_width] = {};
      for (Index col = j + 1; col < leaf.rows; ++col)
        weights[col] = static_cast<T>(reflector.tau * reflector.times(reports[0].heads[col], products[col]));
      with_best_isa([&](auto /*isa*/) { reflect_rows(leaf, j, tail, reflector.scale, weights); });
      if (thread != 0) continue;
      tau[j] = static_cast<T>(reflector.tau);
      leaf(j, j) = static_cast<T>(reflector.diagonal);
      for (Index col = j + 1; col < leaf.rows; ++col) leaf(col, j) -= weights[col];
    }
  }
}

// Turns each row of products with V into the weights of V's columns.
template <class T> void solve_for_weights(DenseView<T> products, DenseView<T> gram, const T* tau) {
#pragma omp parallel for schedule(static) if (products.rows * products.cols > 1024)
  for (Index row = 0; row < products.rows; ++row) {
    with_best_isa([&](auto /*isa*/) {
      T* y = &products(row, 0);
      for (Index j = 0; j < products.cols; ++j) {
        const T weight = y[j] *= tau[j];
#pragma omp simd
        for (Index col = j + 1; col < products.cols; ++col) y[col] -= weight * gram(j, col);
      }
    });
  }
}

template <class T> class Reference : public CpuVariant<Qr, T> {
 public:
  Reference(const Order& order, const Tuning& tuning) : n_(order.n), width_(tuning["width"]) {}

  void run(const Square<T>& in, Factorization<T>& out) override {
    dense::copy_columns(in, out.factors);
    const DenseView<T> a = out.factors.view();
    for (Range panel; panel.end < n_;) {
      panel = dense::panel_at(panel.end, width_, n_);
      const auto on_leaf = [&](Range cols) {
        factor_leaf(block_of(a, {cols.begin, n_}, cols), &out.tau[cols.begin]);
      };
      dense::by_halves(panel, leaf_width, on_leaf,
                       [&](dense::Halves cols) { reflect(out, cols.first, cols.second); });
      if (panel.end < n_) reflect(out, panel, {panel.end, n_});
    }
  }

 private:
  static DenseView<T> shaped(Array<T>& room, Index rows, Index cols) {
    return {room.data(), rows, cols, cols};
  }

  Vectors<T> write_out(DenseView<T> panel) {
    const Vectors<T> v{shaped(by_columns_, panel.rows, panel.cols), shaped(by_rows_, panel.cols, panel.rows)};
    constexpr Index strip = 32;
#pragma omp parallel for schedule(static) if (panel.cols > 256)
    for (Index first = 0; first < panel.cols; first += strip) {
      for (Index col = 0; col < panel.rows; ++col) {
        for (Index row = first; row < std::min(first + strip, panel.cols); ++row)
          v.by_rows(row, col) = v.by_columns(col, row) = element_of_v(panel, row, col);
      }
    }
    return v;
  }

  // C = A B, where B is no wider than a panel. That leaves gemm too few blocks to share out, so each thread
  // multiplies by itself: some of the rows, or where those are few, a slice of the sums.
  void multiply_long(DenseView<T> a, DenseView<T> b, DenseView<T> c) {
    const auto multiply_part = [&](Range rows, Range terms, T* to) {
      own_multiply_[omp_get_thread_num()]({1,
                                           a.part(rows, terms).read_only(),
                                           b.part(terms, {0, b.cols}).read_only(),
                                           0,
                                           {to, rows.size(), c.cols, c.cols}});
    };
    if (c.rows > width_) {
      const Index parts = round_up(ceil_div(c.rows, 384), threads_);
#pragma omp parallel for schedule(dynamic) num_threads(threads_)
      for (Index part = 0; part < parts; ++part) {
        const Range rows = share_of(c.rows, part, parts);
        multiply_part(rows, {0, a.cols}, &c(rows.begin, 0));
      }
      return;
    }
    const Index size = c.rows * c.cols;
    const Index slices = std::clamp<Index>(a.cols / 64, 1, threads_);
#pragma omp parallel num_threads(threads_)
    {
#pragma omp for schedule(static)
      for (Index slice = 0; slice < slices; ++slice)
        multiply_part({0, c.rows}, share_of(a.cols, slice, slices), &partial_[slice * size]);
#pragma omp for schedule(static)
      for (Index row = 0; row < c.rows; ++row) {
        std::fill_n(&c(row, 0), c.cols, T{0});
        for (Index slice = 0; slice < slices; ++slice) {
          for (Index col = 0; col < c.cols; ++col) c(row, col) += partial_[slice * size + row * c.cols + col];
        }
      }
    }
  }

  // Applies the reflectors in the columns `factored` to the columns `cols`.
  void reflect(Factorization<T>& out, Range factored, Range cols) {
    const Range rows{factored.begin, n_};
    const Vectors<T> v = write_out(block_of(out.factors.view(), rows, factored));
    const DenseView<T> c = block_of(out.factors.view(), rows, cols);
    const DenseView<T> gram = shaped(gram_, factored.size(), factored.size());
    const DenseView<T> weights = shaped(weights_, cols.size(), factored.size());
    multiply_long(v.by_columns, v.by_rows, gram);
    multiply_long(c, v.by_rows, weights);
    solve_for_weights(weights, gram, &out.tau[factored.begin]);
    multiply_({-1, weights.read_only(), v.by_columns.read_only(), 1, c});
  }

  Index n_;
  Index width_;
  int threads_ = omp_get_max_threads();
  Array<T> by_columns_{n_ * width_};
  Array<T> by_rows_{n_ * width_};
  Array<T> weights_{n_ * width_};
  Array<T> gram_{width_ * width_};
  Array<T> partial_{threads_ * width_ * width_};
  gemm::CpuMultiplier<T> multiply_;
  std::vector<gemm::CpuMultiplier<T>> own_multiply_ = std::vector<gemm::CpuMultiplier<T>>(threads_);
};

const auto registered = add_reference<Qr, Reference>({
    .name = "omp",
    .idea = "recursive panels, applied by gemm's kernel",
    .techniques = {Technique::spatial_blocking, Technique::register_blocking, Technique::vectorization},
    .tunables = {{"width", {192, 96, 384}}},
});

}  // namespace
}  // namespace dwarfbench::qr
