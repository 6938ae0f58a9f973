// Push-relabel on the CPU, by regions (Delong and Boykov, CVPR 2008; Shekhovtsov and Hlavac, IJCV 2013).
//
// A region is a run of vertices that fits a core's cache. One thread at a time discharges its active list,
// first in, first out, and needs no atomic operation. A push into another region is posted, and delivered
// when all regions have had their turn.
#pragma once

#include <omp.h>

#include <algorithm>
#include <bit>

#include "dwarfs/graph/maxflow/links.hpp"

namespace dwarfbench::maxflow {

template <class T> class Regions {
 public:
  explicit Regions(Vertex vertices)
      : shift_(std::clamp<int>(std::bit_width<unsigned>(vertices / (8 * omp_get_max_threads())), 10, 15)),
        regions_(ceil_div(vertices, 1 << shift_)),
        active_(vertices) {}

  void clear() {
    for (Region& region : regions_) region.active = 0;
  }

  // Any thread may call this, but not while regions are being discharged.
  void activate(Vertex v) {
    active_[(v >> shift_ << shift_) + add_relaxed(regions_[v >> shift_].active, 1)] = v;
  }

  Index active() const {
    Index count = 0;
    for (const Region& region : regions_) count += region.active;
    return count;
  }

  // Goes `passes` times through each region's list, and then delivers. Returns the count of discharges.
  template <class Links> Index round(const Preflow<T>& state, const Links& links, int passes) {
    Index discharges = 0;
#pragma omp parallel reduction(+ : discharges) if (active() > 32 && regions_.size() > 1)
    {
      std::vector<Vertex> list;
      std::vector<Posted> posted;
#pragma omp for schedule(dynamic)
      for (Index r = 0; r < std::ssize(regions_); ++r) {
        Vertex* const next = &active_[r << shift_];
        for (int pass = 0; pass < passes && regions_[r].active > 0; ++pass) {
          list.assign(next, next + regions_[r].active);
          Vertex* end = next;
          for (Index i = 0; i < std::ssize(list); ++i) {
            if (i + turns_ahead < std::ssize(list)) links.prefetch(state, list[i + turns_ahead]);
            end = discharge(state, links, list[i], end, posted);
          }
          regions_[r].active = static_cast<Vertex>(end - next);
          discharges += std::ssize(list);
        }
      }
      for (const Posted& push : posted) deliver(state, push);
    }
    return discharges;
  }

 private:
  struct alignas(64) Region {
    Vertex active = 0;
  };

  struct Posted {
    Vertex tail;
    Vertex head;
    Slot slot;
    Slot opposite;
    T amount;
  };

  // Pushes and relabels until v has no excess or is cut off. Appends the vertices that it activates.
  template <class Links>
  [[gnu::flatten]] Vertex* discharge(const Preflow<T>& state, const Links& links, Vertex v, Vertex* next,
                                     std::vector<Posted>& posted) const {
    T excess = state.excess[v];
    Height height = state.heights[v];
    while (height < state.cut_off()) {
      Height lowest = state.cut_off() - 1;
      links.slots_of(v, [&](Slot slot, Vertex head, Slot opposite) {
        if (excess == 0 || state.room[slot] == 0) return;
        if (const Height there = load_relaxed(state.heights[head]); there >= height) {
          lowest = std::min(lowest, there);
          return;
        }
        const T amount = std::min(excess, state.room[slot]);
        excess -= amount;
        state.room[slot] -= amount;
        if ((head ^ v) >> shift_ != 0) return posted.push_back({v, head, slot, opposite, amount});
        state.room[opposite] += amount;
        const T before = std::exchange(state.excess[head], state.excess[head] + amount);
        if (before <= 0 && before + amount > 0) *next++ = head;
      });
      if (excess == 0) break;
      height = lowest + 1;
    }
    state.excess[v] = excess;
    std::atomic_ref(state.heights[v]).store(height, std::memory_order_relaxed);
    return next;
  }

  // The head has been relabelled without knowing of the way back that this push opens. If it has risen too
  // high for that, the push is returned.
  void deliver(const Preflow<T>& state, const Posted& push) {
    const bool returned = state.heights[push.head] > state.heights[push.tail] + 1;
    const Vertex v = returned ? push.tail : push.head;
    add_relaxed(state.room[returned ? push.slot : push.opposite], push.amount);
    const T before = add_relaxed(state.excess[v], push.amount);
    if (before <= 0 && before + push.amount > 0) activate(v);
  }

  int shift_;  // a region has 2^shift vertices
  std::vector<Region> regions_;
  Array<Vertex> active_;  // each region's list starts at its first vertex
};

}  // namespace dwarfbench::maxflow
