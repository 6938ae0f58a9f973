// The reference: blocked Floyd-Warshall on tiles that are contiguous in memory, with a min-plus product that
// keeps its results in vector registers. Whole weights are added in 16 or 32 bits, as in the last rung.

#include "common/cpu/simd.hpp"
#include "dwarfs/graph/apsp/lengths.hpp"

namespace dwarfbench::apsp {
namespace {

constexpr Index side = 128;

template <class Length> struct Tiles {
  Length* data;
  Index across;

  Length* tile(Index row, Index col) const { return data + (row * across + col) * side * side; }
  Length& operator()(Index from, Index to) const {
    return tile(from / side, to / side)[from % side * side + to % side];
  }
};

template <class Vector> Vector shorter_lanes(Vector a, Vector b) { return b < a ? b : a; }

// Floyd-Warshall within one tile.
template <class Unit, class Length> void close_tile(Length* tile) {
  for (Index k = 0; k < side; ++k) {
    for (Length* row = tile; row < tile + side * side; row += side) {
      const Length to_pivot = row[k];
      for (Index j = 0; j < side; j += Unit::template lanes<Length>)
        store_simd(row + j,
                   shorter_lanes(load_simd<Unit>(row + j), to_pivot + load_simd<Unit>(tile + k * side + j)));
    }
  }
}

// c = min(c, a + b) over all pivots. c may be a or b, since whatever it holds is the length of some path.
template <class Unit, class Length> void relax_tile(const Length* a, const Length* b, Length* c) {
  constexpr int lanes = Unit::template lanes<Length>;
  constexpr int rows = 4;
  constexpr int vectors = Unit::registers / 8;
  for (Index j = 0; j < side; j += vectors * lanes) {
    for (Index i = 0; i < side; i += rows) {
      Simd<Length, Unit> best[rows][vectors];
#pragma GCC unroll 16
      for (int e = 0; e < rows * vectors; ++e)
        best[e / vectors][e % vectors] =
            load_simd<Unit>(c + (i + e / vectors) * side + j + e % vectors * lanes);
      for (Index k = 0; k < side; ++k) {
#pragma GCC unroll 16
        for (int e = 0; e < rows * vectors; ++e) {
          const int r = e / vectors;
          const int v = e % vectors;
          best[r][v] = shorter_lanes(a[(i + r) * side + k] + load_simd<Unit>(b + k * side + j + v * lanes),
                                     best[r][v]);
        }
      }
#pragma GCC unroll 16
      for (int e = 0; e < rows * vectors; ++e)
        store_simd(c + (i + e / vectors) * side + j + e % vectors * lanes, best[e / vectors][e % vectors]);
    }
  }
}

template <class Length> void relax(Tiles<Length> tiles, Index row, Index col, Index pivot) {
  with_best_isa([&](auto isa) {
    if (row == pivot && col == pivot) {
      close_tile<decltype(isa)>(tiles.tile(pivot, pivot));
    } else {
      relax_tile<decltype(isa)>(tiles.tile(row, pivot), tiles.tile(pivot, col), tiles.tile(row, col));
    }
  });
}

template <class Length> void floyd_warshall(Tiles<Length> tiles) {
  const Index others = tiles.across - 1;
  relax(tiles, 0, 0, 0);
#pragma omp parallel if (others > 0)
  for (Index pivot = 0; pivot < tiles.across; ++pivot) {
    const auto other = [&](Index k) { return (pivot + 1 + k) % tiles.across; };
#pragma omp for schedule(dynamic)
    for (Index k = 0; k < 2 * others; ++k)
      relax(tiles, k < others ? pivot : other(k - others), k < others ? other(k) : pivot, pivot);

    // The next pivot tile comes first, and is closed while other threads go on.
#pragma omp for schedule(dynamic, 4)
    for (Index k = 0; k < others * others; ++k) {
      relax(tiles, other(k / others), other(k % others), pivot);
      if (k == 0 && pivot < others) relax(tiles, pivot + 1, pivot + 1, pivot + 1);
    }
  }
}

template <class T> class Omp : public CpuVariant<Apsp, T> {
 public:
  explicit Omp(const WeightedGraph<T>& graph)
      : graph_(graph), weights_(graph), across_(ceil_div(graph.vertices(), side)) {}

  void run(const NoOperands& /*in*/, Distances<T>& out) override {
    const DenseView<T> distance = out.distance.view();
    if (!solve<std::uint16_t>(distance) && !solve<std::uint32_t>(distance)) solve<T>(distance);
  }

  std::string note() const override { return note_; }

 private:
  // False if Length is too narrow.
  template <class Length> bool solve(DenseView<T> distance) {
    if (!weights_.are_worth_trying_in<Length>()) return false;
    const Tiles<Length> tiles{reinterpret_cast<Length*>(memory_.data()), across_};
#pragma omp parallel for schedule(static)
    for (Index row = 0; row < across_; ++row) {
      std::fill_n(tiles.tile(row, 0), across_ * side * side, no_path<Length>);
      for (Index v = row * side; v < std::min(distance.rows, (row + 1) * side); ++v) {
        tiles(v, v) = 0;
        for (Index arc = graph_.offsets[v]; arc < graph_.offsets[v + 1]; ++arc)
          tiles(v, graph_.neighbours[arc]) = static_cast<Length>(graph_.weights[arc]);
      }
    }
    floyd_warshall(tiles);

    const auto doubtful = weights_.doubtful<Length>();
    Index doubts = 0;
#pragma omp parallel for schedule(static) reduction(+ : doubts)
    for (Index from = 0; from < distance.rows; ++from) {
      for (Index first = 0; first < distance.cols; first += side) {
        const Length* lengths = &tiles(from, first);
        for (Index k = 0, count = std::min(side, distance.cols - first); k < count; ++k) {
          distance(from, first + k) = as_distance<T>(lengths[k]);
          doubts += lengths[k] >= doubtful && lengths[k] < no_path<Length> ? 1 : 0;
        }
      }
    }
    note_ = note_on<Length>();
    return doubts == 0;
  }

  const WeightedGraph<T>& graph_;
  Weights weights_;
  Index across_;
  Array<std::byte> memory_{across_ * across_ * side * side * Index{sizeof(T)}};
  std::string note_;
};

const auto registered = add_reference<Apsp, Omp>({
    .name = "omp",
    .idea = "blocked, with a min-plus product in vector registers, and whole weights in 16 or 32 bits",
    .beats_model = narrow_lengths,
});

}  // namespace
}  // namespace dwarfbench::apsp
