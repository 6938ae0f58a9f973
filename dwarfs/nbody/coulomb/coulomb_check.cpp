#include "dwarfs/nbody/coulomb/coulomb_check.hpp"

namespace dwarfbench::coulomb {

template <class T>
Check<T>::Check(const Extent& extent, const Molecule<T>& in, const Group& /*group*/)
    : extent_(extent), expected_(expected_map(extent, in)) {
  const Index points = extent.points();
  const auto square = [&](Index i) { return expected_[i].value * expected_[i].value; };
  rms_ = std::sqrt(sum_over(points, square) / static_cast<double>(points));
  sharp_ = max_over(points, [&](Index i) { return tolerance(expected_[i]); }) < 0.01 * rms_;
}

// A term takes a few roundings. An addition rounds a partial sum, which in any order is no larger than the
// sum of all the terms of one sign. In f64 the check's own sum is no better than a variant's.
template <class T> double Check<T>::tolerance(Sum sum) const {
  constexpr double term_roundings = 12;
  const auto additions =
      static_cast<double>(std::min(extent_.atoms, tile_size + ceil_div(extent_.atoms, tile_size)));
  const double roundings = term_roundings * sum.size + additions * (sum.size + std::abs(sum.value)) / 2;
  const double underflow = static_cast<double>(extent_.atoms) * std::numeric_limits<T>::min();
  return (unit_roundoff<T> + unit_roundoff<double>)*roundings + underflow;
}

template <class T> Verdict Check<T>::operator()(const PotentialMap<T>& out) const {
  WorstElement worst;
#pragma omp parallel for schedule(static) reduction(worst_of : worst) if (expected_.size() > 4096)
  for (Index i = 0; i < expected_.size(); ++i)
    worst.consider(i, out.potential[i], expected_[i].value, tolerance(expected_[i]), rms_);
  Verdict verdict = worst.verdict(one_process, "potential", extent_.n);
  if (!sharp_) verdict.note = "the charges cancel so far that rounding could pass 1% of the map's rms";
  return verdict;
}

template class Check<float>;
template class Check<double>;

}  // namespace dwarfbench::coulomb
