#include "dwarfs/monte_carlo/ep/ep.hpp"

#include <map>
#include <numbers>

#include "common/base/text.hpp"
#include "common/workload/workload.hpp"
#include "dwarfs/monte_carlo/ep/ep_check.hpp"

namespace dwarfbench::ep {
namespace {

constexpr std::uint64_t published_state = 271828183;
constexpr Index most_candidates = Index{1} << 40;  // an eighth of the generator's period

Index candidates_of(const Request& request) {
  if (!request.files.empty()) return request.files.front().integer("candidates", 1, most_candidates);
  const std::string& name = request.params.text("class");
  if (name == "custom") return request.params.integer("candidates");
  const std::map<std::string, int> powers = {{"S", 24}, {"W", 25}, {"A", 28}, {"B", 30}, {"C", 32}};
  return Index{1} << powers.at(name);
}

NasRandom stored_generator(const Dataset& file) {
  if (file.length("state") != 1)
    file.fail(cat("'state' must hold one number, but it holds ", file.length("state")));
  const Index state = file.read<Index>("state")[0];
  if (state < 1 || state > Index{NasRandom::mask} || state % 2 == 0)
    file.fail(cat("'state' must be an odd integer from 1 to 2^46 - 1, not ", state));
  return {static_cast<std::uint64_t>(state)};
}

template <class T> struct Problem {
  Experiment shape;
  NasRandom operands;

  static double bytes_needed(const Request& /*request*/) { return Check<T>::bytes_needed + sizeof(Tally); }

  explicit Problem(Request& request)
      : shape{candidates_of(request)},
        operands(request.files.empty() ? NasRandom::from_seed(request.seed, published_state)
                                       : stored_generator(request.files.front())) {
    if (!request.files.empty()) request.params.set("candidates", shape.candidates);
  }

  Tally make_output() const { return {}; }

  Work work() const {
    const auto candidates = static_cast<double>(shape.candidates);
    return {.flops = (7 + 8 * std::numbers::pi / 4) * candidates,
            .bytes = sizeof(NasRandom) + sizeof(Tally),
            .items = 2 * candidates};
  }

  Dataset to_dataset() const {
    Dataset dataset;
    dataset.keep("state", std::vector{static_cast<Index>(operands.state)});
    dataset.attributes.set("candidates", shape.candidates);
    return dataset;
  }

  Values summarize(const NasRandom& /*in*/, const Tally& out) const {
    return {{"pairs", out.pairs()}, {"sum_x", out.sums[0]}, {"sum_y", out.sums[1]}};
  }
};

void settle(Values& params, const Values& given) {
  if (given.has("candidates") && !given.has("class")) params.set("class", std::string("custom"));
}

const auto registered = add_workload<Ep, Problem, Check>({
    .dwarf = "monte_carlo",
    .about = "NAS EP: pairs of normal numbers by the polar method, summed and counted",
    .rate_unit = "Gnumber/s",
    .params = {{.name = "class",
                .help = "the NAS class: 2^24, 2^25, 2^28, 2^30 or 2^32 candidates",
                .fallback = std::string("S"),
                .choices = {"S", "W", "A", "B", "C", "custom"},
                .generator = true},
               {.name = "candidates",
                .help = "how many points are drawn; setting it makes the class custom",
                .fallback = Index{1} << 24,
                .most = most_candidates,
                .generator = true,
                .only_with = "class=custom"}},
    .sizes = {.tiny = "class=custom candidates=100003",
              .small = "class=W",
              .medium = "class=B",
              .large = "class=C"},
    .awkward = {"candidates=1", "candidates=2", "candidates=33", "candidates=4097", "candidates=3000017"},
    .settle = settle,
});

}  // namespace
}  // namespace dwarfbench::ep
