// Rounds and searches in which every kernel has a thread for every vertex.
#pragma once

#include "dwarfs/graph/maxflow/device.cuh"

namespace dwarfbench::maxflow {

template <class T> __global__ void push_all(Preflow<T> state) {
  const Index v = global_thread();
  if (v < state.vertices && is_active(state, v)) push(state, static_cast<Vertex>(v), [](Vertex) {});
}

template <class T> __global__ void relabel_all(Preflow<T> state) {
  const Index v = global_thread();
  if (v < state.vertices && is_active(state, v)) relabel(state, static_cast<Vertex>(v));
}

template <class T> __global__ void find_active(Preflow<T> state, bool* found) {
  if (global_thread() < state.vertices && is_active(state, global_thread())) *found = true;
}

// Level 0 is the deficits. A later one is the vertices not yet found that can push to the level before.
template <class T> __global__ void find_level(Preflow<T> state, Height level, bool* found) {
  const Index v = global_thread();
  if (v >= state.vertices || (level > 0 && state.heights[v] != state.cut_off())) return;
  bool is_in = state.excess[v] < 0;
  for (Slot slot = state.offsets[v], end = state.offsets[v + 1]; level > 0 && slot < end && !is_in; ++slot)
    is_in = state.room[slot] > 0 && state.heights[state.heads[slot]] == level - 1;
  state.heights[v] = is_in ? level : state.cut_off();
  if (is_in) *found = true;
}

template <class T> class Sweeping : public PushRelabel<T> {
 public:
  using PushRelabel<T>::PushRelabel;

 protected:
  void take_rounds(int rounds, cudaStream_t stream) {
    for (int round = 0; round < rounds; ++round) {
      push_all<<<this->blocks, threads, 0, stream>>>(this->state);
      relabel_all<<<this->blocks, threads, 0, stream>>>(this->state);
    }
  }

  bool any_active(cudaStream_t stream) {
    found_.zero(stream);
    find_active<<<this->blocks, threads, 0, stream>>>(this->state, found_.data());
    return host_.fetch(found_.data(), stream);
  }

  // Makes the heights exact, and returns the count of levels.
  int search(cudaStream_t stream) {
    for (Height level = 0;; ++level) {
      found_.zero(stream);
      find_level<<<this->blocks, threads, 0, stream>>>(this->state, level, found_.data());
      if (!host_.fetch(found_.data(), stream)) return level;
    }
  }

 private:
  DeviceBuffer<bool> found_{1};
  HostCopy<bool> host_;
};

}  // namespace dwarfbench::maxflow
