// Vectors that a check expects of the bodies, each with the doubt that rounding leaves.
#pragma once

#include "common/workload/check.hpp"
#include "dwarfs/nbody/field.hpp"

namespace dwarfbench::nbody {

// A vector for each owned body, and how far from it a right answer can be.
struct Expected {
  Vectors value;
  std::vector<double> doubt;
};

// One rounding in the variant and one here, with room for errors of the second order.
template <class T> inline constexpr double rounding = 1.01 * (unit_roundoff<T> + unit_roundoff<double>);
template <class T> inline constexpr double underflow = std::numeric_limits<T>::min();
inline constexpr double detected_share = 0.01;

inline double length(const Vec3<double>& v) { return std::sqrt(v.squared()); }

template <class T> Vectors widened(const Array<Vec3<T>>& vectors) {
  Vectors wide(vectors.size());
  std::ranges::transform(vectors, wide.begin(), [](const Vec3<T>& v) { return v.template as<double>(); });
  return wide;
}

template <class Term> double largest(Range owned, const Group& group, Term term) {
  return group.max_of(max_over(owned.size(), term));
}

// Of one component.
inline double rms_of(const Vectors& vectors, Index count, const Group& group) {
  const double squares = sum_over(std::ssize(vectors), [&](Index i) { return vectors[i].squared(); });
  return std::sqrt(group.sum_of(squares) / (3 * static_cast<double>(count)));
}

inline bool shows_a_wrong_element(const Expected& expected, Range owned, Index count, const Group& group) {
  const double rms = rms_of(expected.value, count, group);
  return rms == 0 ||
         2 * largest(owned, group, [&](Index i) { return expected.doubt[i]; }) <= detected_share * rms;
}

template <class T>
Verdict compare(const char* name, const Array<Vec3<T>>& actual, const Expected& expected, Range owned,
                Index count, const Group& group) {
  const double rms = rms_of(expected.value, count, group);
  WorstElement worst;
#pragma omp parallel for schedule(static) reduction(worst_of : worst) if (owned.size() > 4096)
  for (Index i = 0; i < owned.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis)
      worst.consider(3 * (owned.begin + i) + axis, actual[i][axis], expected.value[i][axis],
                     expected.doubt[i], rms);
  }
  return worst.verdict(group, name, 3);
}

// to += dt rate. The variant rounds dt, the product and the sum.
template <class T> void integrate(Expected& to, const Expected& rate, double dt) {
  for (std::size_t i = 0; i < to.value.size(); ++i) {
    to.value[i] += rate.value[i] * dt;
    to.doubt[i] += dt * rate.doubt[i] + rounding<T> * (2 * dt * length(rate.value[i]) + length(to.value[i])) +
                   underflow<T>;
  }
}

// A mass over a distance cubed may underflow, and the distance then multiplies what was lost.
template <class T> double lost_to_underflow(const Vectors& position, Index count, const Group& group) {
  const double widest = 2 * largest(group.share(count), group, [&](Index i) { return length(position[i]); });
  return static_cast<double>(count) * std::numeric_limits<T>::denorm_min() * widest;
}

}  // namespace dwarfbench::nbody
