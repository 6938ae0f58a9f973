#include "dwarfs/spectral/ft/ft_plain.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/cpu/simd.hpp"

namespace dwarfbench::ft {
namespace {

constexpr int width = 8;

// One point of several lines.
struct Points {
  double re[width];
  double im[width];
};

// Before a stage, from[k * count + c] is frequency k of the points c, c + count, c + 2 count and so on. The
// stage joins p such sequences into one, by the definition.
void join(const Points* from, Points* to, int n, int count, int p, const Number* roots) {
  const int length = n / count;
  const int fewer = count / p;
  for (int k = 0; k < length * p; ++k) {
    const Points* terms = from + k % length * count;
    Points* sums = to + k * fewer;
    for (int r = 1, power = k; r < p; ++r, power = (power + k) % (length * p)) {
      const Number w = roots[power * fewer];
      for (int c = 0; c < fewer; ++c) {
        const Points& so_far = r == 1 ? terms[c] : sums[c];
        const Points& term = terms[r * fewer + c];
#pragma omp simd
        for (int l = 0; l < width; ++l) {
          sums[c].re[l] = so_far.re[l] + (w.re * term.re[l] - w.im * term.im[l]);
          sums[c].im[l] = so_far.im[l] + (w.re * term.im[l] + w.im * term.re[l]);
        }
      }
    }
  }
}

}  // namespace

Number turn(Index k, Index n) {
  k %= n;
  const double angle =
      2 * std::numbers::pi * static_cast<double>(2 * k > n ? k - n : k) / static_cast<double>(n);
  return {std::cos(angle), std::sin(angle)};
}

std::vector<int> primes_of(int n) {
  std::vector<int> primes;
  for (int p = 2; n > 1; ++p) {
    for (; n % p == 0; n /= p) primes.push_back(p);
  }
  return primes;
}

void plain_transform(const Number* from, Number* to, Index outer, int n, Index inner, int sign) {
  const auto roots = Array<Number>::from(n, [&](Index k) { return turn(n + sign * k, n); });
  const std::vector<int> primes = primes_of(n);
  const Index lines = outer * inner;
#pragma omp parallel if (lines * n > 4096)
  {
    std::vector<Points> points(n);
    std::vector<Points> spare(n);
#pragma omp for schedule(static)
    for (Index first = 0; first < lines; first += width) {
      const auto used = static_cast<int>(std::min<Index>(width, lines - first));
      Index start[width] = {};
      for (int l = 0; l < used; ++l) start[l] = (first + l) / inner * n * inner + (first + l) % inner;
      for (int j = 0; j < n; ++j) {
        for (int l = 0; l < used; ++l) {
          points[j].re[l] = from[start[l] + j * inner].re;
          points[j].im[l] = from[start[l] + j * inner].im;
        }
      }
      int count = n;
      for (const int p : primes) {
        with_best_isa([&](auto) { join(points.data(), spare.data(), n, count, p, roots.data()); });
        points.swap(spare);
        count /= p;
      }
      for (int k = 0; k < n; ++k) {
        for (int l = 0; l < used; ++l) to[start[l] + k * inner] = {points[k].re[l], points[k].im[l]};
      }
    }
  }
}

}  // namespace dwarfbench::ft
