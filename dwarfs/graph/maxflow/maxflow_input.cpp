#include "dwarfs/graph/maxflow/maxflow_input.hpp"

#include <array>

#include "common/base/text.hpp"
#include "inputs/generators/philox.hpp"

namespace dwarfbench::maxflow {
namespace {

constexpr int white = 255;

// From -1 to 1: random at the corners of square cells, and bilinear between them.
class Clouds {
 public:
  Clouds(Index side, Index cell, RandomStream random)
      : cell_(cell),
        across_(side / cell + 2),
        corners_(Array<double>::from(across_ * across_, [&](Index i) { return random.centred(i); })) {}

  double at(Index row, Index col) const {
    const double* corner = &corners_[row / cell_ * across_ + col / cell_];
    const auto between = [&](double from, double to, Index place) {
      return from + (to - from) * static_cast<double>(place % cell_) / static_cast<double>(cell_);
    };
    return between(between(corner[0], corner[1], col), between(corner[across_], corner[across_ + 1], col),
                   row);
  }

 private:
  Index cell_;
  Index across_;
  Array<double> corners_;
};

// Clouds of two sizes, under noise. Their edges are soft, so that flow must travel far to decide them.
Array<int> make_image(Index n, std::uint64_t seed) {
  const Index cell = std::clamp<Index>(n / 4, 4, 128);
  const Clouds coarse(n, cell, {seed, 0x4D460001});
  const Clouds fine(n, cell / 4, {seed, 0x4D460002});
  const RandomStream noise{seed, 0x4D460003};
  return Array<int>::from(n * n, [&](Index i) {
    return 128 + 56 * coarse.at(i / n, i % n) + 28 * fine.at(i / n, i % n) + 43 * noise.centred(i);
  });
}

// Boykov and Jolly's network: a cut pays for each pixel by how unlike its side it is, and for each pair of
// neighbours that it parts by how alike they are. The source and the sink follow the pixels.
template <class T> WeightedGraph<T> segmentation(Index n, Index smoothness, std::uint64_t seed) {
  const Array<int> image = make_image(n, seed);
  const Index pixels = n * n;
  const auto neighbours_of = [n](Index v) {
    return std::array<Index, 4>{v >= n ? v - n : -1, v % n > 0 ? v - 1 : -1, v % n + 1 < n ? v + 1 : -1,
                                v + n < n * n ? v + n : -1};
  };

  WeightedGraph<T> graph;
  graph.numbering = {.declared = pixels + 2};
  graph.offsets = Array<Index>::from(pixels + 3, [&](Index v) -> Index {
    if (v < pixels) return 5 - std::ranges::count(neighbours_of(v), -1);
    return v == pixels ? pixels : 0;
  });
  graph.neighbours = Array<Vertex>(counts_to_offsets(graph.offsets));
  graph.weights = Array<T>(graph.arcs());
  const auto set_arc = [&](Index arc, Index head, Index capacity) {
    graph.neighbours[arc] = static_cast<Vertex>(head);
    graph.weights[arc] = static_cast<T>(capacity);
  };
#pragma omp parallel for schedule(static)
  for (Index v = 0; v < pixels; ++v) {
    constexpr int halving = 32;  // the contrast that halves a capacity
    Index arc = graph.offsets[v];
    for (const Index head : neighbours_of(v)) {
      if (head < 0) continue;
      const int contrast = image[v] - image[head];
      set_arc(arc++, head, smoothness * halving * halving / (halving * halving + contrast * contrast));
    }
    set_arc(arc, pixels + 1, white - image[v]);
    set_arc(graph.offsets[pixels] + v, v, image[v]);
  }
  return graph;
}

// `name` is "source" or "sink".
Index terminal_id(const Request& request, const char* name, Index generated) {
  if (request.params.has(name) && request.params.integer(name) >= 0) return request.params.integer(name);
  if (request.files.empty()) return generated;
  const Dataset& file = request.files[0];
  if (!file.attributes.has(name))
    file.fail(cat("the file names no ", name, "; give one by --set ", name, "=ID"));
  return file.integer(name, 0, std::numeric_limits<Index>::max());
}

Vertex terminal(Request& request, const Numbering& numbering, const char* name, Index id) {
  const std::optional<Vertex> vertex = numbering.vertex_of(id);
  if (!vertex) {
    request.refuse(cat("the ", name, " is ", id, ", but the network's vertices are numbered from ",
                       numbering.first_id, " to ", numbering.declared - 1 + numbering.first_id));
  }
  request.params.set(name, id);
  return *vertex;
}

// Files are read through doubles, which are exact below 2^53.
template <class T> constexpr double capacity_limit = std::min<double>(std::numeric_limits<T>::max(), 0x1p53);

template <class T> std::string too_large() {
  if (sizeof(T) == 8) return "too large: it must stay below 2^53";
  return "too large for i32; use --precision i64";
}

template <class T> WeightedGraph<T> read(const Dataset& file, Index source, Index sink) {
  WeightedGraph<double> graph =
      read_graph(file, {.weighted = true, .sources = {source, sink}, .capacities = true});
  if (graph.arcs() > most_arcs || graph.vertices() > most_arcs / 2) {
    file.fail(cat("the network has ", graph.vertices(), " vertices and ", graph.arcs(),
                  " arcs; the limits are ", most_arcs / 2, " and ", most_arcs));
  }
  for (Vertex v = 0; v < graph.vertices(); ++v) {
    for (Index arc = graph.offsets[v]; arc < graph.offsets[v + 1]; ++arc) {
      const double capacity = graph.weights[arc];
      const bool fits = capacity < capacity_limit<T>;
      if (fits && capacity == std::trunc(capacity)) continue;
      file.fail(cat("the capacity from ", graph.numbering.id_of(v), " to ",
                    graph.numbering.id_of(graph.neighbours[arc]), " is ", value_text(capacity), ", which is ",
                    fits ? "not a whole number; scale the capacities" : too_large<T>()));
    }
  }
  auto capacities = Array<T>::from(graph.arcs(), [&](Index arc) { return graph.weights[arc]; });
  return {std::move(static_cast<Graph&>(graph)), std::move(capacities)};
}

// A vertex's excess, and the room left on its arcs, are kept in T, and the flow's value in 64 bits.
template <class T> void refuse_overflow(const Request& request, const Network<T>& network) {
  Array<double> sums(network.vertices(), 0);
  for (Vertex v = 0; v < network.vertices(); ++v) {
    for (Index arc = network.offsets[v]; arc < network.offsets[v + 1]; ++arc) {
      sums[v] += static_cast<double>(network.weights[arc]);
      sums[network.neighbours[arc]] += static_cast<double>(network.weights[arc]);
    }
  }
  for (Vertex v = 0; v < network.vertices(); ++v) {
    const bool is_terminal = v == network.source || v == network.sink;
    if (sums[v] < (is_terminal ? 0x1p62 : capacity_limit<T>)) continue;
    request.refuse(cat("the capacities at vertex ", network.numbering.id_of(v), " add up to ",
                       value_text(sums[v]), ", which is ",
                       is_terminal ? "too large: it must stay below 2^62" : too_large<T>()));
  }
}

}  // namespace

template <class T> Network<T> make_network(Request& request) {
  const bool generated = request.files.empty();
  const Index n = generated ? request.params.integer("n") : 0;
  const Index source = terminal_id(request, "source", n * n);
  const Index sink = terminal_id(request, "sink", n * n + 1);
  if (source == sink) request.refuse(cat("the source and the sink are both vertex ", source));

  Network<T> network{generated ? segmentation<T>(n, request.params.integer("smoothness"), request.seed)
                               : read<T>(request.files[0], source, sink)};
  network.source = terminal(request, network.numbering, "source", source);
  network.sink = terminal(request, network.numbering, "sink", sink);
  refuse_overflow(request, network);
  return network;
}

template Network<std::int32_t> make_network(Request&);
template Network<std::int64_t> make_network(Request&);

}  // namespace dwarfbench::maxflow
