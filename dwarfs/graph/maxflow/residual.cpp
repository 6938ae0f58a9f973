#include "dwarfs/graph/maxflow/residual.hpp"

#include <algorithm>
#include <iterator>

namespace dwarfbench::maxflow {
namespace {

// The arcs that touch neither the source nor the sink, in the residual network's numbering.
struct Inner {
  const Graph& graph;
  Vertex source;
  Vertex sink;

  bool has(Vertex v) const { return v != source && v != sink; }
  Vertex renumbered(Vertex v) const {
    if (!has(v)) return static_cast<Vertex>(graph.vertices()) - (v == source ? 2 : 1);
    return v - (v > source ? 1 : 0) - (v > sink ? 1 : 0);
  }

  // Calls visit(tail, head, arc) for those out of v.
  template <class Visit> void arcs_of(Vertex v, Visit visit) const {
    if (!has(v)) return;
    for (Index arc = graph.offsets[v]; arc < graph.offsets[v + 1]; ++arc) {
      if (has(graph.neighbours[arc])) visit(renumbered(v), renumbered(graph.neighbours[arc]), arc);
    }
  }
};

// A chain is a grid of one row.
Vertex grid_width(const Inner& inner) {
  const auto vertices = static_cast<Vertex>(inner.graph.vertices());
  Vertex width = 0;
#pragma omp parallel for schedule(static) reduction(max : width)
  for (Vertex v = 0; v < vertices; ++v)
    inner.arcs_of(v,
                  [&](Vertex tail, Vertex head, Index) { width = std::max(width, std::abs(head - tail)); });
  if (width <= 1) return vertices;

  Index strays = 0;
#pragma omp parallel for schedule(static) reduction(+ : strays)
  for (Vertex v = 0; v < vertices; ++v) {
    inner.arcs_of(v, [&](Vertex tail, Vertex head, Index) {
      const Vertex apart = std::abs(head - tail);
      if (apart != width && (apart != 1 || head / width != tail / width)) ++strays;
    });
  }
  return strays == 0 ? width : 0;
}

template <class T> void lay_out_grid(Residual<T>& residual) {
  const Index vertices = residual.vertices;
  const Index steps[directions] = {-residual.width, -1, 1, residual.width};
  residual.offsets = Array<Slot>::from(vertices + 1, [](Index v) { return directions * v; });
  residual.heads = Array<Vertex>::from(directions * vertices, [&](Index slot) {
    const Index head = slot / directions + steps[slot % directions];
    return head >= 0 && head < vertices ? head : slot / directions;
  });
  residual.opposites = Array<Slot>::from(directions * vertices, [&](Index slot) {
    const Index head = residual.heads[slot];
    return head == slot / directions ? slot : directions * head + down - slot % directions;
  });
}

template <class T> Slot slot_between(const Residual<T>& residual, Vertex tail, Vertex head) {
  const Vertex* first = residual.heads.data() + residual.offsets[tail];
  const Vertex* last = residual.heads.data() + residual.offsets[tail + 1];
  const Vertex* found =
      residual.width > 0 ? std::find(first, last, head) : std::lower_bound(first, last, head);
  return static_cast<Slot>(found - residual.heads.data());
}

template <class T> void lay_out_lists(Residual<T>& residual, const Inner& inner) {
  const Graph turned = transpose(inner.graph);
  std::vector<Vertex> heads;
  std::vector<Vertex> either_way;
  residual.offsets = Array<Slot>(residual.vertices + 1, 0);
  for (Vertex tail = 0; tail < residual.vertices; ++tail) {
    const Vertex v = residual.places[tail].vertex;
    either_way.clear();
    if (inner.has(v))
      std::ranges::set_union(inner.graph.heads_of(v), turned.heads_of(v), std::back_inserter(either_way));
    for (const Vertex head : either_way) {
      if (inner.has(head)) heads.push_back(inner.renumbered(head));
    }
    residual.offsets[tail + 1] = static_cast<Slot>(heads.size());
  }
  residual.heads = Array<Vertex>::from(std::ssize(heads), [&](Index slot) { return heads[slot]; });
  residual.opposites = Array<Slot>(std::ssize(heads));
#pragma omp parallel for schedule(static)
  for (Vertex v = 0; v < residual.vertices; ++v) {
    for (Slot slot = residual.offsets[v]; slot < residual.offsets[v + 1]; ++slot)
      residual.opposites[slot] = slot_between(residual, heads[slot], v);
  }
}

// Arcs into the source and out of the sink get no place, and carry nothing.
template <class T> void fold_terminals(Residual<T>& residual, const Network<T>& network, const Inner& inner) {
  residual.terminals = Array<Terminals<T>>(residual.vertices, {0, 0});
  residual.places = Array<Places>(residual.vertices, {0, no_arc, no_arc});
#pragma omp parallel for schedule(static)
  for (Vertex v = 0; v < residual.vertices; ++v) {
    residual.places[inner.renumbered(v)].vertex = v;
    if (!inner.has(v)) continue;
    for (Index arc = network.offsets[v]; arc < network.offsets[v + 1]; ++arc) {
      if (network.neighbours[arc] != network.sink) continue;
      residual.terminals[inner.renumbered(v)].demand = network.weights[arc];
      residual.places[inner.renumbered(v)].to_sink = static_cast<ArcId>(arc);
    }
  }
  for (Index arc = network.offsets[network.source]; arc < network.offsets[network.source + 1]; ++arc) {
    const Vertex head = inner.renumbered(network.neighbours[arc]);
    residual.terminals[head].supply = network.weights[arc];
    residual.places[head].from_source = static_cast<ArcId>(arc);
  }
  Terminals<T>& sink = residual.terminals[inner.renumbered(network.sink)];
  sink.demand = sink.supply + 1;  // a deficit that is never filled
}

}  // namespace

template <class T>
Residual<T>::Residual(const Network<T>& network) : vertices(static_cast<Vertex>(network.vertices())) {
  const Inner inner{network, network.source, network.sink};
  fold_terminals(*this, network, inner);
  width = grid_width(inner);
  if (width > 0) {
    lay_out_grid(*this);
  } else {
    lay_out_lists(*this, inner);
  }

  capacities = Array<T>(heads.size(), 0);
  arcs = Array<ArcId>(heads.size(), no_arc);
#pragma omp parallel for schedule(static)
  for (Vertex v = 0; v < vertices; ++v) {
    inner.arcs_of(v, [&](Vertex tail, Vertex head, Index arc) {
      const Slot slot = slot_between(*this, tail, head);
      capacities[slot] = network.weights[arc];
      arcs[slot] = static_cast<ArcId>(arc);
    });
  }
}

template struct Residual<std::int32_t>;
template struct Residual<std::int64_t>;

}  // namespace dwarfbench::maxflow
