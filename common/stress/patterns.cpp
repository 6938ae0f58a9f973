#include "common/stress/patterns.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>

namespace dwarfbench::stress {
namespace {

constexpr Word golden = 0x9e3779b97f4a7c15;  // odd, with bits that look random

Pattern scrambled(Index number) {
  const Word odd = 2 * static_cast<Word>(number) + 1;
  return {golden * odd, std::rotl(golden * golden * odd, 29)};
}

}  // namespace

Pattern sweep_pattern(Index sweep) {
  constexpr Index pairs = 5;
  const Index cycle = sweep / (2 * pairs);
  const std::array<Pattern, pairs> kinds = {
      scrambled(cycle),            // first, since it finds both stuck bits and address faults
      {1, 0},                      // each word's own index
      {0, 0},                      // zeros, then ones
      {0, 0x5555555555555555},     // neighbouring bits differ
      {0, Word{1} << cycle % 64},  // a walking one, then a walking zero
  };
  Pattern pattern = kinds.at(sweep / 2 % pairs);
  if (sweep % 2 == 1) pattern.mask = ~pattern.mask;
  return pattern;
}

Pattern transfer_pattern(Index round) { return scrambled(round); }

void Mismatches::add(const Mismatches& more) {
  if (count == 0) {
    *this = more;
  } else {
    count += more.count;
  }
}

void Mismatches::report_words(Round& round) const {
  round.errors = static_cast<Index>(count);
  if (count == 0) return;
  round.example = fmt::format("the word at byte {} is {:#018x}, not {:#018x}", where * Index{sizeof(Word)},
                              found, expected);
}

Range Step::within(Range words) const {
  const Range own = share_of(words.size(), part, parts);
  return {words.begin + own.begin, words.begin + own.end};
}

Round Step::round(Index words, double seconds, const Mismatches& wrong) const {
  const double bytes = checks ? static_cast<double>(words) * sizeof(Word) : 0;
  Round round{.work = 2 * bytes, .seconds = seconds, .checked_bytes = bytes};
  wrong.report_words(round);
  return round;
}

Step march_step(Index count, Index parts) {
  constexpr Index opening_sweeps = 3;
  const bool is_opening = count < opening_sweeps * parts;
  const Index sweep = is_opening ? count % opening_sweeps : count / parts;
  return {.part = is_opening ? count / opening_sweeps : count % parts,
          .parts = parts,
          .checks = sweep > 0,
          .expected = sweep_pattern(sweep > 0 ? sweep - 1 : 0),
          .next = sweep_pattern(sweep)};
}

}  // namespace dwarfbench::stress
