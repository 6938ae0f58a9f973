// One path as every variant computes it. `Math` supplies exp2.
#pragma once

#include <cmath>
#include <numbers>

#include "dwarfs/monte_carlo/options/options.hpp"

namespace dwarfbench::options {

// An option, ready for simulation. Logarithms are to base 2, which the hardware prefers.
template <class T> struct Terms {
  T drift;      // the mean of one step of the log price
  T deviation;  // and its standard deviation
  T per_step;   // 1 / steps
  T spot;       // spot and strike are negated for a put
  T strike;
  double discount;

  // Not max(), which would turn a NaN into a worthless path.
  DWARFBENCH_HOST_DEVICE T pays(T growth) const {
    const T gain = spot * growth - strike;
    return gain < 0 ? 0 : gain;
  }

  // Whether no step can pass 1/2. The counter-based normal numbers end at 6.8 in f32, and at 8.6 in f64.
  DWARFBENCH_HOST_DEVICE bool has_short_steps() const {
    return static_cast<T>(sizeof(T) == 4 ? 6.8 : 8.6) * deviation + std::abs(drift) <= T{0.5};
  }
};

template <class T> Array<Terms<T>> terms_of(const Array<Option>& options, int steps) {
  return Array<Terms<T>>::from(options.size(), [&](Index i) {
    const Option& o = options[i];
    const double dt = o.maturity / steps;
    const double sign = o.put ? -1 : 1;
    return Terms<T>{
        static_cast<T>(std::numbers::log2e * (o.rate - o.dividend - o.volatility * o.volatility / 2) * dt),
        static_cast<T>(std::numbers::log2e * o.volatility * std::sqrt(dt)),
        static_cast<T>(1.0 / steps),
        static_cast<T>(sign * o.spot),
        static_cast<T>(sign * o.strike),
        std::exp(-o.rate * o.maturity)};
  });
}

// 2^(step/2) + 2^(-step/2), from the series of the cosh. What is left out is below a rounding for steps to
// 1/2.
template <class T, int Power = 0>
DWARFBENCH_HOST_DEVICE T there_and_back(T step_squared, double coefficient = 2) {
  if constexpr (Power == (sizeof(T) == 4 ? 4 : 10)) {
    return static_cast<T>(coefficient);
  } else {
    constexpr double ratio = std::numbers::ln2 * std::numbers::ln2 / (4 * (Power + 1) * (Power + 2));
    return static_cast<T>(coefficient) +
           step_squared * there_and_back<T, Power + 2>(step_squared, coefficient * ratio);
  }
}

// Prices are relative to the spot.
template <class T, class Math> struct Path {
  T log_price = 0;
  T sum_of_logs = 0;
  T sum_of_prices = 0;

  // The drift joins the shock first: added to the log price alone, it would round the same way every time.
  DWARFBENCH_HOST_DEVICE void step(const Terms<T>& terms, T shock, bool asian) {
    log_price += shock + terms.drift;
    if (!asian) return;
    sum_of_logs += log_price;
    sum_of_prices += Math::exp2(log_price);
  }

  // Two steps of an Asian option that has_short_steps(), with one exponential midway between their prices.
  DWARFBENCH_HOST_DEVICE void two_short_steps(const Terms<T>& terms, T first_shock, T second_shock) {
    const T second = second_shock + terms.drift;
    log_price += first_shock + terms.drift;
    const T midway = log_price + T{0.5} * second;
    log_price += second;
    sum_of_logs += 2 * midway;
    sum_of_prices += Math::exp2(midway) * there_and_back(second * second);
  }

  // Sums over paths are in f64. In f32, a sum of 2^24 payoffs would no longer notice the next.
  DWARFBENCH_HOST_DEVICE Payoffs payoffs(const Terms<T>& terms, bool asian) const {
    const T geometric = terms.pays(Math::exp2(asian ? sum_of_logs * terms.per_step : log_price));
    return {asian ? terms.pays(sum_of_prices * terms.per_step) : geometric, geometric};
  }
};

}  // namespace dwarfbench::options
