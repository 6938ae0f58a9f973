// Rounds and searches over lists of vertices. The grid's threads stride through a list, however long it is.
#pragma once

#include "dwarfs/graph/maxflow/device.cuh"

namespace dwarfbench::maxflow {

struct List {
  Vertex* vertices;
  int* size;

  __device__ void append(Vertex v) const { vertices[atomicAdd(size, 1)] = v; }
};

// Additions to one counter wait for each other. So a block gathers its vertices in shared memory, and takes
// room for them in the list all at once. Batches that are open together need different purposes.
template <class Purpose> class Batch {
 public:
  __device__ explicit Batch(List list) : list_(list) {
    if (threadIdx.x == 0) shared().size = 0;
    __syncthreads();
  }

  __device__ void append(Vertex v) const {
    if (const int place = atomicAdd(&shared().size, 1); place < capacity) {
      shared().vertices[place] = v;
    } else {
      list_.append(v);
    }
  }

  // Every thread of the block must call this.
  __device__ void flush() const {
    Shared& batch = shared();
    __syncthreads();  // all have appended
    const int size = min(batch.size, capacity);
    if (threadIdx.x == 0 && size > 0) batch.first = atomicAdd(list_.size, size);
    __syncthreads();
    for (int i = threadIdx.x; i < size; i += blockDim.x) list_.vertices[batch.first + i] = batch.vertices[i];
    if (threadIdx.x == 0) batch.size = 0;
    __syncthreads();  // all have read, so more may be appended
  }

 private:
  static constexpr int capacity = 2048;
  struct Shared {
    int size;
    int first;
    Vertex vertices[capacity];
  };
  __device__ static Shared& shared() {
    __shared__ Shared batch;
    return batch;
  }

  List list_;
};

// Calls visit(i) for i from 0 to count - 1, and lets a block flush its batches after each stride.
template <class Visit, class... Batches>
__device__ void stride_through(Index count, Visit visit, const Batches&... batches) {
  for (Index first = Index{blockIdx.x} * blockDim.x; first < count; first += grid_threads()) {
    if (first + threadIdx.x < count) visit(first + threadIdx.x);
    (batches.flush(), ...);
  }
}

// Step k reads list k and fills list k + 1. Meanwhile it can empty list k + 2, whose size nobody is using.
struct Lists {
  static constexpr int counters = 3;
  Vertex* even;
  Vertex* odd;
  int* sizes;

  __host__ __device__ List operator[](int step) const {
    return {step % 2 == 0 ? even : odd, sizes + step % counters};
  }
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

using ActiveBatch = Batch<struct ForActive>;
using LevelBatch = Batch<struct ForLevel>;

template <class T> __device__ void push_listed(const Preflow<T>& state, const Lists& active, int round) {
  active.empty(round + 2);
  const ActiveBatch next(active[round + 1]);
  const auto visit = [&](Index i) {
    const Vertex v = active[round].vertices[i];
    if (state.heights[v] < state.cut_off()) push(state, v, [&](Vertex refilled) { next.append(refilled); });
  };
  stride_through(*active[round].size, visit, next);
}

template <class T> __device__ void relabel_listed(const Preflow<T>& state, const Lists& active, int round) {
  const List list = active[round + 1];
  stride_through(*list.size, [&](Index i) { relabel(state, list.vertices[i]); });
}

// Deficits are many, so they are not listed: level 1 is found by looking for them from each other vertex.
// `active` is like a batch, and is given each vertex of a level that has excess.
template <class T, class Active>
__device__ void start_search(const Preflow<T>& state, const Lists& levels, const Active& active) {
  const LevelBatch next(levels[1]);
  const auto visit = [&](Index v) {
    const T excess = state.excess[v];
    bool near = false;
    for (Slot slot = state.offsets[v], end = state.offsets[v + 1]; excess >= 0 && slot < end; ++slot)
      near |= state.excess[state.heads[slot]] < 0 && state.room[slot] > 0;
    state.heights[v] = excess < 0 ? 0 : near ? 1 : state.cut_off();
    if (near) next.append(static_cast<Vertex>(v));
    if (near && excess > 0) active.append(static_cast<Vertex>(v));
  };
  stride_through(state.vertices, visit, next, active);
}

template <class T, class Active>
__device__ void expand_level(const Preflow<T>& state, const Lists& levels, Height level,
                             const Active& active) {
  levels.empty(level + 2);
  const LevelBatch next(levels[level + 1]);
  const auto visit = [&](Index i) {
    const Vertex v = levels[level].vertices[i];
    for (Slot slot = state.offsets[v], end = state.offsets[v + 1]; slot < end; ++slot) {
      const Vertex head = state.heads[slot];
      if (state.heights[head] != state.cut_off() || state.room[state.opposites[slot]] == 0) continue;
      if (atomicExch(&state.heights[head], level + 1) != state.cut_off()) continue;
      next.append(head);
      if (state.excess[head] > 0) active.append(head);
    }
  };
  stride_through(*levels[level].size, visit, next, active);
}

// Rounds go on until they have cost about as much as the search before them. Costs are counted in vertices.
class Budget {
 public:
  __host__ __device__ Budget(Vertex vertices, Height levels)
      : left_(vertices / 2 + level_cost * max(levels, least_rounds)) {}

  __host__ __device__ bool pays_for_round(int active) {
    const bool pays = active > 0 && left_ > 0;
    left_ -= active + 2 * level_cost;
    return pays;
  }

 private:
  static constexpr Index level_cost = 16384;  // of waiting for the whole grid, which a round does twice
  Index left_;
};

}  // namespace dwarfbench::maxflow
