#include "dwarfs/monte_carlo/photon/photon.hpp"

#include <omp.h>

#include "common/workload/workload.hpp"
#include "dwarfs/monte_carlo/photon/photon_check.hpp"
#include "dwarfs/monte_carlo/photon/photon_tissue.hpp"

namespace dwarfbench::photon {
namespace {

Experiment experiment_of(const Request& request) {
  const Values& params = request.params;
  return {.photons = params.integer("photons"),
          .layers = count_layers(request),
          .slices = static_cast<int>(params.integer("slices")),
          .rings = static_cast<int>(params.integer("rings")),
          .spacing = params.real("spacing")};
}

template <class T> struct Problem {
  Experiment shape;
  Tissue operands;

  // A set of tallies for each thread, one for the output, and three for the check.
  static double bytes_needed(const Request& request) {
    return (omp_get_max_threads() + 4.0) * experiment_of(request).tallies() * sizeof(Index);
  }

  explicit Problem(Request& request) : shape(experiment_of(request)), operands(make_tissue(request)) {}

  Tallies make_output() const { return {shape.slices, shape.rings, Array<Index>(shape.tallies())}; }

  // How many events a photon has is part of the answer, so no flops are counted.
  Work work() const { return {.items = static_cast<double>(shape.photons)}; }

  Dataset to_dataset() const { return tissue_dataset(operands); }

  Values summarize(const Tissue& /*in*/, const Tallies& out) const {
    const double launched = static_cast<double>(shape.photons) * full_weight;
    const auto share = [&](int tally) { return static_cast<double>(out.weights[tally]) / launched; };
    return {{"reflectance", share(specular) + share(reflected)},
            {"transmittance", share(transmitted)},
            {"absorbed", sum_over(shape.cells(), [&](Index cell) { return share(total_count + cell); })},
            {"specular", share(specular)},
            {"unfinished", share(unfinished)},
            {"roulette", share(roulette_lost) - share(roulette_gained)}};
  }
};

std::vector<Param> params() {
  std::vector<Param> all = tissue_params();
  all.insert(all.begin(), {.name = "photons", .help = "how many to launch", .most = most_photons});
  all.insert(
      all.end(),
      {{.name = "slices", .help = "of the absorption map, by depth", .fallback = Index{100}, .most = 1024},
       {.name = "rings", .help = "of the map, around the beam", .fallback = Index{100}, .most = 1024},
       {.name = "spacing",
        .help = "of slices and rings, in cm",
        .fallback = 0.002,
        .least = 1e-9,
        .most = 1e6}});
  return all;
}

const auto registered = add_workload<PhotonTransport, Problem, Check>({
    .dwarf = "monte_carlo",
    .about = "where light goes in layered tissue, by following photons",
    .rate_unit = "Gphoton/s",
    .params = params(),
    .sizes = {.tiny = "photons=5003",
              .small = "photons=500000",
              .medium = "photons=10000000",
              .large = "photons=100000000"},
    .awkward = {"photons=1", "photons=33 slices=1 rings=1", "g=0.75 thickness=0.02 index=1 slices=7 rings=13",
                "slices=211 rings=173 spacing=0.0003", "mu_a=0 thickness=0.05", "mu_s=0 thickness=0.1",
                "mu_a=0 mu_s=0 thickness=1 index=3", "g=1", "g=-1", "g=0.999999 thickness=0.3", "g=-0.999999",
                "g=1e-9", "g=0.9 thickness=0.03 index=1.2 index_above=1.6 index_below=1.4"},
    .least_rate = 1e4,
});

}  // namespace
}  // namespace dwarfbench::photon
