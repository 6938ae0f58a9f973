// A candidate in each vector lane, with the rungs' generator, and their one reciprocal root. No lane
// branches: a rejected candidate is computed like any other, and then masked. A lane packs its ten counts
// into one word.

#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "common/cpu/simd.hpp"
#include "dwarfs/monte_carlo/ep/coordinates.hpp"
#include "dwarfs/monte_carlo/ep/ep.hpp"
#include "dwarfs/monte_carlo/series.hpp"

namespace dwarfbench::ep {
namespace {

constexpr int lanes = 64;  // several vectors, whose long chains of operations overlap
constexpr int count_bits = 6;
constexpr int most_packed = (1 << count_bits) - 1;
constexpr Index batch_candidates = Index{1} << 16;

// The estimate in f32 is quick, and one step of third order gives the rest.
double reciprocal_root(double x) {
  const double y = 1 / std::sqrt(static_cast<float>(x));
  const double residual = 1 - x * y * y;
  return y + y * residual * (0.5 + 0.375 * residual);
}

// Lane l has the candidates l, l + lanes and so on.
class Bundle {
 public:
  explicit Bundle(NasRandom start) {
    constexpr std::uint64_t period = std::uint64_t{1} << (NasRandom::bits - 2);
    constexpr std::uint64_t back = NasRandom::leap(period - 2 * lanes);  // since a draw begins with a leap
    start.state = start.state * back & NasRandom::mask;
    for (int i = 0; i < 2 * lanes; ++i) {
      start.next();
      random_[i % 2][i / 2] = Coordinates(start);
    }
  }

  // Takes `draws` candidates in every lane, and tallies those of the first `used`.
  void add_to(Tally& tally, Index draws, int used) {
    double sums[2][lanes] = {};
    for (Index done = 0; done < draws; done += most_packed) {
      std::uint64_t packed[lanes] = {};
      for (Index i = done; i < std::min(draws, done + most_packed); ++i) draw(sums, packed);
      for (int ring = 0; ring < rings; ++ring) {
        std::uint64_t count = 0;
        for (int lane = 0; lane < used; ++lane) count += packed[lane] >> (ring * count_bits) & most_packed;
        tally.counts[ring] += static_cast<Index>(count);
      }
    }
    for (int c = 0; c < 2; ++c) tally.sums[c] += std::accumulate(sums[c], sums[c] + used, 0.0);
  }

 private:
  // The loops are short, so that the processor can overlap their iterations.
  void draw(double (&sums)[2][lanes], std::uint64_t (&packed)[lanes]) {
    constexpr std::uint64_t leap = NasRandom::leap(2 * lanes);
    alignas(64) double x[lanes];
    alignas(64) double y[lanes];
    alignas(64) double t[lanes];
    alignas(64) double square[lanes];  // of the pair's distance from the origin; negative if it is rejected
    alignas(64) double root[lanes];
    for (int lane = 0; lane < lanes; ++lane) {
      x[lane] = random_[0][lane].next(leap);
      y[lane] = random_[1][lane].next(leap);
      t[lane] = x[lane] * x[lane] + y[lane] * y[lane];
    }
    for (int lane = 0; lane < lanes; ++lane)
      square[lane] = -2 * std::numbers::ln2 * monte_carlo::SeriesMath<double>::log2(t[lane]);
    for (int lane = 0; lane < lanes; ++lane) root[lane] = reciprocal_root(std::abs(square[lane]) * t[lane]);
    for (int lane = 0; lane < lanes; ++lane) {
      const std::uint64_t accepted = ~std::bit_cast<std::uint64_t>(square[lane]) >> 63;
      const auto factor =
          std::bit_cast<double>(std::bit_cast<std::uint64_t>(square[lane] * root[lane]) & -accepted);
      sums[0][lane] += x[lane] * factor;
      sums[1][lane] += y[lane] * factor;
      const auto ring = static_cast<int>(std::max(std::abs(x[lane]), std::abs(y[lane])) * factor);
      packed[lane] += accepted << static_cast<std::uint64_t>(ring * count_bits);
    }
  }

  alignas(64) Coordinates random_[2][lanes];
};

Tally tally_of(NasRandom start, Index candidates) {
  Tally tally{};
  Bundle bundle(start);
  bundle.add_to(tally, candidates / lanes, lanes);
  bundle.add_to(tally, 1, static_cast<int>(candidates % lanes));
  return tally;
}

#pragma omp declare reduction(+ : Tally : omp_out += omp_in) initializer(omp_priv = Tally{})

template <class T> struct Omp : CpuVariant<Ep, T> {
  explicit Omp(const Experiment& shape) : candidates(shape.candidates) {}

  void run(const NasRandom& in, Tally& out) override {
    Tally total{};
#pragma omp parallel for schedule(dynamic) reduction(+ : total)
    for (Index first = 0; first < candidates; first += batch_candidates) {
      const Index count = std::min(batch_candidates, candidates - first);
      total += with_best_isa([&](auto) { return tally_of(in.after(2 * first), count); });
    }
    out = total;
  }

  Index candidates;
};

const auto registered = add_reference<Ep, Omp>({
    .name = "omp",
    .idea = "a candidate in each vector lane, with polynomial maths and packed counts",
});

}  // namespace
}  // namespace dwarfbench::ep
