// The polar method's factor sqrt(-2 ln t / t), to a few roundings, for t from 2^-1000 to just below 1.
// Any other t from 1 to 2 gives a meaningless result, and no fault.
#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include "common/gpu/launch.cuh"
#include "common/gpu/rsqrt.cuh"

namespace dwarfbench::ep {

// t = 2^e m, and m in [1/2, 1) falls into an interval that ends at c. Then ln t = e ln 2 + ln c + ln(1 - r),
// where r = 1 - m / c is so small that a short series does. No term is positive, so none cancels another.
struct LogTable {
  static constexpr int index_bits = 7;
  static constexpr int intervals = 1 << index_bits;
  static constexpr int terms = 7;   // r is below 2^-7, so the rest is r^7 / 8 of the sum: 2^-52 at most
  static constexpr int copies = 8;  // the lanes of one 16-byte access each have their own banks

  struct alignas(16) Entry {
    double reciprocal;  // 1 / c
    double square;      // -2 ln c
  };

  Entry entries[intervals][copies];

  static std::vector<Entry> on_host() {
    std::vector<Entry> table;
    for (int i = 1; i <= intervals; ++i) {
      const double reciprocal = 2.0 * intervals / (intervals + i);
      table.push_back({reciprocal, 2 * std::log(reciprocal)});
    }
    return table;
  }

  // The whole block must call this.
  __device__ void load(const Entry* table) {
    for (int i = threadIdx.x; i < intervals * copies; i += blockDim.x)
      entries[i / copies][i % copies] = table[i / copies];
    __syncthreads();
  }

  __device__ double minus_two_log(double t) const {
    const int high = __double2hiint(t);
    const double m = __hiloint2double((high & 0xfffff) | (1022 << 20), __double2loint(t));
    const Entry entry = entries[high >> (20 - index_bits) & (intervals - 1)][threadIdx.x % copies];
    const double r = fma(-m, entry.reciprocal, 1.0);
    double series = 2.0 / terms;
#pragma unroll
    for (int power = terms - 1; power > 0; --power) series = fma(series, r, 2.0 / power);
    return fma(series, r, fma(1022 - (high >> 20), 2 * std::numbers::ln2, entry.square));
  }

  // sqrt(s / t) = s / sqrt(s t), so one reciprocal root does for the division as well.
  __device__ double factor(double t) const {
    const double square = minus_two_log(t);
    return square * fast_rsqrt(square * t);
  }
};

}  // namespace dwarfbench::ep
