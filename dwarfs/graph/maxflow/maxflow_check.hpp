// A certificate: the flow is feasible, and it fills a cut, which no flow can exceed.
#pragma once

#include "common/workload/check.hpp"
#include "dwarfs/graph/maxflow/maxflow.hpp"

namespace dwarfbench::maxflow {

template <class T> class Check {
 public:
  Check(const Network<T>& network, const NoOperands& in, const Group& group);
  Verdict operator()(const FlowAndCut<T>& out) const;

 private:
  // Each of these describes the first breach that it finds, or returns "". Each relies on those before it.
  std::string beyond_capacity(const Array<T>& flow) const;
  std::string not_conserved(const Array<T>& flow) const;
  std::string cut_not_full(const FlowAndCut<T>& out) const;
  std::string cut_not_nearest(const FlowAndCut<T>& out) const;

  std::string name_arc(Index tail, Index arc) const;

  struct Incoming {
    Vertex tail;
    std::int32_t arc;
  };
  std::span<const Incoming> arcs_into(Index v) const {
    return {incoming_.data() + offsets_[v], incoming_.data() + offsets_[v + 1]};
  }

  const Network<T>* network_;
  Array<Index> offsets_;
  Array<Incoming> incoming_;
};

}  // namespace dwarfbench::maxflow
