#include "dwarfs/graph/apsp/apsp_check.hpp"

#include <queue>

#include "common/cpu/simd.hpp"
#include "dwarfs/graph/path_length.hpp"

namespace dwarfbench::apsp {
namespace {

template <class T> constexpr T infinity = std::numeric_limits<T>::infinity();

// Below this, T holds every whole number.
template <class T> constexpr T exact_limit = Index{1} << std::numeric_limits<T>::digits;

template <class T> T as_output(T length) { return length == infinity<T> ? unreached<T> : length; }

// The distances from all vertices to a few neighbouring ones. It is narrow so that it stays in a core's
// cache.
template <class T> class Strip {
 public:
  static constexpr int width = 64 / sizeof(T);

  explicit Strip(Index vertices) : lengths_(vertices * width) {}

  void check(const WeightedGraph<T>& graph, DenseView<const T> distance, Index first, WorstElement& worst) {
    const Index count = std::min<Index>(width, distance.cols - first);
    bool is_sound = true;  // all are lengths or unreached, so the matrix need not be read again
    for (Index from = 0; from < distance.rows; ++from) {
      for (int k = 0; k < count; ++k) {
        const T claimed = distance(from, first + k);
        const bool is_length = claimed >= 0 && claimed < exact_limit<T>;
        lengths_[from * width + k] = is_length ? claimed : infinity<T>;
        if (!is_length && claimed != unreached<T>) is_sound = false;
      }
    }
    with_best_isa([&](auto isa) {
      for (Index from = 0; from < distance.rows; ++from) {
        T least[width];
        least_offers<decltype(isa)>(graph, from, least);
        for (int k = 0; k < count; ++k) {
          const T expected = from == first + k ? 0 : least[k];
          if (is_sound && lengths_[from * width + k] == expected) continue;
          worst.consider(from * distance.cols + first + k, distance(from, first + k), as_output(expected), 0);
        }
      }
    });
  }

 private:
  template <class Unit> void least_offers(const WeightedGraph<T>& graph, Index from, T* least) const {
    for (int k = 0; k < width; k += Unit::template lanes<T>) {
      auto best = infinity<T> + Simd<T, Unit>{};
      for (Index arc = graph.offsets[from]; arc < graph.offsets[from + 1]; ++arc) {
        const auto offer =
            graph.weights[arc] + load_simd<Unit>(&lengths_[Index{graph.neighbours[arc]} * width + k]);
        best = offer < best ? offer : best;
      }
      store_simd(least + k, best);
    }
  }

  std::vector<T> lengths_;
};

template <class T> void dijkstra(const WeightedGraph<T>& graph, Vertex source, std::vector<double>& lengths) {
  using Entry = std::pair<double, Vertex>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap;
  lengths.assign(graph.vertices(), infinity<double>);
  lengths[source] = 0;
  for (heap.emplace(0, source); !heap.empty();) {
    const auto [length, v] = heap.top();
    heap.pop();
    if (length > lengths[v]) continue;
    for (Index arc = graph.offsets[v]; arc < graph.offsets[v + 1]; ++arc) {
      const Vertex head = graph.neighbours[arc];
      if (length + graph.weights[arc] >= lengths[head]) continue;
      lengths[head] = length + graph.weights[arc];
      heap.emplace(lengths[head], head);
    }
  }
}

}  // namespace

template <class T>
Check<T>::Check(const WeightedGraph<T>& graph, const NoOperands& /*in*/, const Group& group)
    : graph_(&graph),
      whole_weights_(
          std::ranges::all_of(graph.weights, [](T weight) { return weight == std::trunc(weight); })),
      has_certificate_(whole_weights_ && std::ranges::count(graph.weights, 0) == 0 &&
                       graph::longest_path_bound(graph, group) < exact_limit<T>) {}

// Bellman's equations: a vertex is 0 from itself, and otherwise as far as the best of its arcs makes it. With
// positive weights and exact sums they have one solution.
template <class T> Verdict Check<T>::by_certificate(DenseView<const T> distance) const {
  WorstElement worst;
#pragma omp parallel reduction(worst_of : worst)
  {
    Strip<T> strip(distance.rows);
#pragma omp for schedule(dynamic)
    for (Index first = 0; first < distance.cols; first += Strip<T>::width)
      strip.check(*graph_, distance, first, worst);
  }
  return worst.verdict(one_process, "distance", distance.cols);
}

// A distance is a sum of weights in some order. Each vertex that it may pass through adds a rounding, here
// and in the variant.
template <class T> Verdict Check<T>::by_dijkstra(DenseView<const T> distance) const {
  const double rounding = 2 * static_cast<double>(distance.rows) * (unit_roundoff<T> + unit_roundoff<double>);
  WorstElement worst;
  bool rounds_whole_numbers = false;
#pragma omp parallel reduction(worst_of : worst) reduction(|| : rounds_whole_numbers)
  {
    std::vector<double> lengths;
#pragma omp for schedule(dynamic, 8)
    for (Vertex from = 0; from < distance.rows; ++from) {
      dijkstra(*graph_, from, lengths);
      for (Index to = 0; to < distance.cols; ++to) {
        const double expected = as_output(lengths[to]);
        const bool is_exact = expected <= 0 || (whole_weights_ && expected < exact_limit<T>);
        rounds_whole_numbers = rounds_whole_numbers || (whole_weights_ && !is_exact);
        worst.consider(from * distance.cols + to, distance(from, to), expected,
                       is_exact ? 0 : rounding * expected, expected);
      }
    }
  }
  Verdict verdict = worst.verdict(one_process, "distance", distance.cols);
  if (rounds_whole_numbers)
    verdict.note =
        cat("distances from 2^", std::numeric_limits<T>::digits, " up are rounded in ", precision_name<T>);
  return verdict;
}

template <class T> Verdict Check<T>::operator()(const Distances<T>& out) const {
  return has_certificate_ ? by_certificate(out.distance.view()) : by_dijkstra(out.distance.view());
}

template class Check<float>;
template class Check<double>;

}  // namespace dwarfbench::apsp
