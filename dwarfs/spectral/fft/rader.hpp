// Rader's method for a prime length n (1968), as setup plans it on the host.
//
// The powers of a generator g run through all of 1 to n - 1, modulo n. In that order the transform is
//
//   y[g^-k] = x[0] + sum over i of x[g^i] w^(g^(i - k)),   w = exp(-+2 pi i / n)
//
// which is a cyclic convolution of n - 1 points. If those have a large prime factor too, any length from
// 2 n - 3 on will do, padded with zeros.
//
// The input and the output are permuted anyway, so any further order comes free:
// - The filter can be stored in any order of frequencies. So the stages work in place, and never sort.
// - Where a stage's radix shares no factor with the points that remain, they are laid out by their remainders
//   (Good and Thomas), and need no twiddles: 1,008 = 16 x 9 x 7 has none at all.
// - The transform back is a forward one too, which only reverses its output.
#pragma once

#include <cstdint>

#include "dwarfs/spectral/fft/rader_factoring.hpp"
#include "dwarfs/spectral/fft/tables.hpp"

namespace dwarfbench::fft {

// Butterfly b of a stage takes `radix` slots, `stride` apart.
struct RaderStage {
  int radix;
  int stride;
  int butterflies;
  int factors;               // where its twiddles or its filter begin, or -1 if it has none
  std::uint32_t reciprocal;  // 2^31 / stride, rounded up, which divides any b exactly

  DWARFBENCH_HOST_DEVICE int group(int b) const { return std::uint64_t{2U * b} * reciprocal >> 32; }
  DWARFBENCH_HOST_DEVICE int first_slot(int b) const { return b + group(b) * (radix - 1) * stride; }
};

// Butterfly b's factor k lies at factor_index(b, radix) + k * factor_pitch: a warp reads neighbours, and the
// offsets are constants.
inline constexpr unsigned factor_pitch = 32;

DWARFBENCH_HOST_DEVICE inline unsigned factor_index(unsigned b, unsigned radix) {
  return b / factor_pitch * factor_pitch * radix + b % factor_pitch;
}

using RaderSlot = std::uint16_t;

template <class T> struct Rader {
  std::vector<RaderStage> stages;
  std::vector<Complex<T>> factors;  // twiddles for each b % stride, and the last stage's filter for each b
  std::vector<RaderSlot> scatter;   // where x[j] goes, and then the zeros; x[0] gets one more slot, the last
  std::vector<RaderSlot> gather;    // where y[k] ends up

  Rader(int n, const Factoring& factoring, bool inverse) : gather(n) {
    const int length = factoring.length();
    int stride = length;
    for (const int radix : factoring.radices) {
      stride /= radix;
      const auto reciprocal = static_cast<std::uint32_t>(ceil_div(Index{1} << 31, stride));
      stages.push_back({radix, stride, length / radix, -1, reciprocal});
    }

    const std::vector<int> power = powers_of_generator(n);
    std::vector<Complex<double>> filter(length);
    scatter.resize(length + 1);
    scatter[0] = gather[0] = length;
    for (int i = 0; i < n - 1; ++i) {
      const int inverse_power = power[(n - 1 - i) % (n - 1)];
      scatter[power[i]] = slot(i);
      gather[inverse_power] = slot((length - i) % length);
      // Term i of the filter is w^(g^-i), and it is needed at negative i too.
      filter[slot(i)] = unit_root<double>(inverse_power, n).flipped(inverse ? -1 : 1);
      filter[slot((length - i) % length)] = unit_root<double>(power[i], n).flipped(inverse ? -1 : 1);
    }
    for (int i = n - 1; i < length; ++i) scatter[i + 1] = slot(i);

    for (RaderStage& stage : stages) {
      const auto twiddle = [&, index = indices_by_slot(stage.stride)](int q, int k) {
        return unit_root<double>(has_twiddles(stage) ? Index{index[q]} * k : 0,
                                 Index{stage.radix} * stage.stride);
      };
      if (has_twiddles(stage)) add_factors(stage, stage.stride, twiddle);
      apply(stage, twiddle, filter);
    }
    RaderStage& last = stages.back();
    add_factors(last, last.butterflies,
                [&](int b, int k) { return filter[b * last.radix + k].scaled(1.0 / length); });
  }

 private:
  static bool has_twiddles(const RaderStage& stage) { return std::gcd(stage.radix, stage.stride) > 1; }

  template <class Factor> void add_factors(RaderStage& stage, int butterflies, const Factor& factor) {
    stage.factors = static_cast<int>(factors.size());
    factors.resize(factors.size() + round_up(butterflies, factor_pitch) * stage.radix);
    for (int b = 0; b < butterflies; ++b) {
      for (int k = 0; k < stage.radix; ++k) {
        const Complex<double> value = factor(b, k);
        factors[stage.factors + factor_index(b, stage.radix) + k * factor_pitch] = {static_cast<T>(value.re),
                                                                                    static_cast<T>(value.im)};
      }
    }
  }

  static std::vector<int> powers_of_generator(int n) {
    for (Index g = 2;; ++g) {
      std::vector<int> power = {1};
      for (Index next = g; next != 1; next = next * g % n) power.push_back(static_cast<int>(next));
      if (std::ssize(power) == n - 1) return power;
    }
  }

  // Of point i, in the whole convolution or in the part of it that `points` says the later stages see.
  RaderSlot slot(int i, int points = std::numeric_limits<int>::max()) const {
    int sum = 0;
    for (const RaderStage& stage : stages) {
      if (stage.stride >= points) continue;
      sum += (has_twiddles(stage) ? i / stage.stride : i % stage.radix) * stage.stride;
      i %= stage.stride;
    }
    return sum;
  }

  std::vector<int> indices_by_slot(int points) const {
    std::vector<int> indices(points);
    for (int i = 0; i < points; ++i) indices[slot(i, points)] = i;
    return indices;
  }

  // The filter goes through the same stages as the signal will, by direct sums.
  template <class Twiddle>
  static void apply(const RaderStage& stage, const Twiddle& twiddle, std::vector<Complex<double>>& points) {
    const std::vector<Complex<double>> before = points;
    const auto roots = roots_of_unity<double>(stage.radix);
    for (int b = 0; b < stage.butterflies; ++b) {
      const int first = stage.first_slot(b);
      for (int k = 0; k < stage.radix; ++k) {
        Complex<double> sum{};
        for (int j = 0; j < stage.radix; ++j)
          sum = sum + before[first + j * stage.stride] * roots[j * k % stage.radix];
        points[first + k * stage.stride] = sum * twiddle(b % stage.stride, k);
      }
    }
  }
};

}  // namespace dwarfbench::fft
