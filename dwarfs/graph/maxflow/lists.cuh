// Rounds and searches over lists of vertices. The grid's threads stride through a list, however long it is.
#pragma once

#include "dwarfs/graph/maxflow/device.cuh"

namespace dwarfbench::maxflow {

struct List {
  Vertex* vertices;
  int* size;

  // The compiler joins a warp's additions into one.
  __device__ void append(Vertex v) const { vertices[atomicAdd(size, 1)] = v; }

  template <class Visit> __device__ void for_each(Visit visit) const {
    for (Index i = global_thread(), end = *size; i < end; i += grid_threads()) visit(vertices[i]);
  }
};

// Step k reads list k and fills list k + 1. Meanwhile it can empty list k + 2, whose size nobody is using.
struct Lists {
  static constexpr int counters = 3;
  Vertex* even;
  Vertex* odd;
  int* sizes;

  __host__ __device__ List operator[](int step) const { return {step % 2 == 0 ? even : odd, sizes + step % counters}; }
  __device__ void empty(int step) const {
    if (global_thread() == 0) sizes[step % counters] = 0;
  }
};

class ListBuffers {
 public:
  explicit ListBuffers(Index vertices) : even_(vertices), odd_(vertices) {}

  Lists emptied(cudaStream_t stream) {
    sizes_.zero(stream);
    return {even_.data(), odd_.data(), sizes_.data()};
  }

 private:
  DeviceBuffer<Vertex> even_;
  DeviceBuffer<Vertex> odd_;
  DeviceBuffer<int> sizes_{Lists::counters};
};

template <class T> __device__ void push_listed(const Preflow<T>& state, const Lists& active, int round) {
  active.empty(round + 2);
  active[round].for_each([&](Vertex v) {
    if (state.heights[v] < state.cut_off()) push(state, v, [&](Vertex next) { active[round + 1].append(next); });
  });
}

template <class T> __device__ void relabel_listed(const Preflow<T>& state, const Lists& active, int round) {
  active[round + 1].for_each([&](Vertex v) { relabel(state, v); });
}

// Deficits are many, so they are not listed: level 1 is found by looking for them from each other vertex.
// found() is called for each vertex of a level that has excess.
template <class T, class Found>
__device__ void start_search(const Preflow<T>& state, const Lists& levels, Found found) {
  for (Index v = global_thread(); v < state.vertices; v += grid_threads()) {
    const T excess = state.excess[v];
    bool near = false;
    for (Slot slot = state.offsets[v], end = state.offsets[v + 1]; excess >= 0 && slot < end; ++slot)
      near |= state.excess[state.heads[slot]] < 0 && state.room[slot] > 0;
    state.heights[v] = excess < 0 ? 0 : near ? 1 : state.cut_off();
    if (near) levels[1].append(static_cast<Vertex>(v));
    if (near && excess > 0) found(static_cast<Vertex>(v));
  }
}

template <class T, class Found>
__device__ void expand_level(const Preflow<T>& state, const Lists& levels, Height level, Found found) {
  levels.empty(level + 2);
  levels[level].for_each([&](Vertex v) {
    for (Slot slot = state.offsets[v], end = state.offsets[v + 1]; slot < end; ++slot) {
      const Vertex head = state.heads[slot];
      if (state.heights[head] != state.cut_off() || state.room[state.opposites[slot]] == 0) continue;
      if (atomicExch(&state.heights[head], level + 1) != state.cut_off()) continue;
      levels[level + 1].append(head);
      if (state.excess[head] > 0) found(head);
    }
  });
}

}  // namespace dwarfbench::maxflow
