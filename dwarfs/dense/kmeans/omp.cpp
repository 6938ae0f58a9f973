// One pass over the points an iteration: scores by register tiles, and totals that each thread keeps.
//
// A batch of points is turned over, so that each has a lane of a vector. The search for the best score is
// then the same in every lane. The batch is added to its clusters while it is still in L1.

#include <omp.h>

#include <algorithm>

#include "common/cpu/simd.hpp"
#include "dwarfs/dense/kmeans/kmeans.hpp"
#include "dwarfs/dense/kmeans/scores.hpp"

namespace dwarfbench::kmeans {
namespace {

// Half of the registers hold a tile of scores.
constexpr int tile_vectors = 2;
constexpr int most_tile_clusters = 8;
template <class Unit> constexpr int tile_clusters = Unit::registers / 2 / tile_vectors;
template <class T, class Unit> constexpr int batch_size = tile_vectors * Unit::template lanes<T>;

template <class T> struct Centroids {
  DenseView<const T> plain;
  std::vector<T> packed;  // groups of most_tile_clusters, each by dimension
  std::vector<T> bias;    // -|c|^2 / 2
  T largest_square = 0;

  explicit Centroids(DenseView<const T> centroids)
      : plain(centroids),
        packed(round_up(plain.rows, most_tile_clusters) * plain.cols),
        bias(round_up(plain.rows, most_tile_clusters), hopeless_score<T>) {
    for (Index j = 0; j < plain.rows; ++j) {
      T square = 0;
      for (Index col = 0; col < plain.cols; ++col) {
        packed[place_of(j) + col * most_tile_clusters] = plain(j, col);
        square += plain(j, col) * plain(j, col);
      }
      bias[j] = -square / 2;
      largest_square = std::max(largest_square, square);
    }
  }

  Index place_of(Index j) const { return (j - j % most_tile_clusters) * plain.cols + j % most_tile_clusters; }

  Label nearest_by_distance(const T* point) const {
    Label nearest = 0;
    T least = std::numeric_limits<T>::infinity();
    for (Label first = 0; first < plain.rows; first += most_tile_clusters) {
      T squares[most_tile_clusters] = {};
      for (Index col = 0; col < plain.cols; ++col) {
        const T* group = &packed[place_of(first) + col * most_tile_clusters];
#pragma omp simd
        for (int j = 0; j < most_tile_clusters; ++j)
          squares[j] += (point[col] - group[j]) * (point[col] - group[j]);
      }
      for (int j = 0; j < most_tile_clusters && first + j < plain.rows; ++j) {
        if (squares[j] >= least) continue;
        least = squares[j];
        nearest = first + j;
      }
    }
    return nearest;
  }
};

// `turned` is room for a whole batch.
template <class Unit, class T>
void assign_batch(DenseView<const T> batch, const Centroids<T>& centroids, T* turned, Label* labels) {
  constexpr int size = batch_size<T, Unit>;
  constexpr int lanes = Unit::template lanes<T>;
  T point_square[size] = {};
  for (Index col = 0; col < batch.cols; ++col) {
    T* line = turned + col * size;
#pragma GCC unroll 8
    for (Index i = 0; i < batch.rows; ++i) line[i] = batch(i, col);
  }
  for (Index col = 0; col < batch.cols; ++col) {
#pragma omp simd
    for (int i = 0; i < size; ++i) point_square[i] += turned[col * size + i] * turned[col * size + i];
  }

  T best[size];
  T second[size];
  Label winner[size] = {};
  std::ranges::fill(best, hopeless_score<T>);
  std::ranges::fill(second, hopeless_score<T>);
  for (Label first = 0; first < centroids.plain.rows; first += tile_clusters<Unit>) {
    Simd<T, Unit> sums[tile_clusters<Unit>][tile_vectors] = {};
    const T* group = &centroids.packed[centroids.place_of(first)];
    for (Index col = 0; col < batch.cols; ++col, group += most_tile_clusters) {
#pragma GCC unroll 8
      for (int j = 0; j < tile_clusters<Unit>; ++j) {
        for (int v = 0; v < tile_vectors; ++v)
          sums[j][v] += group[j] * load_simd<Unit>(turned + col * size + v * lanes);
      }
    }
    T scores[tile_clusters<Unit>][size];
#pragma GCC unroll 8
    for (int j = 0; j < tile_clusters<Unit>; ++j) {
      for (int v = 0; v < tile_vectors; ++v)
        store_simd(&scores[j][v * lanes], sums[j][v] + centroids.bias[first + j]);
    }
    for (int j = 0; j < tile_clusters<Unit>; ++j) {
#pragma omp simd
      for (int i = 0; i < size; ++i) {
        const T score = scores[j][i];
        const T leader = best[i];
        const T loser = score < leader ? score : leader;
        // A plain choice would become a branch. std::max takes addresses, which Clang's lanes may then share.
        const Label claim = score > leader ? first + j : 0;
        const Label holder = winner[i];
        winner[i] = claim > holder ? claim : holder;
        best[i] = score > leader ? score : leader;
        second[i] = loser > second[i] ? loser : second[i];
      }
    }
  }

  const auto roundings = static_cast<T>(roundings_of_score(batch.cols));
  for (Index i = 0; i < batch.rows; ++i) {
    const bool is_clear =
        best[i] - second[i] > safe_lead(roundings, point_square[i], centroids.largest_square);
    labels[i] = is_clear ? winner[i] : centroids.nearest_by_distance(&batch(i, 0));
  }
}

// A row of `totals` holds a cluster's sums, and then its count.
template <class Unit, class T>
void assign_and_add(DenseView<const T> points, const Centroids<T>& centroids, Label* labels,
                    DenseView<double> totals) {
  constexpr int size = batch_size<T, Unit>;
  Array<T> turned(size * points.cols);
  std::ranges::fill(turned, T{0});
  for (Index first = 0; first < points.rows; first += size) {
    const Range rows = overlap({first, first + size}, {0, points.rows});
    assign_batch<Unit>(points.part(rows, {0, points.cols}), centroids, turned.data(), labels + first);
    for (Index i = rows.begin; i < rows.end; ++i) {
      double* sums = &totals(labels[i], 0);
      const T* point = &points(i, 0);
      const T* later = &points(std::min(i + 2 * size, points.rows - 1), 0);
      for (Index col = 0; col < points.cols; col += 64 / sizeof(T)) __builtin_prefetch(later + col, 0, 2);
#pragma omp simd
      for (Index col = 0; col < points.cols; ++col) sums[col] += point[col];
      ++sums[points.cols];
    }
  }
}

template <class T> class Reference : public CpuVariant<Kmeans, T> {
 public:
  explicit Reference(const Spec& spec) : spec_(spec), totals_(threads_ * table_size()) {}

  void run(const Dense<T>& points, Clustering<T>& out) override {
    for (Index j = 0; j < spec_.clusters; ++j)
      std::copy_n(&points.view()(spec_.first_point_of(j), 0), spec_.dimensions,
                  &out.path[j * spec_.dimensions]);
    for (Index iteration = 0; iteration < spec_.iterations; ++iteration) {
      const Centroids<T> centroids(out.before(iteration));
#pragma omp parallel for schedule(static)
      for (int part = 0; part < threads_; ++part) {
        const Range rows = share_of(spec_.n, part, threads_);
        std::fill_n(totals_of(part).data, table_size(), 0.0);
        with_best_isa([&](auto isa) {
          assign_and_add<decltype(isa)>(points.view().part(rows, {0, spec_.dimensions}), centroids,
                                        out.labels.data() + rows.begin, totals_of(part));
        });
      }
      move_centroids(centroids.plain, &out.path[(iteration + 1) * spec_.set_size()]);
    }
  }

 private:
  Index pitch() const { return round_up(spec_.dimensions + 1, 8); }  // whole cache lines
  Index table_size() const { return spec_.clusters * pitch(); }
  DenseView<double> totals_of(int part) {
    return {&totals_[part * table_size()], spec_.clusters, spec_.dimensions + 1, pitch()};
  }

  void move_centroids(DenseView<const T> before, T* after) {
    const DenseView<double> whole = totals_of(0);
#pragma omp parallel for schedule(static)
    for (Index j = 0; j < spec_.clusters; ++j) {
      for (int part = 1; part < threads_; ++part) {
        for (Index col = 0; col < whole.cols; ++col) whole(j, col) += totals_of(part)(j, col);
      }
      const double count = whole(j, before.cols);
      for (Index col = 0; col < before.cols; ++col)
        after[j * before.cols + col] = count > 0 ? static_cast<T>(whole(j, col) / count) : before(j, col);
    }
  }

  Spec spec_;
  int threads_ = omp_get_max_threads();
  Array<double> totals_;
};

const auto registered = add_reference<Kmeans, Reference>({
    .name = "omp",
    .idea = "dot products in register tiles, fused with totals for each thread",
    .techniques = {Technique::register_blocking, Technique::vectorization, Technique::kernel_fusion,
                   Technique::reduce_redundant_work},
});

}  // namespace
}  // namespace dwarfbench::kmeans
