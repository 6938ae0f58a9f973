#include "dwarfs/nbody/barnes_hut/barnes_hut.hpp"

#include "common/base/text.hpp"
#include "common/workload/workload.hpp"
#include "dwarfs/nbody/barnes_hut/barnes_hut_check.hpp"
#include "dwarfs/nbody/simulation_input.hpp"

namespace dwarfbench::barnes_hut {
namespace {

constexpr Index most_bodies = (Index{1} << 30) - 1;  // so that an int can count the nodes

TreeSimulation shape_of(const Request& request) {
  const TreeSimulation shape{simulation_of(request), request.params.real("theta")};
  if (shape.n > most_bodies)
    throw Skip(cat("a tree holds ", most_bodies, " bodies, and there are ", shape.n));
  return shape;
}

template <class T> struct Problem {
  TreeSimulation shape;
  Bodies<T> operands;
  mutable double terms_a_body = -1;  // counted when first needed

  // The input, the output and a variant's tree; and the check's tree, sums and copies.
  static double bytes_needed(const Request& request) {
    return static_cast<double>(bodies_in(request)) *
           static_cast<double>(50 * sizeof(T) + 72 * sizeof(double));
  }

  explicit Problem(Request& request) : shape(shape_of(request)), operands(bodies_of<T>(request)) {}

  LastStep<T> make_output() const {
    const auto vectors = [&] { return Array<Vec3<T>>(shape.n); };
    return {{vectors(), vectors(), vectors()}, vectors()};
  }

  // As in gravity, an interaction counts 20 flops, and a body counts one with itself. A step reads 7 numbers
  // of a body and writes 12.
  Work work() const {
    if (terms_a_body < 0) {
      const Pulls<T> pulls(shape, widened(operands.position), {operands.mass.begin(), operands.mass.end()});
      const auto sample = pulls.on_a_sample(1024);
      terms_a_body = sum_over(std::ssize(sample), [&](Index k) { return sample[k].pull.terms; }) /
                     static_cast<double>(sample.size());
    }
    const double updates = static_cast<double>(shape.n) * static_cast<double>(shape.steps);
    const double interactions = (terms_a_body + 1) * updates;
    return {.flops = 20 * interactions, .bytes = 19 * sizeof(T) * updates, .items = interactions};
  }

  Dataset to_dataset() const { return bodies_dataset(operands); }

  Values summarize(const Bodies<T>& in, const LastStep<T>& out) const {
    const auto wide = [](const Vec3<T>& v) { return v.template as<double>(); };
    const auto kinetic = [&](Index i) { return in.mass[i] * wide(out.velocity[i]).squared() / 2; };
    const auto squared = [&](Index i) { return wide(out.acceleration[i]).squared(); };
    return {{"kinetic_energy", sum_over(shape.n, kinetic)},
            {"rms_acceleration", std::sqrt(sum_over(shape.n, squared) / static_cast<double>(shape.n))}};
  }
};

std::vector<Param> params() {
  std::vector<Param> all = simulation_params();
  all.push_back({.name = "theta",
                 .help = "the opening angle; 0 gives the direct sum",
                 .fallback = 0.5,
                 .least = 0,
                 .most = 1});
  return all;
}

const auto registered = add_workload<BarnesHut, Problem, Check>({
    .dwarf = "nbody",
    .about = "gravity by an octree, in which far cells pull as one mass",
    .rate_unit = "Ginteraction/s",
    .params = params(),
    .sizes = {.tiny = "n=301 steps=2",
              .small = "n=32768 steps=1",
              .medium = "n=1048576 steps=1",
              .large = "n=4194304 steps=1"},
    .awkward = {"n=1 steps=2 softening=0", "n=2 steps=40 dt=0.01", "n=33 steps=1 theta=1 softening=1e-15",
                "n=256 steps=1 softening=30", "n=513 steps=3 theta=0 softening=0",
                "n=5003 steps=1 theta=0.7 softening=0"},
    .reads_tables = true,
});

}  // namespace
}  // namespace dwarfbench::barnes_hut
