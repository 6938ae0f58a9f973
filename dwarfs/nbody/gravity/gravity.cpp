#include "dwarfs/nbody/gravity/gravity.hpp"

#include "common/workload/workload.hpp"
#include "dwarfs/nbody/gravity/gravity_check.hpp"
#include "dwarfs/nbody/gravity/gravity_energy.hpp"
#include "dwarfs/nbody/simulation_input.hpp"

namespace dwarfbench::gravity {
namespace {

template <class T> struct Problem {
  Simulation shape;
  Bodies<T> operands;
  const Group& group;
  mutable Energy<T> energy;

  // The input, the output and a variant's tiles; on several ranks, the ring's blocks; the check's doubles;
  // and the energy of each pair of tiles.
  static double bytes_needed(const Request& request) {
    const Index n = bodies_in(request);
    const auto own = static_cast<double>(ceil_div(n, request.group->size()));
    const int numbers = request.group->size() > 1 ? 20 + 37 : 20;
    return own * static_cast<double>(numbers * sizeof(T) + 48 * sizeof(double)) +
           own * static_cast<double>(n) / 65536;
  }

  explicit Problem(Request& request)
      : shape(simulation_of(request)), operands(bodies_of<T>(request)), group(*request.group) {}

  FinalState<T> make_output() const {
    const Index size = operands.owned.size();
    return {Array<Vec3<T>>(size), Array<Vec3<T>>(size), Array<Vec3<T>>(size)};
  }

  // An interaction counts 20 flops, by the field's custom. A step reads 7 numbers of a body and writes 9.
  Work work() const {
    const double updates = static_cast<double>(shape.n) * static_cast<double>(shape.steps);
    const double interactions = static_cast<double>(shape.n) * updates;
    return {.flops = 20 * interactions, .bytes = 16 * sizeof(T) * updates, .items = interactions};
  }

  Dataset to_dataset() const { return bodies_dataset(operands); }

  Values summarize(const Bodies<T>& in, const FinalState<T>& out) const {
    return {{"energy", energy.of(in, out, shape.softening, group)}};
  }
};

void grow(Values& params, int ranks) {
  params.set("n", static_cast<Index>(std::round(params.real("n") * std::sqrt(ranks))));
}

const auto registered = add_workload<Gravity, Problem, Check>({
    .dwarf = "nbody",
    .about = "gravity between all pairs of bodies",
    .rate_unit = "Ginteraction/s",
    .params = simulation_params(),
    .sizes = {.tiny = "n=301 steps=2",
              .small = "n=16384 steps=1",
              .medium = "n=131072 steps=1",
              .large = "n=262144 steps=1"},
    .awkward = {"n=1 steps=2 softening=0", "n=2 steps=40 dt=0.01", "n=33 steps=1 softening=1e-15",
                "n=256 steps=1 softening=30", "n=513 steps=3 softening=0", "n=1571 steps=1 softening=0"},
    .reads_tables = true,
    .grow = grow,
});

}  // namespace
}  // namespace dwarfbench::gravity
