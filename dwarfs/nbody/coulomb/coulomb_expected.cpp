// The check's own map. Summing every pair in f64 would take many times as long as `omp` does, so the lattice
// is cut into boxes. Atoms near a box are summed at each of its points. The potential of the others is smooth
// there: it is summed at a few Chebyshev nodes, and interpolated.

#include <array>
#include <bit>
#include <numbers>

#include "common/cpu/simd.hpp"
#include "dwarfs/nbody/coulomb/coulomb_check.hpp"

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

// A few points, as vector loops read them.
template <int NewtonSteps> struct Batch {
  static constexpr int size = 32;
  using Lanes = std::array<double, size>;
  Lanes x, y, z;

  void add(std::span<const Atom<double>> atoms, double softening_squared, std::span<Sum> sums) const {
    Lanes value{};
    Lanes magnitude{};
    for (const Atom<double>& atom : atoms) {
      Lanes half_square;
      Lanes inverse;
      for (int i = 0; i < size; ++i) {
        const double square = (Vec3<double>{x[i], y[i], z[i]} - atom.position).squared(softening_squared);
        half_square[i] = square / 2;
        // Within 4%, by the exponent. Roots and quotients would take several times as long as the steps.
        inverse[i] = std::bit_cast<double>(0x5fe6'ec00'0000'0000 - std::bit_cast<std::uint64_t>(square) / 2);
      }
      for (int step = 0; step < NewtonSteps; ++step) {
        for (int i = 0; i < size; ++i) inverse[i] *= 1.5 - half_square[i] * inverse[i] * inverse[i];
      }
      for (int i = 0; i < size; ++i) {
        value[i] += atom.charge * inverse[i];
        magnitude[i] += std::abs(atom.charge) * inverse[i];
      }
    }
    for (std::size_t i = 0; i < sums.size(); ++i)
      sums[i] = {sums[i].value + value[i], sums[i].size + magnitude[i]};
  }
};

template <class T>
void add_directly(const Atoms& atoms, double softening, const Box& box, std::span<Sum> sums) {
  Batch<sizeof(T) == 4 ? 3 : 4> batch{};
  const Index width = std::ssize(box[0]);
  const Index height = std::ssize(box[1]);
  for (Index first = 0; first < points_in(box); first += batch.size) {
    const Index count = std::min<Index>(batch.size, points_in(box) - first);
    for (Index i = 0; i < count; ++i) {
      batch.x[i] = box[0][(first + i) % width];
      batch.y[i] = box[1][(first + i) / width % height];
      batch.z[i] = box[2][(first + i) / width / height];
    }
    for (std::size_t tile = 0; tile < atoms.size(); tile += tile_size) {
      const auto part = std::span(atoms).subspan(tile, std::min<std::size_t>(tile_size, atoms.size() - tile));
      with_best_isa([&](auto) { batch.add(part, softening * softening, sums.subspan(first, count)); });
    }
  }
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
