#include "dwarfs/monte_carlo/ep/ep_check.hpp"

#include <array>
#include <bit>
#include <numbers>

#include "common/base/text.hpp"
#include "common/cpu/simd.hpp"

namespace dwarfbench::ep {
namespace {

// Candidates go a page at a time through short loops, which the compiler vectorizes.
constexpr int page = 256;
using Column = std::array<double, page>;

constexpr double border = 0x1p-46;  // 16 roundings of a number below 8

// From the state before a page to each of its numbers, x or y.
constexpr std::array<std::uint64_t, page> leaps_to(int coordinate) {
  std::array<std::uint64_t, page> leaps{};
  for (int i = 0; i < page; ++i) leaps[i] = NasRandom::leap(2 * i + coordinate + 1);
  return leaps;
}
constexpr std::array leaps = {leaps_to(0), leaps_to(1)};

// With t = 2^e m, ln m = 2 (s + s^3 / 3 + ...) for s = (m - 1) / (m + 1). A call to the library would keep
// the loop scalar.
double logarithm(double t) {
  const auto e = static_cast<int>(std::bit_cast<Index>(t * std::numbers::sqrt2) >> 52) - 1023;
  const double m = t * std::bit_cast<double>(Index{1023 - e} << 52);
  const double s = (m - 1) / (m + 1);
  double series = 0;
#pragma GCC unroll 16
  for (int power = 21; power > 1; power -= 2) series = (series + 1.0 / power) * (s * s);
  return e * std::numbers::ln2 + 2 * (s + s * series);
}

double pairwise_sum(Column& terms) {
#pragma GCC unroll 8
  for (int half = page / 2; half > 0; half /= 2) {
    for (int i = 0; i < half; ++i) terms[i] += terms[i + half];
  }
  return terms[0];
}

void count_rings(const Column& x, const Column& y, Replay& into) {
  std::array<int, page> ring;
  int on_borders = 0;
  for (int i = 0; i < page; ++i) {
    const double reach = std::max(std::abs(x[i]), std::abs(y[i]));
    ring[i] = static_cast<int>(reach + border);
    on_borders += ring[i] - static_cast<int>(reach - border);
  }
  into.on_borders += on_borders;
  for (int inner = 1, count = 1; inner <= rings && count > 0; ++inner) {
    count = 0;
    for (int i = 0; i < page; ++i) count += ring[i] >= inner ? 1 : 0;
    into.beyond[inner] += count;
  }
}

// The first `count` candidates of a page. Any other, and any that is rejected, becomes the pair (0, 0).
void replay_page(NasRandom start, int count, Replay& into) {
  Column point[2];
  for (int c = 0; c < 2; ++c) {
    for (int i = 0; i < page; ++i)
      point[c][i] = static_cast<double>(static_cast<Index>(start.state * leaps[c][i] & NasRandom::mask));
    for (int i = 0; i < page; ++i) point[c][i] = point[c][i] * 0x1p-45 - 1;
  }
  auto& [x, y] = point;
  std::fill(x.begin() + count, x.end(), 2);

  Index pairs = 0;
  Index largest_t = 0;  // positive numbers are in the order of their bits
  for (int i = 0; i < page; ++i) {
    const double t = x[i] * x[i] + y[i] * y[i];
    const Index accepted = t <= 1 ? 1 : 0;
    const double factor =
        static_cast<double>(static_cast<int>(accepted)) * std::sqrt(std::abs(2 * logarithm(t) / t));
    x[i] *= factor;
    y[i] *= factor;
    pairs += accepted;
    largest_t = std::max(largest_t, -accepted & std::bit_cast<Index>(t));
  }
  into.beyond[0] += pairs;
  into.largest_t = std::max(into.largest_t, std::bit_cast<double>(largest_t));
  count_rings(x, y, into);
  for (int c = 0; c < 2; ++c) into.sums[c].add(pairwise_sum(point[c]));
}

Replay replay_pages(NasRandom start, Index candidates, Range pages) {
  constexpr std::uint64_t to_next_page = leaps[1].back();
  Replay part;
  NasRandom random = start.after(2 * pages.begin * page);
  for (Index p = pages.begin; p < pages.end; ++p) {
    replay_page(random, static_cast<int>(std::min<Index>(page, candidates - p * page)), part);
    random.state = random.state * to_next_page & NasRandom::mask;
  }
  return part;
}

}  // namespace

Replay replay(NasRandom start, Index candidates) {
  std::vector<Replay> parts(replay_parts);
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < replay_parts; ++i) {
    const Range pages = share_of(ceil_div(candidates, page), i, replay_parts);
    parts[i] = with_best_isa([&](auto) { return replay_pages(start, candidates, pages); });
  }
  Replay whole;
  for (const Replay& part : parts) {
    for (int c = 0; c < 2; ++c) whole.sums[c].add(part.sums[c].value());
    for (int ring = 0; ring <= rings; ++ring) whole.beyond[ring] += part.beyond[ring];
    whole.on_borders += part.on_borders;
    whole.largest_t = std::max(whole.largest_t, part.largest_t);
  }
  return whole;
}

Verdict compare(const Tally& actual, const Replay& expected) {
  const auto pairs = static_cast<double>(expected.beyond[0]);
  WorstElement worst_count;
  double counted = 0;  // in floating point, where poisoned counts cannot overflow
  for (int ring = 0; ring < rings; ++ring) {
    const auto count = static_cast<double>(actual.counts[ring]);
    worst_count.consider(ring, count, static_cast<double>(expected.beyond[ring] - expected.beyond[ring + 1]),
                         static_cast<double>(expected.on_borders));
    counted += count;
  }
  Verdict by_rings = worst_count.verdict(one_process, "counts");
  if (!by_rings.passed()) return by_rings;
  if (counted != pairs) {
    return {std::abs(counted - pairs), 0,
            cat("there are ", actual.pairs(), " pairs, expected ", expected.beyond[0])};
  }

  // A pair lies sqrt(-2 ln t) from the origin, so near t = 1 it magnifies the rounding of t.
  const double magnification = pairs > 0 ? 1 / std::sqrt(-2 * std::log(expected.largest_t)) : 0;
  const double tolerance = unit_roundoff<double> * (8 * pairs + 64 * std::sqrt(pairs) + 4 * magnification);
  WorstElement worst_sum;
  for (int c = 0; c < 2; ++c)
    worst_sum.consider(c, actual.sums[c], expected.sums[c].value(), tolerance, std::sqrt(pairs));
  return worst_sum.verdict(one_process, "sums");
}

}  // namespace dwarfbench::ep
