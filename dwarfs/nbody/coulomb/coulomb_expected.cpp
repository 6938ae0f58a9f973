// The check's own map. Summing every pair in f64 would take many times as long as `omp` does, so the lattice
// is cut into boxes. Atoms near a box are summed at each of its points. The potential of the others is smooth
// there: it is summed at a few Chebyshev nodes, and interpolated.

#include <array>
#include <numbers>

#include "common/cpu/simd.hpp"
#include "dwarfs/nbody/coulomb/coulomb_check.hpp"
#include "dwarfs/nbody/rows_of_doubles.hpp"

namespace dwarfbench::coulomb {
namespace {

// From an atom that is a box's width away, each further node divides the error by 2 + sqrt(5). Twelve leave
// less than a rounding of f32. In f64 so many would be needed that nothing would be saved.
constexpr Index box_side = 32;
constexpr int nodes = 12;

using Atoms = std::vector<Atom<double>>;
using Axis = std::vector<double>;
using Box = std::array<Axis, 3>;  // the points are all combinations, with x fastest

Index points_in(const Box& box) { return std::ssize(box[0]) * std::ssize(box[1]) * std::ssize(box[2]); }

// Adds the atoms' terms at the points of a box from the `first` on, as many as a row of doubles holds.
template <class Rows>
void add_at_points(const Atoms& atoms, double softening, const Box& box, Index first, Sum* sums) {
  using Row = typename Rows::Row;
  const Index width = std::ssize(box[0]);
  const Index height = std::ssize(box[1]);
  const Index count = std::min<Index>(Rows::count, points_in(box) - first);
  Row x{}, y{}, z{};
  for (Index i = 0; i < count; ++i) {
    x[i] = box[0][(first + i) % width];
    y[i] = box[1][(first + i) / width % height];
    z[i] = box[2][(first + i) / width / height];
  }

  for (std::size_t tile = 0; tile < atoms.size(); tile += tile_size) {
    Row value{}, size{};
    for (std::size_t j = tile; j < std::min(tile + tile_size, atoms.size()); ++j) {
      const Atom<double> atom = atoms[j];
      Row squared;
#pragma omp simd
      for (int i = 0; i < Rows::count; ++i) {
        const double dx = x[i] - atom.position.x, dy = y[i] - atom.position.y, dz = z[i] - atom.position.z;
        squared[i] = Rows::multiply_add(
            dx, dx, Rows::multiply_add(dy, dy, Rows::multiply_add(dz, dz, softening * softening)));
      }
      const Row inverse = Rows::inverse_roots(squared);
#pragma omp simd
      for (int i = 0; i < Rows::count; ++i) {
        value[i] = Rows::multiply_add(atom.charge, inverse[i], value[i]);
        size[i] = Rows::multiply_add(std::abs(atom.charge), inverse[i], size[i]);
      }
    }
    for (Index i = 0; i < count; ++i) {
      sums[first + i].value += value[i];
      sums[first + i].size += size[i];
    }
  }
}

template <class T>
void add_directly(const Atoms& atoms, double softening, const Box& box, std::vector<Sum>& sums) {
  with_best_isa([&]<class Unit>(Unit) {
    using Rows = nbody::RowsOfDoubles<Unit, T>;
    for (Index first = 0; first < points_in(box); first += Rows::count)
      add_at_points<Rows>(atoms, softening, box, first, sums.data());
  });
}

Axis chebyshev_nodes(const Axis& points) {
  Axis result(nodes);
  for (int k = 0; k < nodes; ++k) {
    const double fraction = (1 - std::cos(std::numbers::pi * (k + 0.5) / nodes)) / 2;
    result[k] = std::lerp(points.front(), points.back(), fraction);
  }
  return result;
}

// Takes the fastest index of `known` from the nodes to the points, and makes it the slowest.
std::vector<Sum> interpolate(const std::vector<Sum>& known, const Axis& from, const Axis& to) {
  const std::size_t lines = known.size() / nodes;
  std::vector<Sum> result(to.size() * lines);
  for (std::size_t point = 0; point < to.size(); ++point) {
    for (int k = 0; k < nodes; ++k) {
      double weight = 1;
      for (int other = 0; other < nodes; ++other) {
        if (other != k) weight *= (to[point] - from[other]) / (from[k] - from[other]);
      }
      for (std::size_t line = 0; line < lines; ++line) {
        result[point * lines + line].value += weight * known[line * nodes + k].value;
        result[point * lines + line].size += weight * known[line * nodes + k].size;
      }
    }
  }
  return result;
}

bool is_far(const Atom<double>& atom, const Box& box) {
  double gap_squared = 0;
  double widest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = box[axis].front();
    const double high = box[axis].back();
    if (low == high) return false;  // the nodes would coincide
    const double gap = atom.position[axis] - std::clamp(atom.position[axis], low, high);
    gap_squared += gap * gap;
    widest = std::max(widest, high - low);
  }
  return gap_squared >= widest * widest;
}

template <class T> std::vector<Sum> sums_in(const Box& box, const Array<Atom<T>>& atoms, double softening) {
  const Box coarse{chebyshev_nodes(box[0]), chebyshev_nodes(box[1]), chebyshev_nodes(box[2])};
  const bool saves_time = sizeof(T) == 4 && points_in(coarse) < points_in(box);
  Atoms near;
  Atoms far;
  for (const Atom<T>& given : atoms) {
    const Atom<double> atom{given.position.template as<double>(), given.charge};
    (saves_time && is_far(atom, box) ? far : near).push_back(atom);
  }

  std::vector<Sum> sums(points_in(far.empty() ? box : coarse));
  if (!far.empty()) {
    add_directly<T>(far, softening, coarse, sums);
    for (int axis = 0; axis < 3; ++axis) sums = interpolate(sums, coarse[axis], box[axis]);
  }
  add_directly<T>(near, softening, box, sums);
  return sums;
}

}  // namespace

template <class T> Array<Sum> expected_map(const Extent& extent, const Molecule<T>& in) {
  const Index n = extent.n;
  const Index across = ceil_div(n, box_side);
  Array<Sum> map(extent.points());
#pragma omp parallel for schedule(dynamic)
  for (Index b = 0; b < across * across * across; ++b) {
    const std::array ranges{share_of(n, b % across, across), share_of(n, b / across % across, across),
                            share_of(n, b / across / across, across)};
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      for (Index i = ranges[axis].begin; i < ranges[axis].end; ++i) box[axis].push_back(in.ticks[i][axis]);
    }
    const std::vector<Sum> sums = sums_in(box, in.atoms, extent.softening);
    const Sum* next = sums.data();
    for (Index z = ranges[2].begin; z < ranges[2].end; ++z) {
      for (Index y = ranges[1].begin; y < ranges[1].end; ++y, next += ranges[0].size())
        std::copy_n(next, ranges[0].size(), &map[(z * n + y) * n + ranges[0].begin]);
    }
  }
  return map;
}

template Array<Sum> expected_map(const Extent&, const Molecule<float>&);
template Array<Sum> expected_map(const Extent&, const Molecule<double>&);

}  // namespace dwarfbench::coulomb
