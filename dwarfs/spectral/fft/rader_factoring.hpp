// Chooses the length and the radices of Rader's convolution (see rader.hpp).
#pragma once

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

namespace dwarfbench::fft {

// The radices that have code. The last stage's neighbouring butterflies lie a radix apart, so odd ones suit
// it.
using OuterRadices =
    std::integer_sequence<int, 16, 9, 7, 5, 15, 12, 10, 8, 6, 4, 2, 11, 13, 17, 19, 23, 29, 31>;
using LastRadices = std::integer_sequence<int, 7, 9, 5, 3, 15, 11, 13, 16, 4, 2>;

// Registers set these limits.
template <class T> constexpr int largest_rader_radix = sizeof(T) == 4 ? 31 : 23;
inline constexpr int largest_twiddled_radix = 16;

template <int... Radix> std::vector<int> listed(std::integer_sequence<int, Radix...> /*radices*/) {
  return {Radix...};
}

// The stages of a convolution, and an estimate of the instructions that take a line through them once.
struct Factoring {
  std::vector<int> radices;
  double cost = std::numeric_limits<double>::infinity();

  int length() const { return std::accumulate(radices.begin(), radices.end(), 1, std::multiplies()); }
};

inline double stage_cost(int radix, int stride) {
  double per_point = 16;  // the way through shared memory
  int odd = radix;
  for (; odd % 2 == 0; odd /= 2) per_point += 2.3;
  if (odd > 1) per_point += odd + 2;
  if (std::gcd(radix, stride) > 1) per_point += 8;      // twiddles
  if (stride == 1) per_point += 2.0 * radix / odd - 2;  // bank conflicts
  return (per_point + 20.0 / radix) * radix * stride;
}

// The cheapest factoring of each length up to `longest`.
inline std::vector<Factoring> best_factorings(int longest, int largest_radix) {
  std::vector<Factoring> best(longest + 1);
  for (const int radix : listed(LastRadices{})) {
    if (radix <= longest) best[radix] = {{radix}, stage_cost(radix, 1)};
  }
  for (int stride = 2; stride <= longest; ++stride) {
    for (const int radix : listed(OuterRadices{})) {
      const bool has_code = radix <= (std::gcd(radix, stride) > 1 ? largest_twiddled_radix : largest_radix);
      const int length = radix * stride;
      if (!has_code || length > longest) continue;
      const double cost = stage_cost(radix, stride) + radix * best[stride].cost;
      Factoring& longer = best[length];
      if (cost >= longer.cost) continue;
      longer = {best[stride].radices, cost};
      longer.radices.insert(longer.radices.begin(), radix);
    }
  }
  return best;
}

// The cheapest convolution for the prime n that has at most `longest` points. It has no radices if none has.
template <class T> Factoring best_convolution(int n, int longest) {
  if (n - 1 > longest) return {};
  const std::vector<Factoring> factorings = best_factorings(std::min(longest, 3 * n), largest_rader_radix<T>);
  Factoring best = factorings[n - 1];
  for (int length = 2 * n - 3; length < std::ssize(factorings); ++length) {
    if (factorings[length].cost < best.cost) best = factorings[length];
  }
  return best;
}

}  // namespace dwarfbench::fft
