#include "dwarfs/nbody/barnes_hut/barnes_hut_pulls.hpp"

#include "common/cpu/simd.hpp"
#include "dwarfs/nbody/expected.hpp"
#include "dwarfs/nbody/rows_of_doubles.hpp"

namespace dwarfbench::barnes_hut {
namespace {

using Cell = Octree::Cell;

constexpr double infinity = std::numeric_limits<double>::infinity();

// A term changes by at most 2 mass / distance^3 for each unit that its centre moves. The centre of a cell
// that is only two roundings wide can move by 0.43 of the distance, and this covers the whole way.
constexpr double steepness = 12;

// The square of a distance below this underflows in T.
template <class T> constexpr double least_distance = sizeof(T) == 4 ? 0x1p-62 : 0x1p-510;

bool is_only(const Cell& cell, Index place) { return cell.bodies.size() == 1 && cell.bodies.begin == place; }

}  // namespace

void Pull::operator+=(const Pull& other) {
  acceleration += other.acceleration;
  terms += other.terms;
  magnitude += other.magnitude;
  stiffness += other.stiffness;
  doubt += other.doubt;
  nearest_squared = std::min(nearest_squared, other.nearest_squared);
}

template <class T>
Pulls<T>::Pulls(const TreeSimulation& simulation, const Vectors& position, const std::vector<double>& mass)
    : tree_(position, mass, rounding<T>),
      theta_(simulation.theta),
      softening_squared_(simulation.softening * simulation.softening) {}

template <class T> auto Pulls<T>::threshold(const Cell& cell) const -> Threshold {
  if (cell.side == 0) return {-infinity, 0};
  const double radius = theta_ > 0 ? cell.side / theta_ + cell.offset : infinity;
  if (radius > 4 * largest_coordinate<T>) return {infinity, 0};
  return {radius, 2 * cell.blur + 16 * rounding<T> * radius + 2 * least_distance<T>};
}

template <class T> double Pulls<T>::doubt_per_weight(const Cell& cell) const {
  return steepness * cell.blur + least_distance<T>;
}

// In the expansion about the centre of mass the dipole vanishes, and the terms after it sum to at most
// 3 spread / (distance^2 (distance - reach)^2). A softening is one more dimension of the distance, so it
// holds for that too.
template <class T> BoundedPull Pulls<T>::whole(const Cell& cell, Vec3<double> target) const {
  const Vec3<double> apart = cell.centre - target;
  const double squared = apart.squared(softening_squared_);
  const double distance = std::sqrt(squared);
  const double weight = cell.mass / (squared * distance);
  const double gap = std::max(distance - cell.reach, 0.0);
  return {{apart * weight, 1, (std::abs(apart.x) + std::abs(apart.y) + std::abs(apart.z)) * weight, weight,
           doubt_per_weight(cell) * weight, squared},
          cell.spread > 0 ? 3 * (cell.spread / squared) / (gap * gap) : 0};
}

// On the body at `place` of the tree's order. Where either way is allowed, the cell is opened, and the
// difference between the two joins the doubt.
template <class T> BoundedPull Pulls<T>::of(const Cell& cell, Index place) const {
  if (is_only(cell, place)) return {};
  const Vec3<double> target = tree_.bodies()[place].position;
  const auto [radius, margin] = threshold(cell);
  const double distance = length(cell.centre - target);
  if (distance > radius + margin) return whole(cell, target);

  BoundedPull opened;
  for (int k = 0; k < cell.children; ++k) {
    const BoundedPull part = of(tree_.cell(cell.first_child + k), place);
    opened += part;
    opened.truncation += part.truncation;
  }
  if (distance < radius - margin || distance == 0) return opened;

  // Wherever a variant has the centre, it must open a cell whose middle is this near.
  const double least = cell.side / theta_ * (1 - 32 * rounding<T>)-2 * least_distance<T>;
  if (tree_.distance_from_middle(cell, target) < least) return opened;

  const Pull taken = whole(cell, target);
  opened.doubt += length(taken.acceleration - opened.acceleration) + taken.doubt;
  opened.magnitude = std::max(opened.magnitude, taken.magnitude);
  return opened;
}

// What `of` does, in vectors for neighbouring bodies. It leaves them to `of` where the test is close.
template <class T> template <class Unit> class Pulls<T>::Party {
  using Rows = RowsOfDoubles<Unit, T>;
  using Row = typename Rows::Row;
  using Members = std::uint64_t;  // a bit each

 public:
  static constexpr int count = Rows::count;

  Party(const Pulls& pulls, Range places) : pulls_(pulls), places_(places) {
    for (int i = 0; i < places.size(); ++i) {
      const Vec3<double> position = pulls.tree_.bodies()[places.begin + i].position;
      for (int axis = 0; axis < 3; ++axis) position_[axis][i] = position[axis];
    }
    for (int i = 0; i < count; ++i) bit_[i] = Members{1} << i;
    nearest_squared_.fill(far_squared);
  }

  void walk(Array<Pull>& pull) {
    std::array<Pull, count> apart;
    std::vector<std::pair<int, Members>> pending{{0, (Members{1} << places_.size()) - 1}};
    while (!pending.empty()) {
      auto [index, members] = pending.back();
      pending.pop_back();
      const Cell& cell = pulls_.tree_.cell(index);
      if (cell.bodies.size() == 1 && places_.contains(cell.bodies.begin))
        members &= ~bit_[cell.bodies.begin - places_.begin];
      const auto [far, near] = visit(cell, members);
      for (Members close = members & ~far & ~near; close != 0; close &= close - 1) {
        const int i = std::countr_zero(close);
        apart[i] += pulls_.of(cell, places_.begin + i);
      }
      for (int k = 0; near != 0 && k < cell.children; ++k) pending.emplace_back(cell.first_child + k, near);
    }
    for (int i = 0; i < places_.size(); ++i) {
      apart[i] += {{sum_[0][i], sum_[1][i], sum_[2][i]},
                   terms_[i],
                   magnitude_[i],
                   stiffness_[i],
                   doubt_[i],
                   nearest_squared_[i]};
      pull[pulls_.tree_.bodies()[places_.begin + i].index] = apart[i];
    }
  }

 private:
  static double choose(Members all_or_none, double all, double none) {
    return std::bit_cast<double>((std::bit_cast<Members>(all) & all_or_none) |
                                 (std::bit_cast<Members>(none) & ~all_or_none));
  }

  // Adds the cell to the members that are surely far from it. Returns those, and the ones that are surely
  // near.
  std::pair<Members, Members> visit(const Cell& cell, Members members) {
    const auto [radius, margin] = pulls_.threshold(cell);
    const double outer = std::copysign((radius + margin) * (radius + margin), radius);
    const double inner = radius > margin ? (radius - margin) * (radius - margin) : 0;
    const Vec3<double> centre = cell.centre;
    const double softening_squared = pulls_.softening_squared_;
    Members far = 0, near = 0;
    Row dx, dy, dz, softened, taken;
#pragma omp simd reduction(| : far, near)
    for (int i = 0; i < count; ++i) {
      dx[i] = centre.x - position_[0][i];
      dy[i] = centre.y - position_[1][i];
      dz[i] = centre.z - position_[2][i];
      const double squared =
          Rows::multiply_add(dx[i], dx[i], Rows::multiply_add(dy[i], dy[i], dz[i] * dz[i]));
      const Members member = bit_[i] & members;
      const Members takes = squared > outer ? member : 0;
      far |= takes;
      near |= squared < inner ? member : 0;
      const Members mask = takes != 0 ? ~Members{0} : 0;
      softened[i] = choose(mask, squared + softening_squared, far_squared);
      taken[i] = choose(mask, 1, 0);
    }
    if (far == 0) return {far, near};

    const Row inverse = Rows::inverse_roots(softened);
    const double mass = cell.mass;
    const double doubt = pulls_.doubt_per_weight(cell);
#pragma omp simd
    for (int i = 0; i < count; ++i) {
      const double weight = taken[i] * mass * (inverse[i] * inverse[i] * inverse[i]);
      sum_[0][i] = Rows::multiply_add(weight, dx[i], sum_[0][i]);
      sum_[1][i] = Rows::multiply_add(weight, dy[i], sum_[1][i]);
      sum_[2][i] = Rows::multiply_add(weight, dz[i], sum_[2][i]);
      magnitude_[i] =
          Rows::multiply_add(weight, std::abs(dx[i]) + std::abs(dy[i]) + std::abs(dz[i]), magnitude_[i]);
      doubt_[i] = Rows::multiply_add(weight, doubt, doubt_[i]);
      stiffness_[i] += weight;
      terms_[i] += taken[i];
      nearest_squared_[i] = Rows::smaller(nearest_squared_[i], softened[i]);
    }
    return {far, near};
  }

  const Pulls& pulls_;
  Range places_;
  alignas(64) std::array<Row, 3> position_{}, sum_{};
  Row terms_{}, magnitude_{}, stiffness_{}, doubt_{}, nearest_squared_{};
  std::array<Members, count> bit_{};
};

template <class T> Array<Pull> Pulls<T>::on_all() const {
  constexpr Index batch = 128;
  Array<Pull> pull(tree_.bodies().size());
#pragma omp parallel for schedule(dynamic) if (pull.size() > batch)
  for (Index begin = 0; begin < pull.size(); begin += batch) {
    const Index end = std::min(begin + batch, pull.size());
    with_best_isa([&]<class Unit>(Unit) {
      for (Index first = begin; first < end; first += Party<Unit>::count)
        Party<Unit>(*this, {first, std::min(first + Party<Unit>::count, end)}).walk(pull);
    });
  }
  return pull;
}

template <class T> auto Pulls<T>::on_a_sample(Index most) const -> std::vector<Sampled> {
  const Index n = tree_.bodies().size();
  const Index count = std::min(most, n);
  std::vector<Sampled> sample(count);
#pragma omp parallel for schedule(dynamic, 16) if (n > 128)
  for (Index k = 0; k < count; ++k) {
    const Index place = (2 * k + 1) * n / (2 * count);
    sample[k] = {tree_.bodies()[place].index, of(tree_.cell(0), place)};
  }
  return sample;
}

template class Pulls<float>;
template class Pulls<double>;

}  // namespace dwarfbench::barnes_hut
