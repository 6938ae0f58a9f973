#include "dwarfs/grid/srad/srad_check.hpp"

#include <omp.h>

#include <vector>

#include "common/base/text.hpp"
#include "common/cpu/simd.hpp"

namespace dwarfbench::srad {
namespace {

// A row of J with those above and below it. Beyond the image, a row is the edge row itself.
struct Rows {
  Rows(const Dense<double>& j, Index row)
      : north(&j.view()(std::max<Index>(row - 1, 0), 0)),
        here(&j.view()(row, 0)),
        south(&j.view()(std::min(row + 1, j.rows - 1), 0)),
        last(j.cols - 1) {}

  // Calls visit(col, west, east), and lets the compiler vectorize all but the two ends.
  template <class Visit> void for_each_col(Visit visit) const {
    visit(0, 0, std::min<Index>(1, last));
    visit(last, std::max<Index>(0, last - 1), last);
#pragma omp simd
    for (Index col = 1; col < last; ++col) visit(col, col - 1, col + 1);
  }

  const double* north;
  const double* here;
  const double* south;
  Index last;
};

void find_coefficients(const Rows rows, double q0_squared, double* c) {
  const double scale = q0_squared * (1 + q0_squared);
  rows.for_each_col([=](Index col, Index west, Index east) {
    const double j = rows.here[col];
    const double dn = rows.north[col] - j;
    const double ds = rows.south[col] - j;
    const double dw = rows.here[west] - j;
    const double de = rows.here[east] - j;
    const double inverse = 1 / j;
    const double g = (dn * dn + ds * ds + dw * dw + de * de) * inverse * inverse;
    const double l = (dn + ds + dw + de) * inverse;
    const double q_squared = (g / 2 - l * l / 16) / ((1 + l / 4) * (1 + l / 4));
    const double excess = q_squared - q0_squared;
    c[col] = scale / (scale + (excess + std::abs(excess)) / 2);  // without a negative excess, c is in [0, 1]
  });
}

void diffuse(const Rows rows, const double* c, const double* c_south, double lambda, double* next) {
  rows.for_each_col([=](Index col, Index west, Index east) {
    const double j = rows.here[col];
    next[col] = j + lambda / 4 *
                        (c[col] * (rows.north[col] - j) + c_south[col] * (rows.south[col] - j) +
                         c[col] * (rows.here[west] - j) + c[east] * (rows.here[east] - j));
  });
}

// The mean and the variance of a row, and then of the image, each in two passes.
struct Moments {
  double mean;
  double variance;
};

Moments moments_of(const double* values, Index count) {
  constexpr Index piece = 256;  // short sums lose few digits
  const auto average = [=](auto term) {
    CompensatedSum total;
    for (Index first = 0; first < count; first += piece) {
      const Index end = std::min(first + piece, count);
      double sum = 0;
#pragma omp simd reduction(+ : sum)
      for (Index i = first; i < end; ++i) sum += term(values[i]);
      total.add(sum);
    }
    return total.value() / static_cast<double>(count);
  };
  const double mean = values[0] + average([origin = values[0]](double x) { return x - origin; });
  return {mean, average([=](double x) { return (x - mean) * (x - mean); })};
}

class Diffusion {
 public:
  template <class T>
  explicit Diffusion(const Dense<T>& grey)
      : j(grey.rows, grey.cols, grey.owned,
          Array<double>::from(grey.values.size(), [&](Index i) { return std::exp(grey.values[i] / white); })),
        before(grey.rows, grey.cols, grey.owned),
        means_(grey.rows),
        variances_(grey.rows) {
#pragma omp parallel for schedule(static)
    for (Index row = 0; row < j.rows; ++row) measure(row);
  }

  void step(double lambda) {
    const Moments between = moments_of(means_.data(), j.rows);
    const double variance = between.variance + moments_of(variances_.data(), j.rows).mean;
    // A constant image has nothing to diffuse, and any q0 will do.
    const double q0_squared = variance > 0 ? variance / (between.mean * between.mean) : 1;
    std::swap(before, j);
#pragma omp parallel if (j.values.size() > 4096)
    {
      const Range band = share_of(j.rows, omp_get_thread_num(), omp_get_num_threads());
      if (band.size() > 0) with_best_isa([&](auto) { step_band(band, q0_squared, lambda); });
    }
  }

  Dense<double> j;
  Dense<double> before;  // the last step

 private:
  void step_band(Range band, double q0_squared, double lambda) {
    std::vector<double> c(j.cols);
    std::vector<double> c_south(j.cols);
    find_coefficients({before, band.begin}, q0_squared, c.data());
    for (Index row = band.begin; row < band.end; ++row) {
      find_coefficients({before, std::min(row + 1, j.rows - 1)}, q0_squared, c_south.data());
      diffuse({before, row}, c.data(), c_south.data(), lambda, &j.view()(row, 0));
      measure(row);
      c.swap(c_south);
    }
  }

  void measure(Index row) {
    const Moments moments = moments_of(&j.view()(row, 0), j.cols);
    means_[row] = moments.mean;
    variances_[row] = moments.variance;
  }

  std::vector<double> means_;
  std::vector<double> variances_;
};

// The roundings that a run may be off by. The README gives the reasons.
double roundings_in(Index steps) {
  return 32 * static_cast<double>(1 + std::min<Index>(steps, 300)) + 2 * static_cast<double>(steps);
}

}  // namespace

template <class T>
Check<T>::Check(const Filter& filter, const Image<T>& in, const Group& group) : group_(&group) {
  Diffusion diffusion(in.grey);
  for (Index step = 0; step < filter.steps; ++step) diffusion.step(filter.lambda);

  const Array<T>& grey = in.grey.values;
  const Index pixels = grey.size();
  expected_ = std::move(diffusion.j);
  Array<double>& j = expected_.values;
  const double last_change =
      white * max_over(pixels, [&](Index i) { return std::abs(j[i] / diffusion.before.values[i] - 1); });
#pragma omp parallel for schedule(static)
  for (Index i = 0; i < pixels; ++i) j[i] = white * std::log(j[i]);

  const double brightest = max_over(pixels, [&](Index i) { return grey[i]; });
  const double range = brightest + max_over(pixels, [&](Index i) { return -grey[i]; });
  tolerance_ = roundings_in(filter.steps) * (unit_roundoff<T> * range + unit_roundoff<double> * white) +
               4 * unit_roundoff<T> * brightest;

  if (range > 0 && tolerance_ > 0.005 * norm2_of(j, group) / std::sqrt(filter.pixels())) {
    note_ = cat("rounding could move a pixel by ", significant(tolerance_, 2),
                " grey levels, so an error of 1% of the image's rms might pass the check");
  } else if (last_change < 2 * tolerance_) {
    note_ = "the last step moves no pixel by more than rounding could, so skipping it would pass the check";
  }
}

template <class T> Verdict Check<T>::operator()(const Image<T>& out) const {
  WorstElement worst;
#pragma omp parallel for schedule(static) reduction(worst_of : worst)
  for (Index i = 0; i < expected_.values.size(); ++i)
    worst.consider(i, out.grey.values[i], expected_.values[i], tolerance_, white);
  Verdict verdict = worst.verdict(*group_, "image", expected_.cols);
  verdict.note = note_;
  return verdict;
}

template class Check<float>;
template class Check<double>;

}  // namespace dwarfbench::srad
