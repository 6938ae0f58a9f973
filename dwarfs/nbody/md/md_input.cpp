#include "dwarfs/nbody/md/md_input.hpp"

#include <numbers>
#include <numeric>

#include "common/base/console.hpp"
#include "common/base/text.hpp"
#include "dwarfs/nbody/atom_file.hpp"
#include "inputs/generators/philox.hpp"

namespace dwarfbench::md {
namespace {

using nbody::AtomFile;

Vec3<double> box_of(const Request& request, Index n) {
  if (request.files.empty() || !request.files[0].has("box")) {
    const double side = std::cbrt(static_cast<double>(n) / request.params.real("density"));
    return {side, side, side};
  }
  const Dataset& file = request.files[0];
  if (request.given.has("density")) file.fail("the file has a box, so the density cannot be set");
  if (file.length("box") != 3) file.fail(cat("'box' must hold three sides, not ", file.length("box")));
  const Array<double> sides = file.read<double>("box");
  for (const double side : sides) {
    if (side <= 0 || side > longest_side)
      file.fail(cat("a side of the box is ", side, "; it must be above 0 and at most ", longest_side));
  }
  return {sides[0], sides[1], sides[2]};
}

// The image in the box. It is found before rounding, so an atom from far outside keeps its digits.
template <class T> Vec3<T> wrapped(Vec3<double> position, Vec3<double> box) {
  const auto along = [&](int axis) {
    const double rest = std::fmod(position[axis], box[axis]);
    const auto inside = static_cast<T>(rest < 0 ? rest + box[axis] : rest);
    return inside < static_cast<T>(box[axis]) ? inside : T{};
  };
  return {along(0), along(1), along(2)};
}

template <class T> double distance_moved(Vec3<T> from, Vec3<T> to, Vec3<T> box) {
  const auto along = [&](int axis) {
    const double straight = std::abs(static_cast<double>(to[axis]) - from[axis]);
    return std::min(straight, box[axis] - straight);
  };
  return std::sqrt(Vec3<double>{along(0), along(1), along(2)}.squared());
}

Vec3<double> in_centred_cube(RandomStream random, Index i) {
  const PhiloxBlock bits = random.block(i);
  return Vec3<std::uint32_t>{bits.word[0], bits.word[1], bits.word[2]}.as<double>() * 0x1p-31 -
         Vec3{1., 1., 1.};
}

// The smallest face-centred cubic lattice that has a site for every atom. Steps by the golden section spread
// the vacancies evenly, and leave the atoms in no spatial order, as diffusion does.
template <class T> Configuration<T> generate(const System<T>& system, const Request& request) {
  Index cubes = 1;
  while (4 * cubes * cubes * cubes < system.n) ++cubes;
  const Index sites = 4 * cubes * cubes * cubes;
  auto stride = static_cast<Index>(static_cast<double>(sites) / std::numbers::phi);
  while (std::gcd(stride, sites) != 1) ++stride;

  const Vec3<double> box = system.box.template as<double>();
  const double half_edge = box.x / static_cast<double>(2 * cubes);
  const double jitter = request.params.real("jitter") * std::numbers::sqrt2 * half_edge;
  Configuration<T> atoms;
  atoms.position = Array<Vec3<T>>::from(system.n, [&](Index i) {
    const Index site = i * stride % sites;
    const Index y = site / cubes % (2 * cubes);
    const Index z = site / cubes / (2 * cubes);
    const Vec3<Index> half_edges{2 * (site % cubes) + (y + z) % 2, y, z};
    return wrapped<T>(half_edges.as<double>() * half_edge + in_centred_cube({request.seed, 0}, i) * jitter,
                      box);
  });
  atoms.listed = Array<Vec3<T>>::from(system.n, [&](Index i) {
    const Vec3<T> now = atoms.position[i];
    const Vec3<double> move = in_centred_cube({request.seed, 1}, i) * (system.skin / 2 / std::numbers::sqrt3);
    const Vec3<T> then = wrapped<T>(now.template as<double>() - move, box);
    return distance_moved(then, now, system.box) <= system.skin / 2 ? then : now;  // rounding may add to it
  });
  return atoms;
}

template <class T> Configuration<T> read_atoms(const System<T>& system, const Request& request) {
  const Dataset& dataset = request.files[0];
  const AtomFile file(dataset);
  const Vec3<double> box = box_of(request, system.n);
  if (!dataset.has("box")) {
    inform(cat(dataset.origin, ": no box, so density=", request.params.real("density"),
               " makes it a cube of side ", box.x));
  }
  const auto in_box = [&](const Array<Vec3<double>>& given) {
    return Array<Vec3<T>>::from(system.n, [&](Index i) { return wrapped<T>(given[i], box); });
  };
  const Array<Vec3<double>> position = file.positions();
  Configuration<T> atoms{in_box(position), dataset.has("listed_position")
                                               ? in_box(file.vectors("listed_position"))
                                               : in_box(position)};
  for (Index i = 0; i < system.n; ++i) {
    const double moved = distance_moved(atoms.listed[i], atoms.position[i], system.box);
    if (moved <= system.skin / 2) continue;
    dataset.fail(cat("atom ", i, " (counting from 0) is ", moved,
                     " from its listed_position, more than half the skin of ", system.skin,
                     ", so the list would be out of date"));
  }
  return atoms;
}

}  // namespace

template <class T> System<T> system_of(const Request& request) {
  const Values& params = request.params;
  const Index n = request.files.empty() ? params.integer("n") : AtomFile(request.files[0]).count();
  if (n > most_atoms) request.refuse(cat("that is ", n, " atoms, and the most is ", most_atoms));
  const System<T> system{n, box_of(request, n).template as<T>(), static_cast<T>(params.real("cutoff")),
                         params.real("skin")};
  if (const T side = std::min({system.box.x, system.box.y, system.box.z}); side < 2 * system.cutoff) {
    request.refuse(
        cat("the box is ", side, " wide, less than twice the cutoff of ", system.cutoff,
            ", so an atom could meet two images of another; take a larger box or a shorter cutoff"));
  }
  return system;
}

template <class T> Configuration<T> configuration_of(const System<T>& system, const Request& request) {
  return request.files.empty() ? generate(system, request) : read_atoms(system, request);
}

template System<float> system_of(const Request&);
template System<double> system_of(const Request&);
template Configuration<float> configuration_of(const System<float>&, const Request&);
template Configuration<double> configuration_of(const System<double>&, const Request&);

}  // namespace dwarfbench::md
