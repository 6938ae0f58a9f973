// A thread a band of rows, and one pass a step: coefficients, update and statistics, in place.

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "common/cpu/simd.hpp"
#include "dwarfs/grid/srad/stencil.hpp"

namespace dwarfbench::srad {
namespace {

// These two are power series, which vectorize where the maths library does not. For x in [-1, 1]:
template <class T> T exp_minus_one(T x) {
  T sum = 1;
#pragma GCC unroll 32
  for (int k = sizeof(T) == 4 ? 11 : 19; k > 1; --k) sum = 1 + x * (T{1} / k) * sum;
  return x * sum;
}

// For 1 + u in [1/e, e], where ln(1 + u) = 2 atanh(u / (2 + u)).
template <class T> T log_of_one_plus(T u) {
  const T s = u / (2 + u);
  T sum = 0;
#pragma GCC unroll 32
  for (int k = sizeof(T) == 4 ? 21 : 47; k > 0; k -= 2) sum = T{2} / k + s * s * sum;
  return s * sum;
}

// The sum of term(0) to term(count - 1), in T over pieces that are too short to lose digits.
template <class T, class Term> double sum_in_pieces(Index count, Term term) {
  constexpr Index piece = 512;
  return with_best_isa([&](auto) {
    const Term own = term;  // a copy that no store can change, so that it stays in registers
    double total = 0;
    for (Index first = 0; first < count; first += piece) {
      const Index end = std::min(first + piece, count);
      T sum = 0;
#pragma omp simd reduction(+ : sum)
      for (Index i = first; i < end; ++i) sum += own(i);
      total += sum;
    }
    return total;
  });
}

// A thread's rows. It works from copies of the last few, each with its end pixels repeated, and so can write
// over the image and need not test for its sides.
template <class T> class Band {
 public:
  Band(const Filter& filter, Range rows)
      : rows_(rows),
        cols_(filter.cols),
        rate_(static_cast<T>(filter.lambda / 4)),
        kept_(rows.size() > 0 ? 8 * (cols_ + 2) : 0) {}

  Range rows() const { return rows_; }

  // One row above and two below, before their own threads change them.
  void keep_halo(DenseView<T> u) {
    if (rows_.size() == 0) return;
    for (const Index row : {rows_.begin - 1, rows_.end, rows_.end + 1})
      keep(u, std::clamp<Index>(row, 0, u.rows - 1), copy_of(row));
  }

  // Returns the sum of the new squares.
  double step(DenseView<T> u, const Diffusivity<T>& diffusivity) {
    if (rows_.size() == 0) return 0;
    double squares = 0;
    keep(u, rows_.begin, copy_of(rows_.begin));
    find_coefficients(u, rows_.begin, diffusivity);
    for (Index row = rows_.begin; row < rows_.end; ++row) {
      find_coefficients(u, row + 1, diffusivity);
      squares += update(row, &u(row, 0));
    }
    return squares;
  }

 private:
  struct Around {
    const T* north;
    const T* here;
    const T* south;

    Differences<T> at(Index col) const {
      return differences(here[col], north[col], south[col], here[col - 1], here[col + 1]);
    }
  };

  // Four lines take the rows in turn, two hold the rows below the band, and two take coefficients in turn.
  T* line(Index i) { return &kept_[i * (cols_ + 2) + 1]; }
  T* copy_of(Index row) { return line(row < rows_.end ? (row + 4) % 4 : 4 + row - rows_.end); }
  T* coefficients_of(Index row) { return line(6 + row % 2); }
  Around around(Index row) { return {copy_of(row - 1), copy_of(row), copy_of(row + 1)}; }

  void keep(DenseView<T> u, Index row, T* copy) const {
    std::copy_n(&u(row, 0), cols_, copy);
    copy[-1] = copy[0];
    copy[cols_] = copy[cols_ - 1];
  }

  static void fill_coefficients(Around rows, Index cols, Diffusivity<T> diffusivity, T* __restrict c) {
    for (Index col = 0; col < cols; ++col) c[col] = diffusivity(rows.here[col], rows.at(col));
  }

  void find_coefficients(DenseView<T> u, Index row, const Diffusivity<T>& diffusivity) {
    if (row + 1 < rows_.end) keep(u, row + 1, copy_of(row + 1));
    T* c = coefficients_of(row);
    with_best_isa([&](auto) { fill_coefficients(around(row), cols_, diffusivity, c); });
    c[cols_] = 0;
  }

  double update(Index row, T* next) {
    const T* c = coefficients_of(row);
    const T* c_south = coefficients_of(row + 1);
    return sum_in_pieces<T>(cols_, [=, rows = around(row), rate = rate_](Index col) {
      const T value = diffused(rows.here[col], rows.at(col), c[col], c_south[col], c[col + 1], rate);
      next[col] = value;
      return value * value;
    });
  }

  Range rows_;
  Index cols_;
  T rate_;
  Array<T> kept_;
};

template <class T> class Omp : public CpuVariant<Srad, T> {
 public:
  explicit Omp(const Filter& filter) : filter_(filter), sums_(omp_get_max_threads()) {}

  void run(const Image<T>& in, Image<T>& out) override {
#pragma omp parallel num_threads(sums_.size())
    run_band(in.grey.view(), out.grey.view());
  }

 private:
  static constexpr T per_level = 1 / white;

  void run_band(DenseView<const T> image, DenseView<T> result) {
    Band<T> band(filter_, share_of(filter_.rows, omp_get_thread_num(), omp_get_num_threads()));
    const Index count = band.rows().size() * filter_.cols;
    const T* grey = image.data + band.rows().begin * filter_.cols;
    T* u = result.data + band.rows().begin * filter_.cols;

    // The grey level of the mean of J, found as an offset from the first pixel's.
    const T origin = image(0, 0);
    const double excess =
        sum_in_pieces<T>(count, [=](Index i) { return exp_minus_one((grey[i] - origin) * per_level); });
    const double level = origin + white * std::log1p(mean_of(excess, [] {}));

    double squares = sum_in_pieces<T>(count, [=](Index i) {
      const T value = exp_minus_one(static_cast<T>(grey[i] - level) * per_level);
      u[i] = value;
      return value * value;
    });
    for (Index step = 0; step < filter_.steps; ++step)
      squares = band.step(result, Diffusivity<T>(mean_of(squares, [&] { band.keep_halo(result); })));

    with_best_isa([=](auto) {
      for (Index i = 0; i < count; ++i) u[i] = static_cast<T>(level + white * log_of_one_plus(u[i]));
    });
  }

  // The mean over all pixels, from each thread's sum. No thread writes to the image during `meanwhile`.
  template <class Action> double mean_of(double own_sum, Action meanwhile) {
    sums_[omp_get_thread_num()] = own_sum;
#pragma omp barrier
    const double total = std::accumulate(sums_.begin(), sums_.begin() + omp_get_num_threads(), 0.0);
    meanwhile();
#pragma omp barrier
    return total / filter_.pixels();
  }

  const Filter& filter_;
  std::vector<double> sums_;
};

const auto registered = add_reference<Srad, Omp>({
    .name = "omp",
    .idea = "a thread a band of rows, and one pass a step, in place",
});

}  // namespace
}  // namespace dwarfbench::srad
