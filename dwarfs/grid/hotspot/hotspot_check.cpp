#include "dwarfs/grid/hotspot/hotspot_check.hpp"

#include <bit>
#include <vector>

#include "common/base/text.hpp"
#include "common/cpu/simd.hpp"

namespace dwarfbench::hotspot {
namespace {

// The row above this rank's and the row below, from its neighbours. Only the last ranks can be without rows.
class EdgeRows {
 public:
  EdgeRows(const Dense<double>& grid, const Group& group) : grid_(grid), rows_(2 * grid.cols) {
    Messages messages;
    if (grid.owned.size() > 0 && grid.owned.begin > 0) {
      messages.send(group.rank() - 1, &grid.view()(0, 0), grid.cols);
      messages.receive(group.rank() - 1, rows_.data(), grid.cols);
    }
    if (grid.owned.end < grid.rows) {
      messages.send(group.rank() + 1, &grid.view()(grid.owned.size() - 1, 0), grid.cols);
      messages.receive(group.rank() + 1, &rows_[grid.cols], grid.cols);
    }
    group.exchange(messages);
  }

  // A row of the whole grid, at most one beyond the owned ones. Beyond the chip it is the edge row itself.
  const double* row(Index wanted) const {
    const Index row = std::clamp<Index>(wanted, 0, grid_.rows - 1);
    if (grid_.owned.contains(row)) return &grid_.view()(row - grid_.owned.begin, 0);
    return &rows_[row < grid_.owned.begin ? 0 : grid_.cols];
  }

 private:
  const Dense<double>& grid_;
  std::vector<double> rows_;
};

// Both of these return the largest size of a new value.
template <class T>
double step_row(Coefficients c, const double* north, const double* here, const double* south, const T* watts,
                double* __restrict next, Index last) {
  const auto update = [&](Index col, Index west, Index east) {
    const double t = here[col];
    next[col] = t + (c.gain * watts[col] + c.horizontal * ((here[west] - t) + (here[east] - t)) +
                     c.vertical * ((north[col] - t) + (south[col] - t)) + c.cooling * (ambient - t));
  };
  update(0, 0, std::min<Index>(1, last));
  update(last, std::max<Index>(0, last - 1), last);
  for (Index col = 1; col < last; ++col) update(col, col - 1, col + 1);

  // Sizes order as their bits do, and integers let the compiler vectorize the search.
  std::int64_t largest = 0;
  for (Index col = 0; col <= last; ++col)
    largest = std::max(largest, std::bit_cast<std::int64_t>(std::abs(next[col])));
  return std::bit_cast<double>(largest);
}

template <class T>
double step(const Coefficients& c, const Dense<double>& before, const Dense<T>& power, Dense<double>& after,
            const Group& group) {
  const EdgeRows edges(before, group);
  double largest = 0;
#pragma omp parallel for schedule(static) reduction(max : largest) if (before.values.size() > 4096)
  for (Index row = before.owned.begin; row < before.owned.end; ++row) {
    const Index own = row - before.owned.begin;
    largest = std::max(largest, with_best_isa([&](auto) {
                         return step_row(c, edges.row(row - 1), edges.row(row), edges.row(row + 1),
                                         &power.view()(own, 0), &after.view()(own, 0), before.cols - 1);
                       }));
  }
  return group.max_of(largest);
}

}  // namespace

template <class T>
Check<T>::Check(const Chip& chip, const Fields<T>& in, const Group& group) : group_(&group) {
  const Array<T>& start = in.temperature.values;
  const Index cells = start.size();
  const Range owned = in.temperature.owned;
  expected_ = {chip.rows, chip.cols, owned, Array<double>::from(cells, [&](Index i) { return start[i]; })};
  Dense<double> before(chip.rows, chip.cols, owned);

  // A stable step averages, so it never enlarges an earlier error, and cooling shrinks it. The README counts
  // the roundings that each step adds.
  const Coefficients& c = chip.coefficients;
  const double roundings = (2.5 + 3 * c.outflow()) * unit_roundoff<T> + 1.5 * unit_roundoff<double>;
  const double largest_source =
      c.gain * group.max_of(max_over(cells, [&](Index i) { return std::abs(in.power.values[i]); })) +
      c.cooling * ambient;
  hottest_ = group.max_of(max_over(cells, [&](Index i) { return std::abs(start[i]); }));
  for (Index i = 0; i < chip.steps; ++i) {
    std::swap(before, expected_);
    const double hottest_before = std::exchange(hottest_, step(c, before, in.power, expected_, group));
    tolerance_ =
        (1 - c.cooling) * tolerance_ + roundings * (std::max(hottest_before, hottest_) + 2 * largest_source);
    if (!(std::max(hottest_before, hottest_) < checkable_limit<T>)) {
      throw InputError(cat("the temperature grows too large for ", precision_name<T>));
    }
  }
  last_change_ = group.max_of(
      max_over(cells, [&](Index i) { return std::abs(expected_.values[i] - before.values[i]); }));
}

template <class T> Verdict Check<T>::operator()(const FinalState<T>& out) const {
  const Index first = expected_.owned.begin * expected_.cols;
  WorstElement worst;
#pragma omp parallel for schedule(static) reduction(worst_of : worst)
  for (Index i = 0; i < expected_.values.size(); ++i) {
    worst.consider(first + i, out.temperature.values[i], expected_.values[i], tolerance_, hottest_);
  }
  Verdict verdict = worst.verdict(*group_, "temperature", expected_.cols);
  if (last_change_ < 2 * tolerance_)
    verdict.note =
        "the last step moves no cell by more than rounding could, so skipping it would pass the check";
  return verdict;
}

template class Check<float>;
template class Check<double>;

}  // namespace dwarfbench::hotspot
