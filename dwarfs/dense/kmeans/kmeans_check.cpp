#include "dwarfs/dense/kmeans/kmeans_check.hpp"

#include <omp.h>

#include <numeric>

#include "common/base/text.hpp"
#include "common/cpu/simd.hpp"

namespace dwarfbench::kmeans {
namespace {

constexpr Index group_of_centroids = 64;  // a whole number of vectors, four at a time, on every CPU

// The centroids that can take a point, in order. One that repeats an earlier one loses every tie, so it
// cannot.
template <class T> std::vector<Label> without_repeats(DenseView<const T> centroids) {
  const auto row = [&](Label j) { return std::span(&centroids(j, 0), centroids.cols); };
  std::vector<Label> kept(centroids.rows);
  std::iota(kept.begin(), kept.end(), 0);
  std::ranges::stable_sort(
      kept, [&](Label a, Label b) { return std::ranges::lexicographical_compare(row(a), row(b)); });
  const auto repeats =
      std::ranges::unique(kept, [&](Label a, Label b) { return std::ranges::equal(row(a), row(b)); });
  kept.erase(repeats.begin(), repeats.end());
  std::ranges::sort(kept);
  return kept;
}

// Finds the centroids that are nearest to a point, as far as rounding can tell.
template <class T> class Rivals {
 public:
  explicit Rivals(DenseView<const T> centroids)
      : labels_(without_repeats(centroids)),
        dimensions_(centroids.cols),
        width_(round_up(std::ssize(labels_), group_of_centroids)),
        by_dimension_(Array<T>::from(dimensions_ * width_, [&](Index i) {
          return i % width_ < std::ssize(labels_) ? centroids(labels_[i % width_], i / width_)
                                                  : std::numeric_limits<T>::infinity();
        })) {}

  Index width() const { return width_; }

  // `distances` is room for width() values.
  template <class Unit> void find(const T* point, T* distances, std::vector<Label>& found) const {
    constexpr int lanes = Unit::template lanes<T>;
    for (Index first = 0; first < width_; first += 4 * lanes) {
      Simd<T, Unit> squares[4] = {};
      for (Index col = 0; col < dimensions_; ++col) {
        for (int v = 0; v < 4; ++v) {
          const auto step = load_simd<Unit>(&by_dimension_[col * width_ + first + v * lanes]) - point[col];
          squares[v] += step * step;
        }
      }
      for (int v = 0; v < 4; ++v) store_simd(distances + first + v * lanes, squares[v]);
    }

    const auto count = static_cast<Label>(width_);
    T least = std::numeric_limits<T>::max();
#pragma omp simd reduction(min : least)
    for (Label j = 0; j < count; ++j) least = distances[j] < least ? distances[j] : least;

    // A squared distance has dimensions + 2 roundings, and four are compared: the variant's two, and these.
    const double rounding = 5 * static_cast<double>(dimensions_ + 2) * unit_roundoff<T>;
    const T bound = static_cast<T>(least * (1 + rounding)) + std::numeric_limits<T>::min();
    Label near = 0;
    Label last = 0;
#pragma omp simd reduction(+ : near) reduction(max : last)
    for (Label j = 0; j < count; ++j) {
      near += distances[j] <= bound ? 1 : 0;
      last = std::max(last, distances[j] <= bound ? j : 0);
    }
    found.clear();
    for (Label j = last; std::ssize(found) < near; --j) {
      if (distances[j] <= bound) found.push_back(labels_[j]);
    }
  }

 private:
  std::vector<Label> labels_;
  Index dimensions_;
  Index width_;
  Array<T> by_dimension_;
};

// Each cluster's certain members, and those that it may or may not have, by their offsets from its centroid.
struct Census {
  static constexpr int tables = 4;

  std::vector<double> certain, doubtful;  // counts
  std::vector<double> sum;                // over the certain members
  std::vector<double> below, above;       // the negative and the positive offsets of the doubtful ones
  std::vector<double> size;               // the absolute offsets of all
  Index misplaced = std::numeric_limits<Index>::max();  // the first point whose label is no rival

  explicit Census(const Spec& spec)
      : certain(spec.clusters), doubtful(certain), sum(spec.set_size()), below(sum), above(sum), size(sum) {}

  template <class T>
  void enrol(const T* point, DenseView<const T> centroids, const std::vector<Label>& rivals) {
    for (const Label j : rivals) {
      const Index first = j * centroids.cols;
      const auto offset = [&](Index col) { return static_cast<double>(point[col]) - centroids(j, col); };
      if (rivals.size() == 1) {
        ++certain[j];
#pragma omp simd
        for (Index col = 0; col < centroids.cols; ++col) {
          sum[first + col] += offset(col);
          size[first + col] += std::abs(offset(col));
        }
      } else {
        ++doubtful[j];
        for (Index col = 0; col < centroids.cols; ++col) {
          (offset(col) < 0 ? below : above)[first + col] += offset(col);
          size[first + col] += std::abs(offset(col));
        }
      }
    }
  }

  void merge(const Census& other) {
    for (const auto table :
         {&Census::certain, &Census::doubtful, &Census::sum, &Census::below, &Census::above, &Census::size})
      std::ranges::transform(this->*table, other.*table, (this->*table).begin(), std::plus());
    misplaced = std::min(misplaced, other.misplaced);
  }
};

// Given the labels, no member is in doubt.
template <class T>
Census take_census(const Spec& spec, DenseView<const T> points, DenseView<const T> centroids,
                   const Label* labels) {
  const Rivals<T> rivals(centroids);
  Census whole(spec);
#pragma omp parallel
  {
    Census part(spec);
    std::vector<T> distances(rivals.width());
    std::vector<Label> found;
    const Range mine = share_of(spec.n, omp_get_thread_num(), omp_get_num_threads());
    with_best_isa([&](auto isa) {
      for (Index i = mine.begin; i < mine.end; ++i) {
        rivals.template find<decltype(isa)>(&points(i, 0), distances.data(), found);
        if (labels != nullptr) std::erase_if(found, [&](Label j) { return j != labels[i]; });
        if (found.empty()) part.misplaced = std::min(part.misplaced, i);
        part.enrol(&points(i, 0), centroids, found);
      }
    });
#pragma omp critical
    whole.merge(part);
  }
  return whole;
}

struct Interval {
  double middle;
  double radius;
};

// Where a coordinate of a centroid may be after the update. Without members, it is exactly where it was.
template <class T>
Interval bounds_of_mean(const Census& census, Index cluster, Index element, double before) {
  const double fewest = std::max(census.certain[cluster], 1.0);
  const double most = census.certain[cluster] + census.doubtful[cluster];
  if (most == 0) return {before, 0};
  const double least_sum = census.sum[element] + census.below[element];
  const double greatest_sum = census.sum[element] + census.above[element];
  const double low = std::min(least_sum / fewest, least_sum / most);
  const double high = std::max(greatest_sum / fewest, greatest_sum / most);

  // The variant's short sums, and then sums in f64: its own, and this one.
  const double roundings = (std::min<double>(most, longest_short_sum) + 2) * unit_roundoff<T> +
                           2 * (most + 2) * unit_roundoff<double>;
  const double magnitude = std::abs(before) + census.size[element] / fewest;
  return {before + (low + high) / 2,
          (high - low) / 2 + roundings * magnitude + std::numeric_limits<T>::denorm_min()};
}

}  // namespace

// A census for each thread, which is also more than the totals of `omp`.
template <class T> double Check<T>::bytes_needed(const Spec& spec) {
  const double table = static_cast<double>(round_up(spec.clusters, group_of_centroids)) *
                       static_cast<double>(spec.dimensions + 1) * sizeof(double);
  return (omp_get_max_threads() + 2) * (Census::tables + 1) * table;
}

template <class T> Verdict Check<T>::operator()(const Clustering<T>& out) const {
  const Index size = spec_.set_size();
  const Index dimensions = spec_.dimensions;
  WorstElement start;
  for (Index i = 0; i < size; ++i)
    start.consider(i, out.path[i], points_(spec_.first_point_of(i / dimensions), i % dimensions), 0);
  Verdict worst = start.verdict(one_process, "the first centroids", dimensions);

  bool is_loose = false;
  for (Index iteration = 0; iteration < spec_.iterations && worst.passed(); ++iteration) {
    const bool is_last = iteration == spec_.iterations - 1;
    const DenseView<const T> before = out.before(iteration);
    const Census census = take_census(spec_, points_, before, is_last ? out.labels.data() : nullptr);
    if (const Index i = census.misplaced; i < spec_.n)
      return {1, 0,
              cat("labels[", i, "] is ", out.labels[i], ", which is not the first of the nearest centroids")};

    const auto square = [&](Index i) { return std::pow(static_cast<double>(before.data[i]), 2); };
    const double rms = std::sqrt(sum_over(size, square) / static_cast<double>(size));
    WorstElement update;
    for (Index i = 0; i < size; ++i) {
      const auto [middle, radius] = bounds_of_mean<T>(census, i / dimensions, i, before.data[i]);
      update.consider(i, out.before(iteration + 1).data[i], middle, radius, rms);
      is_loose = is_loose || (rms > 0 && radius > 0.005 * rms);
    }
    const Verdict verdict =
        update.verdict(one_process, cat("after iteration ", iteration + 1, ", centroids"), dimensions);
    if (!verdict.passed() || verdict.error * worst.tolerance >= worst.error * verdict.tolerance)
      worst = verdict;
  }
  if (is_loose)
    worst.note = "points at or near a tie weigh so much that an error of 1% in the history could pass";
  return worst;
}

template class Check<float>;
template class Check<double>;

}  // namespace dwarfbench::kmeans
