// The reference: regions with active lists, and a parallel global relabelling whenever the discharges have
// cost about as much as one. In a grid it finds neighbours by arithmetic, as the last rungs do.

#include "common/base/text.hpp"
#include "dwarfs/graph/maxflow/host_search.hpp"
#include "dwarfs/graph/maxflow/regions.hpp"

namespace dwarfbench::maxflow {
namespace {

template <class T> class Omp : public CpuVariant<Maxflow, T> {
 public:
  Omp(const Network<T>& network, const Tuning& tuning)
      : residual_(network), passes_(tuning["passes"]), share_(tuning["share"]) {}

  void run(const NoOperands& /*in*/, FlowAndCut<T>& out) override {
    const Residual<T>& r = residual_;
    const Preflow<T> state{r.vertices,          r.offsets.data(), r.heads.data(),     r.opposites.data(),
                           r.capacities.data(), r.arcs.data(),    r.terminals.data(), r.places.data(),
                           room_.data(),        excess_.data(),   heights_.data(),    out.flow.data(),
                           out.side.data()};
    if (getenv("T_passes")) passes_ = atoi(getenv("T_passes")), share_ = atoi(getenv("T_share"));
    if (getenv("T_ahead")) turns_ahead = atoi(getenv("T_ahead"));
    searches_ = 0;
    rounds_ = 0;
    discharges_ = 0;
    levels_ = 0;
    found_ = 0;
    search_s = 0;
    push_s = 0;
    for_each(out.flow.size(), [=](Index arc) { state.flow[arc] = 0; });
    for_each(room_.size(), [=](Index slot) { state.room[slot] = state.capacities[slot]; });
    for_each(r.vertices, [=](Index v) { state.start(v); });
    drain(state);
    for_each(r.vertices, [=](Index v) { state.turn_back(v); });
    drain(state);
    for_each(r.vertices, [=](Index v) { state.write_supply(v); });
    for_each(room_.size(), [=](Index slot) { state.write_flow(slot); });
  }

  std::string note() const override {
    return cat(searches_, " global relabellings ", rounds_, " rounds ", discharges_, " discharges ", levels_,
               " levels ", found_, " found ", search_s, " ", push_s);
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
    constexpr Index round_cost = 64;  // in discharges, of one that has next to none
    for (;;) {
      double t0 = omp_get_wtime();
      regions_.clear();
      ++searches_;
      Index budget =
          (search_.run(state, links, [&](Vertex v) { regions_.activate(v); }) + state.vertices / 8) * share_ /
          100;
      double t1 = omp_get_wtime();
      search_s += t1 - t0;
      if (regions_.active() == 0) return;
      do {
        Index d = regions_.round(state, links, passes_);
        budget -= d + round_cost;
        discharges_ += d;
        ++rounds_;
      } while (budget > 0 && regions_.active() > 0);
      push_s += omp_get_wtime() - t1;
    }
  }

  Residual<T> residual_;
  Array<T> room_{residual_.heads.size()};
  Array<T> excess_{residual_.vertices};
  Array<Height> heights_{residual_.vertices};
  HostSearch search_;
  Regions<T> regions_{residual_.vertices};
  int passes_, share_;
  Index searches_ = 0, rounds_ = 0, discharges_ = 0, levels_ = 0, found_ = 0;
  double search_s = 0, push_s = 0;
};

const auto registered = add_reference<Maxflow, Omp>({
    .name = "omp",
    .idea = "regions with active lists, and parallel global relabelling",
    .tunables = {{"passes", {8, 4, 16}}, {"share", {100, 50}}},
});

}  // namespace
}  // namespace dwarfbench::maxflow
