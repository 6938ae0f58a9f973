#include "dwarfs/nbody/md/md.hpp"

#include <numbers>

#include "common/workload/workload.hpp"
#include "dwarfs/nbody/md/md_check.hpp"
#include "dwarfs/nbody/md/md_input.hpp"

namespace dwarfbench::md {
namespace {

template <class T> double density_of(const System<T>& system) {
  return static_cast<double>(system.n) / system.box.x / system.box.y / system.box.z;
}

// Of one atom, if they were spread evenly.
template <class T> double neighbours_within(double radius, const System<T>& system) {
  const double volume = 4 * std::numbers::pi / 3 * radius * radius * radius;
  return std::min(density_of(system) * volume, static_cast<double>(system.n - 1));
}

template <class T> struct Problem {
  System<T> shape;
  Configuration<T> operands;

  // The input and the output; the reference's sorted copies, cells and padded list; and the check's doubles.
  static double bytes_needed(const Request& request) {
    const System<T> system = system_of<T>(request);
    const double list = 1.25 * neighbours_within(system.cutoff + system.skin, system) * sizeof(int);
    return static_cast<double>(system.n) * (22 * sizeof(T) + 16 * sizeof(double) + list);
  }

  explicit Problem(Request& request)
      : shape(system_of<T>(request)), operands(configuration_of(shape, request)) {
    request.params.set("n", shape.n);
    if (!request.files.empty() && request.files[0].has("box")) request.params.erase("density");
  }

  Forces<T> make_output() const { return {Array<Vec3<T>>(shape.n), Array<T>(shape.n)}; }

  // An atom's share of a pair takes 24 flops. An atom's position is read, and its force and energy written.
  Work work() const {
    const auto n = static_cast<double>(shape.n);
    return {.flops = 24 * n * neighbours_within(shape.cutoff, shape), .bytes = 7 * sizeof(T) * n, .items = n};
  }

  Dataset to_dataset() const {
    Dataset dataset;
    dataset.borrow("position", element_type_of<T>(), operands.position.data(), {shape.n, 3});
    dataset.borrow("listed_position", element_type_of<T>(), operands.listed.data(), {shape.n, 3});
    dataset.borrow("box", element_type_of<T>(), &shape.box, {3});
    return dataset;
  }

  Values summarize(const Configuration<T>& /*in*/, const Forces<T>& out) const {
    const auto squared = [&](Index i) { return out.force[i].template as<double>().squared(); };
    return {{"energy", sum_of(out.energy, one_process)},
            {"force_norm", std::sqrt(sum_over(shape.n, squared))},
            {"max_force", std::sqrt(max_over(shape.n, squared))}};
  }
};

const auto registered = add_workload<Md, Problem, Check>({
    .dwarf = "nbody",
    .about = "Lennard-Jones forces in a periodic box, with the neighbour list built",
    .rate_unit = "Gatom/s",
    .params =
        {{.name = "n", .help = "atoms", .most = most_atoms, .generator = true},
         {.name = "density",
          .help = "atoms in a unit of volume, which sets the side of a cubic box",
          .fallback = 0.8442,
          .least = 1e-12,
          .most = 100},
         {.name = "cutoff", .help = "the range of the force", .fallback = 2.5, .least = 0.1, .most = 1000},
         {.name = "skin",
          .help = "how far a list reaches past the cutoff",
          .fallback = 0.3,
          .least = 0,
          .most = 1000},
         {.name = "jitter",
          .help = "how far an atom may be from its lattice site along an axis, in distances between sites",
          .fallback = 0.1,
          .least = 0,
          .most = 0.25,
          .generator = true}},
    .sizes = {.tiny = "n=1291", .small = "n=131072", .medium = "n=1048576", .large = "n=4194304"},
    .awkward = {"n=1 density=0.001", "n=2 density=0.01 cutoff=2.9", "n=108", "n=257 jitter=0.25",
                "n=500 skin=0", "n=864 jitter=0", "n=333 skin=9", "n=2500 cutoff=5", "n=3001 density=0.05",
                "n=700 cutoff=0.5", "n=40 density=1e-9", "n=14001"},
    .reads_tables = true,
});

}  // namespace
}  // namespace dwarfbench::md
