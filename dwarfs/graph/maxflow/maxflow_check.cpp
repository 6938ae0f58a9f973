#include "dwarfs/graph/maxflow/maxflow_check.hpp"

#include "common/base/text.hpp"

namespace dwarfbench::maxflow {
namespace {

// What `breach` says of the first vertex of which it says anything.
template <class Breach> std::string first_breach(Index vertices, Breach breach) {
  Index first = vertices;
#pragma omp parallel for schedule(static) reduction(min : first) if (vertices > 4096)
  for (Index v = 0; v < vertices; ++v) {
    if (v < first && !breach(static_cast<Vertex>(v)).empty()) first = v;
  }
  return first < vertices ? breach(static_cast<Vertex>(first)) : "";
}

}  // namespace

template <class T>
Check<T>::Check(const Network<T>& network, const NoOperands& /*in*/, const Group& /*group*/)
    : network_(&network), offsets_(network.vertices() + 1, 0), incoming_(network.arcs()) {
  for (const Vertex head : network.neighbours) ++offsets_[head];
  counts_to_offsets(offsets_);
  auto next = Array<Index>::from(network.vertices(), [&](Index v) { return offsets_[v]; });
  for (Vertex v = 0; v < network.vertices(); ++v) {
    for (Index arc = network.offsets[v]; arc < network.offsets[v + 1]; ++arc)
      incoming_[next[network.neighbours[arc]]++] = {v, static_cast<std::int32_t>(arc)};
  }
}

template <class T> std::string Check<T>::name_arc(Index tail, Index arc) const {
  const Numbering& numbering = network_->numbering;
  return cat("the arc from ", numbering.id_of(static_cast<Vertex>(tail)), " to ",
             numbering.id_of(network_->neighbours[arc]));
}

template <class T> std::string Check<T>::beyond_capacity(const Array<T>& flow) const {
  const Network<T>& network = *network_;
  return first_breach(network.vertices(), [&](Vertex v) -> std::string {
    for (Index arc = network.offsets[v]; arc < network.offsets[v + 1]; ++arc) {
      if (flow[arc] < 0 || flow[arc] > network.weights[arc])
        return cat(name_arc(v, arc), " carries ", flow[arc], ", outside 0 to ", network.weights[arc]);
    }
    return {};
  });
}

template <class T> std::string Check<T>::not_conserved(const Array<T>& flow) const {
  const Network<T>& network = *network_;
  return first_breach(network.vertices(), [&](Vertex v) -> std::string {
    if (v == network.source || v == network.sink) return {};
    Index in = 0;
    Index out = 0;
    for (const Incoming& incoming : arcs_into(v)) in += flow[incoming.arc];
    for (Index arc = network.offsets[v]; arc < network.offsets[v + 1]; ++arc) out += flow[arc];
    if (in == out) return {};
    return cat("vertex ", network.numbering.id_of(v), " takes in ", in, " and sends out ", out);
  });
}

// A conserved flow's value is what crosses a cut, less what comes back. So it equals the cut's capacity just
// if the arcs across are full and those back are empty.
template <class T> std::string Check<T>::cut_not_full(const FlowAndCut<T>& out) const {
  const Network<T>& network = *network_;
  if (out.side[network.source] != source_side || out.side[network.sink] != sink_side)
    return "the cut does not part the source from the sink";
  return first_breach(network.vertices(), [&](Vertex v) -> std::string {
    const Side side = out.side[v];
    if (side != source_side && side != sink_side)
      return cat("vertex ", network.numbering.id_of(v), " has the side ", side, ", not 0 or 1");
    for (Index arc = network.offsets[v]; arc < network.offsets[v + 1]; ++arc) {
      const T due = side == source_side ? network.weights[arc] : 0;
      if (out.side[network.neighbours[arc]] == 1 - side && out.flow[arc] != due)
        return cat(name_arc(v, arc), " crosses the cut and carries ", out.flow[arc], ", not ", due);
    }
    return {};
  });
}

// Several cuts may be full. The one nearest the sink is the same for every maximum flow.
template <class T> std::string Check<T>::cut_not_nearest(const FlowAndCut<T>& out) const {
  const Network<T>& network = *network_;
  Array<bool> reaches_sink(network.vertices(), false);
  std::vector<Vertex> queue;
  const auto visit = [&](Vertex v) {
    if (!std::exchange(reaches_sink[v], true)) queue.push_back(v);
  };
  visit(network.sink);
  for (std::size_t next = 0; next < queue.size();) {
    const Vertex v = queue[next++];
    for (const Incoming& incoming : arcs_into(v)) {
      if (out.flow[incoming.arc] < network.weights[incoming.arc]) visit(incoming.tail);
    }
    for (Index arc = network.offsets[v]; arc < network.offsets[v + 1]; ++arc) {
      if (out.flow[arc] > 0) visit(network.neighbours[arc]);
    }
  }
  return first_breach(network.vertices(), [&](Vertex v) -> std::string {
    if (out.side[v] == source_side || reaches_sink[v]) return {};
    return cat("vertex ", network.numbering.id_of(v), " is on the sink's side, but can send it no more");
  });
}

template <class T> Verdict Check<T>::operator()(const FlowAndCut<T>& out) const {
  std::string breach = beyond_capacity(out.flow);
  if (breach.empty()) breach = not_conserved(out.flow);
  if (breach.empty()) breach = cut_not_full(out);
  if (breach.empty()) breach = cut_not_nearest(out);
  return {.error = breach.empty() ? 0.0 : 1.0, .detail = breach};
}

template class Check<std::int32_t>;
template class Check<std::int64_t>;

}  // namespace dwarfbench::maxflow
