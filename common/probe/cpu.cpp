#include "common/probe/cpu.hpp"

#include <omp.h>

#include <algorithm>
#include <limits>

#include "common/base/stopwatch.hpp"
#include "common/cpu/simd.hpp"
#include "common/cpu/stream.hpp"
#include "common/cpu/topology.hpp"
#include "inputs/data/array.hpp"

namespace dwarfbench {
namespace {

// A ceiling is the best of a few runs: interference only ever slows one down.
template <class Run> double best_rate(double amount, Run run) {
  double best_s = std::numeric_limits<double>::infinity();
  for (int i = 0; i < 5; ++i) {
    const Stopwatch stopwatch;
    run();
    best_s = std::min(best_s, stopwatch.seconds());
  }
  return amount / best_s * 1e-9;
}

// Sets to[i] = element(i), each thread its own share.
template <class Element> void assign_in_parallel(double* to, Index count, Element element) {
#pragma omp parallel
  {
    const Range mine = share_of(count, omp_get_thread_num(), omp_get_num_threads());
    with_best_isa([=](auto) {
#pragma omp simd
      for (Index i = mine.begin; i < mine.end; ++i) to[i] = element(i);
    });
  }
}

// Independent chains of multiply-adds, enough to fill two pipelines of any current depth.
constexpr int chains = 12;
constexpr int rounds = 2'000'000;

template <class T, class Unit> T run_chains(T factor) {
  Simd<T, Unit> values[chains];
  for (int c = 0; c < chains; ++c) values[c] = Simd<T, Unit>{} + factor * static_cast<T>(c);
  for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
    for (auto& value : values) value = value * factor + factor;
  }
  Simd<T, Unit> sum{};
  for (const auto& value : values) sum += value;
  T total = 0;
  for (int lane = 0; lane < Unit::template lanes<T>; ++lane) total += sum[lane];
  return total;
}

template <class T> double peak_gflops() {
  const int lanes = with_best_isa([](auto isa) { return decltype(isa)::template lanes<T>; });
  volatile T opaque = 0.75;  // the compiler may neither know the factor nor drop the result
  return best_rate(2.0 * chains * rounds * lanes * omp_get_max_threads(), [&] {
    const T factor = opaque;
    T total = 0;
#pragma omp parallel reduction(+ : total)
    total += with_best_isa([=](auto isa) { return run_chains<T, decltype(isa)>(factor); });
    opaque = std::min(factor, total);
  });
}

}  // namespace

Values cpu_ceilings() {
  // Each pass touches six times the caches or more, so that next to none of it is found there.
  const Index count = 2 * cache_bytes() / Index{sizeof(double)};
  Array<double> memory(3 * count, 1.0);
  double* a = memory.data();
  const double* b = a + count;
  const double* c = b + count;
  const Index half = memory.size() / 2;
  const double bytes = static_cast<double>(memory.size()) * sizeof(double);

  volatile double sink = 0;
  const double one = sink + 1;  // a multiplication by it keeps the copy from becoming a call of memcpy
  return {
      {"read_gb_s", best_rate(bytes, [&] { sink = sum_in_parallel(memory); })},
      {"copy_gb_s",
       best_rate(bytes, [&] { assign_in_parallel(a, half, [=](Index i) { return one * a[half + i]; }); })},
      {"triad_gb_s",
       best_rate(bytes, [&] { assign_in_parallel(a, count, [=](Index i) { return b[i] + one * c[i]; }); })},
      {"f32_gflop_s", peak_gflops<float>()},
      {"f64_gflop_s", peak_gflops<double>()},
  };
}

}  // namespace dwarfbench
