// How the reference's threads reach a vertex's neighbours, and what other threads may be changing.
#pragma once

#include <atomic>

#include "dwarfs/graph/maxflow/residual.hpp"

namespace dwarfbench::maxflow {

// Two ways to find a slot's head and opposite: in the lists, or in a grid by arithmetic.
struct Listed {
  const Slot* offsets;
  const Vertex* heads;
  const Slot* opposites;

  template <class Visit> void slots_of(Vertex v, Visit visit) const {
    for (Slot slot = offsets[v], end = offsets[v + 1]; slot < end; ++slot)
      visit(slot, heads[slot], opposites[slot]);
  }

  template <class T> void prefetch(const Preflow<T>& /*state*/, Vertex v) const {
    __builtin_prefetch(heads + offsets[v]);
  }
};

struct Lattice {
  Vertex vertices;
  Vertex width;

  template <class Visit> void slots_of(Vertex v, Visit visit) const {
    const auto towards = [&](int direction, Vertex head) {
      visit(directions * v + direction, head, directions * head + down - direction);
    };
    if (v >= width) towards(up, v - width);
    if (v > 0) towards(left, v - 1);
    if (v + 1 < vertices) towards(right, v + 1);
    if (v + width < vertices) towards(down, v + width);
  }

  template <class T> void prefetch(const Preflow<T>& state, Vertex v) const {
    for (const Index near : {v >= width ? v - width : v, v, v + width < vertices ? v + width : v}) {
      __builtin_prefetch(state.heights + near);
      __builtin_prefetch(state.excess + near);
      __builtin_prefetch(state.room + directions * near);
    }
  }
};

// A list's vertices are scattered, so their neighbourhoods are prefetched this many turns ahead.
inline constexpr int turns_ahead = 6;

template <class T> T load_relaxed(T& value) { return std::atomic_ref(value).load(std::memory_order_relaxed); }
template <class T> T add_relaxed(T& sum, T term) {
  return std::atomic_ref(sum).fetch_add(term, std::memory_order_relaxed);
}

}  // namespace dwarfbench::maxflow
