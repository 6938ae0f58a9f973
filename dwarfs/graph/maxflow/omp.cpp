// The reference: regions with active lists, and a parallel global relabelling whenever the discharges have
// cost about as much as one. In a grid it finds neighbours by arithmetic, as the last rungs do.

#include "common/base/text.hpp"
#include "dwarfs/graph/maxflow/regions.hpp"

namespace dwarfbench::maxflow {
namespace {

template <class T> class Omp : public CpuVariant<Maxflow, T> {
 public:
  Omp(const Network<T>& network, const Tuning& tuning) : residual_(network), passes_(tuning["passes"]), share_(tuning["share"]) {}

  void run(const NoOperands& /*in*/, FlowAndCut<T>& out) override {
    const Residual<T>& r = residual_;
    const Preflow<T> state{r.vertices,          r.offsets.data(), r.heads.data(),     r.opposites.data(),
                           r.capacities.data(), r.arcs.data(),    r.terminals.data(), r.places.data(),
                           room_.data(),        excess_.data(),   heights_.data(),    out.flow.data(),
                           out.side.data()};
    if (getenv("T_passes")) passes_ = atoi(getenv("T_passes")), share_ = atoi(getenv("T_share"));
    searches_ = 0; rounds_ = 0; discharges_ = 0; levels_ = 0; found_ = 0; search_s = 0; push_s = 0;
    for_each(out.flow.size(), [=](Index arc) { state.flow[arc] = 0; });
    for_each(room_.size(), [=](Index slot) { state.room[slot] = state.capacities[slot]; });
    for_each(r.vertices, [=](Index v) { state.start(v); });
    drain(state);
    for_each(r.vertices, [=](Index v) { state.turn_back(v); });
    drain(state);
    for_each(r.vertices, [=](Index v) { state.write_supply(v); });
    for_each(room_.size(), [=](Index slot) { state.write_flow(slot); });
  }

  std::string note() const override { return cat(searches_, " global relabellings ", rounds_, " rounds ", discharges_, " discharges ", levels_, " levels ", found_, " found ", search_s, " ", push_s); }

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
      Index budget = (search(state, links) + state.vertices / 8) * share_ / 100;
      double t1 = omp_get_wtime();
      search_s += t1 - t0;
      if (regions_.active() == 0) return;
      do {
        Index d = regions_.round(state, links, passes_);
        budget -= d + round_cost; discharges_ += d; ++rounds_;
      } while (budget > 0 && regions_.active() > 0);
      push_s += omp_get_wtime() - t1;
    }
  }

  // Makes all heights exact, by a breadth-first search back from the deficits, and lists the active vertices.
  // Returns the count of other vertices that it reached.
  template <class Links> Index search(const Preflow<T>& state, const Links& links) {
    ++searches_;
    regions_.clear();
    Index begin = 0;
    Index end = 0;
    const auto enqueue = [&](const std::vector<Vertex>& found) {
      std::ranges::copy(found, queue_.data() + add_relaxed(end, Index{std::ssize(found)}));
      for (const Vertex v : found) {
        if (state.excess[v] > 0) regions_.activate(v);
      }
    };

    // Deficits are many, so the first level is found from below.
#pragma omp parallel if (state.vertices > 4096)
    {
      std::vector<Vertex> found;
#pragma omp for schedule(static) nowait
      for (Vertex v = 0; v < state.vertices; ++v) {
        Height height = 0;
        if (state.excess[v] >= 0) {
          bool near = false;
          links.slots_of(v, [&](Slot slot, Vertex head, Slot) { near |= state.excess[head] < 0 && state.room[slot] > 0; });
          height = near ? 1 : state.cut_off();
          if (near) found.push_back(v);
        }
        state.heights[v] = height;
      }
      enqueue(found);
    }

    for (Height level = 2; begin < end; ++level) {
      const Range frontier{std::exchange(begin, end), end};
      ++levels_;
#pragma omp parallel if (frontier.size() > 256)
      {
        std::vector<Vertex> found;
#pragma omp for schedule(static) nowait
        for (Index i = frontier.begin; i < frontier.end; ++i) {
          links.slots_of(queue_[i], [&](Slot, Vertex head, Slot opposite) {
            const std::atomic_ref height(state.heights[head]);
            if (height.load(std::memory_order_relaxed) == state.cut_off() && state.room[opposite] > 0 &&
                height.exchange(level, std::memory_order_relaxed) == state.cut_off())
              found.push_back(head);
          });
        }
        enqueue(found);
      }
    }
    found_ += end;
    return end;
  }

  Residual<T> residual_;
  Array<T> room_{residual_.heads.size()};
  Array<T> excess_{residual_.vertices};
  Array<Height> heights_{residual_.vertices};
  Array<Vertex> queue_{residual_.vertices};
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
