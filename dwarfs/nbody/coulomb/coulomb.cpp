#include "dwarfs/nbody/coulomb/coulomb.hpp"

#include "common/base/text.hpp"
#include "common/workload/workload.hpp"
#include "dwarfs/nbody/atom_file.hpp"
#include "dwarfs/nbody/coulomb/coulomb_check.hpp"
#include "inputs/generators/philox.hpp"

namespace dwarfbench::coulomb {
namespace {

using nbody::AtomFile;

constexpr double largest_value = 1e9;  // of a coordinate or a charge, so that nothing overflows in f32

AtomFile file_of(const Request& request) { return AtomFile(request.files[0], {"charge"}); }

Extent extent_of(const Request& request) {
  const Values& params = request.params;
  return {request.files.empty() ? params.integer("atoms") : file_of(request).count(), params.integer("n"),
          params.real("softening")};
}

// Atoms anywhere in a cube, a tenth of one in each cubic angstrom as in a protein, of alternating sign.
template <class T> Array<Atom<T>> generate(Index count, std::uint64_t seed) {
  const double side = std::cbrt(10 * static_cast<double>(count));
  const RandomStream random{seed, 0};
  return Array<Atom<T>>::from(count, [&](Index i) {
    const Vec3<double> place{random.unit(i, 0), random.unit(i, 1), random.unit(i, 2)};
    return Atom<T>{(place * side).as<T>(), static_cast<T>((i % 2 == 0 ? 0.8 : -0.8) * random.unit(i, 3))};
  });
}

template <class T> Array<Atom<T>> read_atoms(const Request& request) {
  const AtomFile file = file_of(request);
  const Array<Vec3<double>> position = file.positions();
  const Array<double> charge = file.property("charge");
  for (Index i = 0; i < file.count(); ++i) {
    for (const double value : {position[i].x, position[i].y, position[i].z, charge[i]}) {
      if (std::abs(value) <= largest_value) continue;
      request.files[0].fail(cat("atom ", i, " (counting from 0) has a coordinate or charge of ", value,
                                ", beyond ", largest_value));
    }
  }
  return Array<Atom<T>>::from(
      file.count(), [&](Index i) { return Atom<T>{position[i].as<T>(), static_cast<T>(charge[i])}; });
}

// The lattice has the centre of the atoms' bounding box. Its coordinates are rounded here, once, so that
// every variant and the check mean the same points.
template <class T> void place_lattice(Molecule<T>& molecule, Index n, const Values& params) {
  const Array<Atom<T>>& atoms = molecule.atoms;
  double centre[3];
  double longest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double high = max_over(atoms.size(), [&](Index i) { return atoms[i].position[axis]; });
    const double low = -max_over(atoms.size(), [&](Index i) { return -atoms[i].position[axis]; });
    centre[axis] = (low + high) / 2;
    longest = std::max(longest, high - low);
  }
  const auto gaps = static_cast<double>(n - 1);
  molecule.spacing = params.real("spacing");
  if (molecule.spacing == 0 && n > 1) molecule.spacing = (longest + 2 * params.real("margin")) / gaps;
  molecule.ticks = Array<Vec3<T>>::from(n, [&](Index i) {
    const double offset = (static_cast<double>(i) - gaps / 2) * molecule.spacing;
    return Vec3<double>{centre[0] + offset, centre[1] + offset, centre[2] + offset}.as<T>();
  });
}

template <class T> struct Problem {
  Extent shape;
  Molecule<T> operands;

  // The output and the check's two doubles a point; the atoms, and their doubles while they are read.
  static double bytes_needed(const Request& request) {
    const Extent extent = extent_of(request);
    return static_cast<double>(extent.points()) * (sizeof(T) + sizeof(Sum)) +
           static_cast<double>(extent.atoms) * (sizeof(Atom<T>) + 10 * sizeof(double));
  }

  explicit Problem(Request& request) : shape(extent_of(request)) {
    if (request.params.real("spacing") > 0 && request.given.has("margin"))
      throw InputError("margin and spacing both decide the size of the lattice; give one of them");
    operands.atoms = request.files.empty() ? generate<T>(shape.atoms, request.seed) : read_atoms<T>(request);
    place_lattice(operands, shape.n, request.params);
    request.params.set("atoms", shape.atoms);
  }

  PotentialMap<T> make_output() const { return {shape.n, Array<T>(shape.points())}; }

  // Three differences, three squares and their two sums, a reciprocal root, and a multiply-add.
  Work work() const {
    const auto points = static_cast<double>(shape.points());
    const auto atoms = static_cast<double>(shape.atoms);
    return {.flops = 11 * points * atoms, .bytes = sizeof(T) * (points + 4 * atoms), .items = points * atoms};
  }

  Dataset to_dataset() const {
    std::vector<T> position;
    std::vector<T> charge;
    for (const Atom<T>& atom : operands.atoms) {
      position.insert(position.end(), {atom.position.x, atom.position.y, atom.position.z});
      charge.push_back(atom.charge);
    }
    Dataset dataset;
    dataset.keep("position", std::move(position), {shape.atoms, 3});
    dataset.keep("charge", std::move(charge));
    return dataset;
  }

  Values summarize(const Molecule<T>& in, const PotentialMap<T>& out) const {
    const Array<T>& values = out.potential;
    const Vec3<double> origin = in.ticks[0].template as<double>();
    return {{"sum", sum_of(values, one_process)},
            {"min", -max_over(values.size(), [&](Index i) { return -values[i]; })},
            {"max", max_over(values.size(), [&](Index i) { return values[i]; })},
            {"origin_x", origin.x},
            {"origin_y", origin.y},
            {"origin_z", origin.z},
            {"spacing", in.spacing}};
  }
};

const auto registered = add_workload<Coulomb, Problem, Check>({
    .dwarf = "nbody",
    .about = "the electrostatic potential of a molecule on a lattice, by direct summation",
    .rate_unit = "Ginteraction/s",
    .params = {{.name = "atoms", .help = "random charges in a cube", .generator = true},
               {.name = "n", .help = "lattice points along a side", .most = 65536},
               {.name = "margin",
                .help = "how far the lattice reaches past the atoms, in angstroms",
                .fallback = 5.0,
                .least = 0,
                .most = 1e6},
               {.name = "spacing",
                .help =
                    "between lattice points, in angstroms; 0 fits the lattice to the atoms and the margin",
                .fallback = 0.0,
                .least = 0,
                .most = 1e6},
               {.name = "softening",
                .help = "a length that is added, in quadrature, to every distance",
                .fallback = 1e-4,
                .least = 1e-9,
                .most = 1e6}},
    .sizes = {.tiny = "atoms=301 n=19",
              .small = "atoms=2048 n=64",
              .medium = "atoms=8192 n=128",
              .large = "atoms=16384 n=256"},
    .awkward = {"atoms=1 n=1", "atoms=1 n=3 margin=0", "atoms=128 n=32", "atoms=129 n=33 margin=0",
                "atoms=4097 n=5", "atoms=8300 n=2 softening=30", "atoms=5 n=131",
                "atoms=77 n=14 spacing=1000"},
    .reads_tables = true,
});

}  // namespace
}  // namespace dwarfbench::coulomb
