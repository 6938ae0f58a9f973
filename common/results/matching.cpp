#include "common/results/matching.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "common/base/text.hpp"

namespace dwarfbench {
namespace {

bool on_card(const Record& row) { return row.backend != "cpu" && row.machine.gpu; }

std::string card_of(const Record& row) {
  return row.backend != "cpu" && row.machine.gpu ? row.machine.gpu->uuid : "";
}

bool is_one_machine(std::span<const Record> rows) {
  std::set<std::string> hosts;
  std::set<std::string> cards;
  for (const Record& row : rows) {
    hosts.insert(row.machine.host);
    if (on_card(row)) cards.insert(card_of(row));
  }
  return hosts.size() <= 1 && cards.size() <= 1;
}

// A row that never got as far as its input has no digest, and one that found no GPU has no card. They still
// match the row that had.
bool agree(const std::string& a, const std::string& b) { return a.empty() || b.empty() || a == b; }

// In what `other` is unlike `row`, of the same case and variant. Nothing, if they are alike.
std::string unlikeness(const Record& row, const Record& other) {
  std::vector<std::string> parts;
  if (!agree(row.input.digest, other.input.digest)) parts.emplace_back("another input digest");
  if (row.ranks != other.ranks) parts.push_back(cat("ranks=", other.ranks));
  if (row.threads != other.threads) parts.push_back(cat("threads=", other.threads));
  if (row.tuned != other.tuned) parts.emplace_back(other.tuned ? "--tuned" : "no --tuned");
  if (row.scaling != other.scaling)
    parts.push_back(cat(other.scaling.empty() ? "no" : other.scaling, " scaling"));
  if (row.machine.cache_policy != other.machine.cache_policy)
    parts.push_back(cat(other.machine.cache_policy, " caches"));
  return join(parts, ", ");
}

// The rows of one case and variant, with their repeats gathered.
class Family {
 public:
  void add(const Record& row, bool is_after) {
    std::vector<Repeats>& side = is_after ? after_ : before_;
    const auto same = std::ranges::find_if(side, [&](const Repeats& repeats) {
      const Record& first = *repeats.front();
      return row.machine.host == first.machine.host && card_of(row) == card_of(first) &&
             unlikeness(row, first).empty();
    });
    Repeats& repeats = same == side.end() ? side.emplace_back() : *same;
    // The first stands for them all, so it is one that has a digest, if any does.
    repeats.insert(repeats.empty() || repeats.front()->input.digest.empty() ? repeats.begin() : repeats.end(),
                   &row);
  }

  // Where each side is one machine, the two are set against each other, whichever they are.
  void match(bool one_each, std::vector<Match>& matches) const {
    std::set<const Repeats*> partnered;
    std::set<const Repeats*> stood_in;
    for (const Repeats& repeats : after_) {
      const Record& row = *repeats.front();
      Match match{.after = repeats, .place = one_each ? "" : place_of(row)};
      gather(row, partnered, match.before, [&](const Record& old) {
        return one_each || (old.machine.host == row.machine.host && agree(card_of(old), card_of(row)));
      });
      if (match.before.empty()) {
        // A node whose card is dead names none, and is known by its CPU.
        gather(row, stood_in, match.before, [&](const Record& old) {
          return on_card(row) ? hardware_of(old) == hardware_of(row)
                              : old.machine.cpu.model == row.machine.cpu.model;
        });
      }
      if (match.before.empty()) match.near_miss = near_miss(row, before_);
      matches.push_back(std::move(match));
    }
    for (const Repeats& repeats : before_) {
      // Among hosts that came back, one that did not is missed, even if it stood in for a newcomer.
      if (partnered.contains(&repeats) || (partnered.empty() && stood_in.contains(&repeats))) continue;
      const Record& row = *repeats.front();
      matches.push_back({repeats, {}, one_each ? "" : place_of(row), near_miss(row, after_)});
    }
  }

 private:
  template <class Fits>
  void gather(const Record& row, std::set<const Repeats*>& used, Repeats& into, Fits fits) const {
    for (const Repeats& repeats : before_) {
      if (!fits(*repeats.front()) || !unlikeness(row, *repeats.front()).empty()) continue;
      into.insert(into.end(), repeats.begin(), repeats.end());
      used.insert(&repeats);
    }
  }

  static std::string place_of(const Record& row) {
    return on_card(row) ? cat(row.machine.host, " ", card_of(row).substr(0, 12)) : row.machine.host;
  }

  static std::string near_miss(const Record& row, const std::vector<Repeats>& others) {
    const bool has_like = std::ranges::any_of(
        others, [&](const Repeats& other) { return unlikeness(row, *other.front()).empty(); });
    if (has_like) return "another machine";
    return others.empty() ? "" : unlikeness(row, *others.front().front());
  }

  std::vector<Repeats> before_;
  std::vector<Repeats> after_;
};

}  // namespace

std::string hardware_of(const Record& row) {
  if (row.backend == "cpu") return row.machine.cpu.model;
  return row.machine.gpu ? row.machine.gpu->name : "no GPU";
}

std::vector<Match> match_rows(std::span<const Record> before, std::span<const Record> after) {
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  std::vector<Family> families;
  for (const bool is_after : {true, false}) {
    for (const Record& row : is_after ? after : before) {
      const auto [place, is_new] = places.try_emplace({row.case_id, row.variant}, families.size());
      if (is_new) families.emplace_back();
      families[place->second].add(row, is_after);
    }
  }
  const bool one_each = is_one_machine(before) && is_one_machine(after);
  std::vector<Match> matches;
  for (const Family& family : families) family.match(one_each, matches);
  return matches;
}

}  // namespace dwarfbench
