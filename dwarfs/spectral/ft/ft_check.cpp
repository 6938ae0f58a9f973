#include "dwarfs/spectral/ft/ft_check.hpp"

#include <numbers>
#include <numeric>

#include "common/base/text.hpp"
#include "common/workload/salt.hpp"
#include "inputs/generators/philox.hpp"

namespace dwarfbench::ft {
namespace {

const Number* numbers_in(const Array<double>& pairs) { return reinterpret_cast<const Number*>(pairs.data()); }

// Element [i][t] is what t + 1 steps leave of mode i of an axis of n.
Array<double> decays(const Box& box, int n) {
  return Array<double>::from(Index{n} * box.steps, [&](Index i) {
    const Index mode = i / box.steps;
    const double wave_number = 2 * std::numbers::pi * static_cast<double>(std::min(mode, n - mode));
    return std::exp(-box.alpha * wave_number * wave_number * static_cast<double>(i % box.steps + 1));
  });
}

// From one point of the checksum to the next, a wave advances by `phase / period` of a turn. This is the sum
// of that geometric series. Where the period divides the count of points, it is zero for all phases but one.
Number wave_at_points(Index phase, Index period) {
  if (phase == 0) return {checksum_points, 0};
  if (phase * checksum_points % period == 0) return {0, 0};
  const auto sine = [&](Index half_turns) {  // about the nearest zero, so that a small sine keeps its digits
    const Index nearest = (2 * half_turns + period) / (2 * period);
    const double rest = static_cast<double>(half_turns - nearest * period) / static_cast<double>(period);
    return (nearest % 2 == 0 ? 1 : -1) * std::sin(std::numbers::pi * rest);
  };
  return turn(phase * (checksum_points + 1), 2 * period) * (sine(phase * checksum_points) / sine(phase));
}

// Sums over x, then y, then z, which keeps each sum short.
std::vector<Number> predict_checksums(const Box& box, const Number* spectrum) {
  const int steps = box.steps;
  const Index period = std::lcm(std::lcm(Index{box.nx}, Index{box.ny}), Index{box.nz});
  const Array<double> along_x = decays(box, box.nx);
  const Array<double> along_y = decays(box, box.ny);
  const Array<double> along_z = decays(box, box.nz);
  const auto add = [&](Number* sums, const double* decay, const auto& term) {
    for (int t = 0; t < steps; ++t) sums[t] += term(t) * decay[t];
  };

  std::vector<Number> of_planes(static_cast<std::size_t>(box.nz) * steps);
#pragma omp parallel for schedule(static) if (box.points() > 4096)
  for (Index z = 0; z < box.nz; ++z) {
    for (Index y = 0; y < box.ny; ++y) {
      std::vector<Number> of_row(steps);
      // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no length is 0, and so neither is the period
      Index phase = (3 * y * (period / box.ny) + 5 * z * (period / box.nz)) % period;
      for (Index x = 0; x < box.nx; ++x, phase = (phase + period / box.nx) % period) {
        const Number wave = wave_at_points(phase, period);
        if (wave.re == 0 && wave.im == 0) continue;
        const Number term = spectrum[(z * box.ny + y) * box.nx + x] * wave;
        add(of_row.data(), &along_x[x * steps], [&](int) { return term; });
      }
      add(&of_planes[z * steps], &along_y[y * steps], [&](int t) { return of_row[t]; });
    }
  }
  std::vector<Number> checksums(steps);
  for (Index z = 0; z < box.nz; ++z)
    add(checksums.data(), &along_z[z * steps], [&](int t) { return of_planes[z * steps + t]; });
  for (Number& checksum : checksums) checksum = checksum * (1 / static_cast<double>(box.points()));
  return checksums;
}

Number dot(const Number* row, const Array<Number>& weights) {
  Number sum{};
  for (Index x = 0; x < weights.size(); ++x) sum += row[x] * weights[x];
  return sum;
}

// The Fourier matrix F is symmetric, so w . (F v) = (F w) . v along x. The other axes then transform those
// sums.
Array<Number> predict_rows(const Box& box, const Number* spectrum, const Array<Number>& weights) {
  const Box at_end{box.nx, box.ny, box.nz, 1, box.alpha * box.steps};
  const Array<double> along_x = decays(at_end, box.nx);
  const Array<double> along_y = decays(at_end, box.ny);
  const Array<double> along_z = decays(at_end, box.nz);
  Array<Number> of_modes(box.nx);
  plain_transform(weights.data(), of_modes.data(), 1, box.nx, 1, +1);
  for (int x = 0; x < box.nx; ++x) of_modes[x] = of_modes[x] * along_x[x];

  auto rows = Array<Number>::from(Index{box.nz} * box.ny, [&](Index row) {
    const double decay = along_y[row % box.ny] * along_z[row / box.ny];
    return dot(spectrum + row * box.nx, of_modes) * (decay / static_cast<double>(box.points()));
  });
  plain_transform(rows.data(), rows.data(), box.nz, box.ny, 1, +1);
  plain_transform(rows.data(), rows.data(), 1, box.nz, box.ny, +1);
  return rows;
}

// What rounding may do to one element, here and in a variant. A variant may multiply up each step's decay.
double allowance(const Box& box, double largest) {
  int terms = box.nx;  // of a row's sum
  for (const int n : {box.nx, box.ny, box.nz}) {
    for (const int prime : primes_of(n)) terms += 2 * prime;
  }
  const double underflow = 64 * static_cast<double>(box.points()) * std::numeric_limits<double>::denorm_min();
  return (16 + 8 * std::sqrt(terms) + box.steps) * unit_roundoff<double> * largest + underflow;
}

void consider(WorstElement& worst, Index index, Number actual, Number expected, double tolerance,
              double scale) {
  worst.consider(2 * index, actual.re, expected.re, tolerance, scale);
  worst.consider(2 * index + 1, actual.im, expected.im, tolerance, scale);
}

}  // namespace

Prediction::Prediction(const Box& box, const Initial& in)
    : box(box), largest(max_over(in.u.size(), [&](Index i) { return std::abs(in.u[i]); })) {
  if (2 * largest * static_cast<double>(box.points()) > checkable_limit<double>) {
    throw InputError(cat("the spectrum of ", box.points(), " values as large as ", largest,
                         " could be too large for f64"));
  }
  Array<Number> spectrum(box.points());
  plain_transform(numbers_in(in.u), spectrum.data(), Index{box.nz} * box.ny, box.nx, 1, -1);
  plain_transform(spectrum.data(), spectrum.data(), box.nz, box.ny, box.nx, -1);
  plain_transform(spectrum.data(), spectrum.data(), 1, box.nz, box.plane(), -1);

  constexpr Index angles = Index{1} << 32;
  const RandomStream random{check_salt, 0x46540001};
  weights = Array<Number>::from(box.nx, [&](Index x) { return turn(random.block(x).word[0], angles); });
  rows = predict_rows(box, spectrum.data(), weights);
  checksums = predict_checksums(box, spectrum.data());
}

Verdict Prediction::compare(const Solution& out) const {
  const double of_element = allowance(box, largest);

  // Points may repeat, so their errors may add up, and so may those of the additions.
  const double of_checksum =
      checksum_points * (of_element + checksum_points / 2.0 * unit_roundoff<double> * largest);
  WorstElement worst_step;
  for (int t = 0; t < box.steps; ++t)
    consider(worst_step, t, numbers_in(out.checksums)[t], checksums[t], of_checksum,
             checksum_points * largest);
  Verdict by_steps = worst_step.verdict(one_process, "checksums", 2);
  if (!by_steps.passed()) return by_steps;

  const double root = std::sqrt(box.nx);
  WorstElement worst_row;
#pragma omp parallel for schedule(static) reduction(worst_of : worst_row) if (box.points() > 4096)
  for (Index row = 0; row < rows.size(); ++row) {
    const Number actual = dot(numbers_in(out.field) + row * box.nx, weights);
    consider(worst_row, row, actual, rows[row], root * of_element, root * largest);
  }
  Verdict by_rows = worst_row.verdict(one_process, "the random projections of the field's rows", 2);

  // The rows' sums have about nx times the field's mean square.
  const double in_tolerances = sum_over(rows.size(), [&](Index row) {
    return std::pow(std::hypot(rows[row].re, rows[row].im) / (root * of_element), 2);
  });
  if (largest > 0 && 0.01 * std::sqrt(in_tolerances / (2 * static_cast<double>(box.points()))) < 2)
    by_rows.note =
        "the field has decayed so far that an element off by 1% could pass for the input's rounding";
  return by_rows;
}

}  // namespace dwarfbench::ft
