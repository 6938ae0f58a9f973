// The reference: regions with active lists, and a parallel global relabelling whenever the discharges have
// cost about as much as one. In a grid it finds neighbours by arithmetic, as the last rungs do.

#include "dwarfs/graph/maxflow/host_search.hpp"
#include "dwarfs/graph/maxflow/regions.hpp"

namespace dwarfbench::maxflow {
namespace {

template <class T> class Omp : public CpuVariant<Maxflow, T> {
 public:
  explicit Omp(const Network<T>& network) : residual_(network) {}

  void run(const NoOperands& /*in*/, FlowAndCut<T>& out) override {
    const Residual<T>& r = residual_;
    const Preflow<T> state{r.vertices,          r.offsets.data(), r.heads.data(),     r.opposites.data(),
                           r.capacities.data(), r.arcs.data(),    r.terminals.data(), r.places.data(),
                           room_.data(),        excess_.data(),   heights_.data(),    out.flow.data(),
                           out.side.data()};
    for_each(out.flow.size(), [=](Index arc) { state.flow[arc] = 0; });
    for_each(room_.size(), [=](Index slot) { state.room[slot] = state.capacities[slot]; });
    for_each(r.vertices, [=](Index v) { state.start(v); });
    drain(state);
    for_each(r.vertices, [=](Index v) { state.turn_back(v); });
    drain(state);
    for_each(r.vertices, [=](Index v) { state.write_supply(v); });
    for_each(room_.size(), [=](Index slot) { state.write_flow(slot); });
  }

 private:
  template <class Step> static void for_each(Index count, Step step) {
#pragma omp parallel for schedule(static) firstprivate(step) if (count > 4096)
    for (Index i = 0; i < count; ++i) step(i);
  }

  void drain(const Preflow<T>& state) {
    if (residual_.width > 0) {
      drain(state, Lattice{state.vertices, residual_.width});
    } else {
      drain(state, Listed{state.offsets, state.heads, state.opposites});
    }
  }

  template <class Links> void drain(const Preflow<T>& state, const Links& links) {
    constexpr int passes = 8;
    constexpr Index round_cost = 64;  // in discharges, of one that has next to none
    for (;;) {
      regions_.clear();
      const Index reached = search_.run(state, links, [&](Vertex v) { regions_.activate(v); });
      if (regions_.active() == 0) return;
      Index budget = reached / 2 + state.vertices / 16;
      do {
        budget -= regions_.round(state, links, passes) + round_cost;
      } while (budget > 0 && regions_.active() > 0);
    }
  }

  Residual<T> residual_;
  Array<T> room_{residual_.heads.size()};
  Array<T> excess_{residual_.vertices};
  Array<Height> heights_{residual_.vertices};
  HostSearch search_;
  Regions<T> regions_{residual_.vertices};
};

const auto registered = add_reference<Maxflow, Omp>({
    .name = "omp",
    .idea = "regions with active lists, and parallel global relabelling",
});

}  // namespace
}  // namespace dwarfbench::maxflow
