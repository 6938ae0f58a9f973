#include "dwarfs/nbody/field.hpp"

#include <array>

#include "common/cpu/simd.hpp"
#include "common/workload/check.hpp"
#include "dwarfs/nbody/circulate.hpp"
#include "dwarfs/nbody/rows_of_doubles.hpp"

namespace dwarfbench::nbody {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Index plain_sum_length = 256;

// A term changes by at most 2 m / distance^3 for each unit that its bodies move. While they move by less than
// a tenth of that distance, 3 in place of 2 covers the whole way.
constexpr double steepness = 3;
constexpr double largest_relative_move = 0.1;

struct Body {
  Vec3<double> position;
  double mass;
  double doubt;
};

// This rank's bodies, and one rank's that pull on them.
struct System {
  const Array<Body>& targets;
  const Array<Body>& sources;
  double softening_squared;
  double sharpness;  // the largest ratio of a distance to the softened one
};

// The sums of a few targets, side by side.
template <class Unit, class T, bool InDoubt> class Targets {
 public:
  static constexpr int count = RowsOfDoubles<Unit, T>::count;

  Targets(const System& all, Range range) : all_(all), range_(range) {
    for (int i = 0; i < count; ++i) {
      const Index body = std::min(range.begin + i, range.end - 1);
      for (int axis = 0; axis < 3; ++axis) position_[axis][i] = all.targets[body].position[axis];
      doubt_[i] = InDoubt ? all.targets[body].doubt : 0;
    }
    nearest_squared_.fill(far_squared);
  }

  void add_field(Field* field) {
    const Index n = all_.sources.size();
    std::array<std::array<CompensatedSum, 3>, count> total{};
    for (Index first = 0; first < n; first += plain_sum_length) {
      pull_ = {};
      for (Index j = first; j < std::min(first + plain_sum_length, n); ++j) add_source(j);
      for (int i = 0; i < count; ++i) {
        for (int axis = 0; axis < 3; ++axis) total[i][axis].add(pull_[axis][i]);
      }
    }
    for (int i = 0; i < range_.size(); ++i) {
      field[i].acceleration += {total[i][0].value(), total[i][1].value(), total[i][2].value()};
      field[i].magnitude += all_.sharpness * magnitude_[i];
      field[i].shift += relative_move_[i] <= largest_relative_move ? steepness * shift_[i] : infinity;
      field[i].nearest = std::min(field[i].nearest, std::sqrt(nearest_squared_[i]));
    }
  }

 private:
  using Rows = RowsOfDoubles<Unit, T>;
  using Row = typename Rows::Row;

  void add_source(Index j) {
    const Vec3<double> source = all_.sources[j].position;
    const double mass = all_.sources[j].mass;
    const double source_doubt = InDoubt ? all_.sources[j].doubt : 0;
    const double softening_squared = all_.softening_squared;
    Row dx, dy, dz, squared;
#pragma omp simd
    for (int i = 0; i < count; ++i) {
      dx[i] = source.x - position_[0][i];
      dy[i] = source.y - position_[1][i];
      dz[i] = source.z - position_[2][i];
      squared[i] = Rows::multiply_add(
          dx[i], dx[i],
          Rows::multiply_add(dy[i], dy[i], Rows::multiply_add(dz[i], dz[i], softening_squared)));
    }
    if (range_.contains(j) && &all_.sources == &all_.targets)
      squared[j - range_.begin] = far_squared;  // a body does not meet itself
    const Row inverse = Rows::inverse_roots(squared);
#pragma omp simd
    for (int i = 0; i < count; ++i) {
      const double size = mass * (inverse[i] * inverse[i]);
      const double weight = size * inverse[i];
      pull_[0][i] = Rows::multiply_add(weight, dx[i], pull_[0][i]);
      pull_[1][i] = Rows::multiply_add(weight, dy[i], pull_[1][i]);
      pull_[2][i] = Rows::multiply_add(weight, dz[i], pull_[2][i]);
      magnitude_[i] += size;
      nearest_squared_[i] = Rows::smaller(nearest_squared_[i], squared[i]);
      if constexpr (InDoubt) {
        const double doubt = doubt_[i] + source_doubt;
        shift_[i] = Rows::multiply_add(weight, doubt, shift_[i]);
        relative_move_[i] = Rows::larger(relative_move_[i], doubt * inverse[i]);
      }
    }
  }

  const System& all_;
  Range range_;
  alignas(64) std::array<Row, 3> position_{}, pull_{};
  Row doubt_{}, magnitude_{}, shift_{}, relative_move_{}, nearest_squared_{};
};

template <class Block> void add_field(const System& all, Range range, Field* field) {
  for (Index first = range.begin; first < range.end; first += Block::count)
    Block(all, {first, std::min(first + Block::count, range.end)}).add_field(field + first);
}

double sharpness_of(const Vectors& position, double softening, const Group& group) {
  Vec3<double> first = group.rank() == 0 ? position[0] : Vec3<double>{};
  group.broadcast(std::as_writable_bytes(std::span(&first, 1)), 0);
  const auto from_first = [&](Index i) { return (position[i] - first).squared(); };
  const double diameter = 2 * std::sqrt(group.max_of(max_over(std::ssize(position), from_first)));
  return diameter > 0 ? diameter / std::hypot(diameter, softening) : 0;
}

}  // namespace

template <class T>
std::vector<Field> field_at(const Vectors& position, const std::vector<double>& mass,
                            const std::vector<double>& doubt, double softening, Index count,
                            const Group& group, Index most) {
  constexpr Index batch = 32;
  const auto own =
      Array<Body>::from(std::ssize(position), [&](Index i) { return Body{position[i], mass[i], doubt[i]}; });
  const bool in_doubt = group.max_of(std::ranges::count(doubt, 0.0) < own.size() ? 1 : 0) > 0;
  const double sharpness = sharpness_of(position, softening, group);

  const Index wanted = std::min(most, own.size());
  std::vector<Field> field(wanted, {.nearest = infinity});
  circulate(group, count, own, [&](Range, const Array<Body>& sources) {
    const System all{own, sources, softening * softening, sharpness};
#pragma omp parallel for schedule(dynamic) if (wanted > 4 * batch)
    for (Index first = 0; first < wanted; first += batch) {
      const Range range{first, std::min(first + batch, wanted)};
      with_best_isa([&]<class Unit>(Unit) {
        if (in_doubt) return add_field<Targets<Unit, T, true>>(all, range, field.data());
        add_field<Targets<Unit, T, false>>(all, range, field.data());
      });
    }
  });
  return field;
}

template std::vector<Field> field_at<float>(const Vectors&, const std::vector<double>&,
                                            const std::vector<double>&, double, Index, const Group&, Index);
template std::vector<Field> field_at<double>(const Vectors&, const std::vector<double>&,
                                             const std::vector<double>&, double, Index, const Group&, Index);

}  // namespace dwarfbench::nbody
