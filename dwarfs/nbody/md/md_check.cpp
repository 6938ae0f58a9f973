#include "dwarfs/nbody/md/md_check.hpp"

#include <array>
#include <numeric>
#include <span>

#include "common/base/text.hpp"

namespace dwarfbench::md {
namespace {

constexpr double least_distance = 0.01;  // not much nearer, a force overflows f32

struct Placed {
  Vec3<double> position;
  Index atom;
};

// The atoms in columns along x, each at least a cutoff wide and sorted by x. The variants find their
// neighbours another way, so that a fault in one search cannot hide in both.
class Columns {
 public:
  template <class T>
  Columns(const System<T>& system, const Array<Vec3<T>>& position)
      : box_(system.box.template as<double>()),
        range_(1.001 * system.cutoff),
        across_y_(count_along(box_.y, system.n)),
        across_z_(count_along(box_.z, system.n)),
        columns_(across_y_ * across_z_) {
    for (Index i = 0; i < system.n; ++i) {
      const Vec3<double> p = position[i].template as<double>();
      const auto y =
          std::min(static_cast<Index>(p.y / box_.y * static_cast<double>(across_y_)), across_y_ - 1);
      const auto z =
          std::min(static_cast<Index>(p.z / box_.z * static_cast<double>(across_z_)), across_z_ - 1);
      columns_[z * across_y_ + y].push_back({p, i});
    }
#pragma omp parallel for schedule(dynamic, 16)
    for (Index c = 0; c < count(); ++c) std::ranges::stable_sort(columns_[c], {}, x_of);
  }

  Index count() const { return std::ssize(columns_); }
  std::span<const Placed> operator[](Index column) const { return columns_[column]; }

  // Calls visit(atom, own - image) for every image of an atom that may be in range of `own`, in `column`.
  template <class Visit> void search(Index column, Vec3<double> own, Visit visit) const {
    for (int neighbour = 0; neighbour < 9; ++neighbour) {
      const Index y = column % across_y_ + neighbour % 3 - 1;
      const Index z = column / across_y_ + neighbour / 3 - 1;
      const auto& others = columns_[(z + across_z_) % across_z_ * across_y_ + (y + across_y_) % across_y_];
      for (int lap = -1; lap <= 1; ++lap) {
        // Only what lies in the upper half of the box is ever moved, downwards, which rounds nothing.
        const Vec3<double> from = own - sides_where(lap > 0, y == across_y_, z == across_z_);
        const Vec3<double> shift = sides_where(lap < 0, y < 0, z < 0);
        const double centre = from.x + shift.x;
        if (centre + range_ < 0 || centre - range_ > box_.x) continue;
        auto other = std::ranges::lower_bound(others, centre - range_, {}, x_of);
        for (; other != others.end() && other->position.x <= centre + range_; ++other)
          visit(other->atom, from - (other->position - shift));
      }
    }
  }

 private:
  static double x_of(const Placed& placed) { return placed.position.x; }

  Index count_along(double side, Index atoms) const {
    return static_cast<Index>(std::clamp(side / range_, 1.0, std::sqrt(static_cast<double>(atoms))));
  }
  Vec3<double> sides_where(bool x, bool y, bool z) const {
    return {x ? box_.x : 0, y ? box_.y : 0, z ? box_.z : 0};
  }

  Vec3<double> box_;
  double range_;
  Index across_y_;
  Index across_z_;
  std::vector<std::vector<Placed>> columns_;
};

// One atom's sums, and the bounds on their rounding.
class Tally {
 public:
  // `roundoff` is that of a variant and of this sum together.
  Tally(double cutoff, double roundoff) : cutoff_squared_(cutoff * cutoff), roundoff_(roundoff) {}

  // A squared distance takes five roundings, and the cutoff's square one. A pair that near the cutoff may be
  // counted or not.
  void add(Vec3<double> apart, double squared) {
    const double doubt = 8 * roundoff_ * cutoff_squared_;
    if (squared > cutoff_squared_ + doubt) return;
    const double attraction = 1 / (squared * squared * squared);
    const double repulsion = attraction * attraction;
    const double distance = std::sqrt(squared);
    const double push = (48 * repulsion - 24 * attraction) / distance;
    const double energy = 2 * (repulsion - attraction);
    if (squared < cutoff_squared_) {
      sums_.force += apart * (push / distance);
      sums_.energy += energy;
    }
    if (squared >= cutoff_squared_ - doubt) {
      sums_.force_tolerance += std::abs(push);
      sums_.energy_tolerance += std::abs(energy);
    }
    force_size_ += (48 * repulsion + 24 * attraction) / distance;
    energy_size_ += 2 * (repulsion + attraction);
    ++terms_;
  }

  // The inverse square has seven roundings, and a force holds its seventh power. Each addition is one more.
  Expected result() const {
    const double relative = (64 + terms_) * roundoff_;
    return {sums_.force, sums_.energy, sums_.force_tolerance + relative * force_size_,
            sums_.energy_tolerance + relative * energy_size_};
  }

 private:
  double cutoff_squared_;
  double roundoff_;
  Expected sums_{};
  double force_size_ = 0;
  double energy_size_ = 0;
  double terms_ = 0;
};

template <class T> Array<Expected> expected_of(const System<T>& system, const Array<Vec3<T>>& position) {
  const Columns columns(system, position);
  const Index n = system.n;
  Array<Expected> expected(n);
  Index overlap = n * n;  // the first such pair, as i n + j
#pragma omp parallel for schedule(dynamic) reduction(min : overlap)
  for (Index column = 0; column < columns.count(); ++column) {
    for (const Placed& own : columns[column]) {
      Tally tally(system.cutoff, unit_roundoff<T> + unit_roundoff<double>);
      columns.search(column, own.position, [&](Index other, Vec3<double> apart) {
        if (other == own.atom) return;
        const double squared = apart.squared();
        if (squared < least_distance * least_distance) overlap = std::min(overlap, own.atom * n + other);
        tally.add(apart, squared);
      });
      expected[own.atom] = tally.result();
    }
  }
  if (overlap < n * n) {
    throw InputError(cat("atoms ", overlap / n, " and ", overlap % n,
                         " (counting from 0) overlap: their nearest "
                         "images are less than ",
                         least_distance, " apart, in units of sigma"));
  }
  return expected;
}

}  // namespace

template <class T>
Check<T>::Check(const System<T>& system, const Configuration<T>& in, const Group& /*group*/)
    : expected_(expected_of(system, in.position)) {
  const auto rms = [&](auto square) {
    return std::sqrt(sum_over(system.n, square) / static_cast<double>(system.n));
  };
  force_rms_ = rms([&](Index i) { return expected_[i].force.squared() / 3; });
  energy_rms_ = rms([&](Index i) { return expected_[i].energy * expected_[i].energy; });
  sharp_ = std::ranges::all_of(expected_, [&](const Expected& atom) {
    return atom.force_tolerance <= 0.01 * force_rms_ && atom.energy_tolerance <= 0.01 * energy_rms_;
  });
}

template <class T> Verdict Check<T>::operator()(const Forces<T>& out) const {
  WorstElement force;
  WorstElement energy;
#pragma omp parallel for schedule(static) reduction(worst_of : force, energy) if (expected_.size() > 4096)
  for (Index i = 0; i < expected_.size(); ++i) {
    const Expected& atom = expected_[i];
    for (int axis = 0; axis < 3; ++axis)
      force.consider(3 * i + axis, out.force[i][axis], atom.force[axis], atom.force_tolerance, force_rms_);
    energy.consider(i, out.energy[i], atom.energy, atom.energy_tolerance, energy_rms_);
  }
  Verdict verdict = force.verdict(one_process, "force", 3);
  if (Verdict other = energy.verdict(one_process, "energy"); verdict.passed() && !other.passed())
    verdict = std::move(other);
  if (!sharp_) verdict.note = "for some atoms, rounding or a pair at the cutoff could pass 1% of the rms";
  return verdict;
}

template class Check<float>;
template class Check<double>;

}  // namespace dwarfbench::md
