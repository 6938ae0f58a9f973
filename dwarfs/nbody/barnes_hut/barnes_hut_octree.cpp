#include "dwarfs/nbody/barnes_hut/barnes_hut_octree.hpp"

#include <array>

#include "dwarfs/nbody/expected.hpp"

namespace dwarfbench::barnes_hut {
namespace {

using nbody::length;

constexpr Index least_task = 2048;

template <class Component> Vec3<double> by_axis(Component component) {
  return {component(0), component(1), component(2)};
}

// The face of x's cube that is nearer to zero, without its sign. Nothing here rounds.
double inner_face(double x, double side) {
  const double sides = std::abs(x) / side;
  return sides < 0x1p53 ? std::floor(sides) * side : std::abs(x);
}

// Of the smallest cube that holds both.
double side_round(double low, double high) {
  if (low == high) return 0;
  if (low < 0 && high >= 0) return std::numeric_limits<double>::infinity();
  double side = std::ldexp(1, std::ilogb(high - low));
  while (inner_face(low, side) != inner_face(high, side)) side *= 2;
  return side;
}

bool in_outer_half(double x, double side) {
  return std::isinf(side) ? x < 0 : std::abs(x) - inner_face(x, side) >= side / 2;
}

}  // namespace

Octree::Octree(const nbody::Vectors& position, const std::vector<double>& mass, double rounding)
    : bodies_(Array<Body>::from(std::ssize(mass), [&](Index i) { return Body{position[i], mass[i], i}; })),
      cells_(2 * bodies_.size()),
      rounding_(rounding) {
#pragma omp parallel if (bodies_.size() > least_task)
#pragma omp single
  grow(0, {0, bodies_.size()});
}

double Octree::distance_from_middle(const Cell& cell, Vec3<double> point) const {
  return length(by_axis([&](int axis) {
    const double inside = bodies_[cell.bodies.begin].position[axis];
    return (inside < 0 ? -point[axis] : point[axis]) - inner_face(inside, cell.side) - cell.side / 2;
  }));
}

Octree::Cell Octree::summarize(Range bodies) const {
  const std::span<const Body> inside(&bodies_[bodies.begin], bodies.size());
  const Vec3<double> origin = inside.front().position;
  Vec3<double> low = origin, high = origin;
  CompensatedSum mass, moment[3];
  for (const Body& body : inside) {
    low = by_axis([&](int axis) { return std::min(low[axis], body.position[axis]); });
    high = by_axis([&](int axis) { return std::max(high[axis], body.position[axis]); });
    mass.add(body.mass);
    for (int axis = 0; axis < 3; ++axis) moment[axis].add(body.mass * (body.position[axis] - origin[axis]));
  }

  Cell cell{.centre = origin, .mass = mass.value(), .bodies = bodies};
  cell.side = std::max({side_round(low.x, high.x), side_round(low.y, high.y), side_round(low.z, high.z)});
  if (cell.side == 0 || std::isinf(cell.side)) return cell;

  if (cell.mass > 0) cell.centre += by_axis([&](int axis) { return moment[axis].value() / cell.mass; });
  cell.offset = distance_from_middle(cell, cell.centre);
  // Rounding a centre does not move it out from between the bodies.
  cell.blur = roundings * rounding_ * cell.side + length(by_axis([&](int axis) {
                return std::min(rounding_ * std::abs(cell.centre[axis]), high[axis] - low[axis]);
              }));
  double reach_squared = 0;
  for (const Body& body : inside) {
    const double squared = (body.position - cell.centre).squared();
    cell.spread += body.mass * squared;
    reach_squared = std::max(reach_squared, squared);
  }
  cell.reach = std::sqrt(reach_squared);
  return cell;
}

void Octree::grow(int index, Range bodies) {
  Cell& cell = cells_[index] = summarize(bodies);
  if (cell.side == 0) return;

  // Halved on each axis in turn, octant k runs from cut[k] to cut[k + 1].
  std::array<Index, 9> cut{bodies.begin};
  cut[8] = bodies.end;
  for (int axis = 0, width = 8; axis < 3; ++axis, width /= 2) {
    const auto is_inner = [&](const Body& body) { return !in_outer_half(body.position[axis], cell.side); };
    Body* all = bodies_.data();
    for (int k = 0; k < 8; k += width)
      cut[k + width / 2] = std::partition(all + cut[k], all + cut[k + width], is_inner) - all;
  }

  cell.children = static_cast<int>(std::unique(cut.begin(), cut.end()) - cut.begin()) - 1;
  cell.first_child = used_.fetch_add(cell.children);
  for (int k = 0; k < cell.children; ++k) {
    const int child = cell.first_child + k;
    const Range part{cut[k], cut[k + 1]};
    if (part.size() < least_task) {
      grow(child, part);
    } else {
#pragma omp task firstprivate(child, part)
      grow(child, part);
    }
  }
}

}  // namespace dwarfbench::barnes_hut
