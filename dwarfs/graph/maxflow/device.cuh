// What the rungs share: the buffers, the two phases, and a vertex's push and relabel.
//
// A round has two halves. While vertices push, heights stand still, so no two push to each other, and only
// the excess needs atomics. While they relabel, the room stands still, and a neighbour's height is a lower
// bound whether it is read before or after it rises.
#pragma once

#include "common/gpu/buffer.cuh"
#include "common/gpu/launch.cuh"
#include "dwarfs/graph/host_copy.cuh"
#include "dwarfs/graph/maxflow/residual.hpp"

namespace dwarfbench::maxflow {

using graph::HostCopy;

inline constexpr int threads = 256;

// Returns the sum as it was before.
template <class T> __device__ T add_atomically(T* sum, T term) {
  using Word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
  return static_cast<T>(atomicAdd(reinterpret_cast<Word*>(sum), static_cast<Word>(term)));
}

template <class T> __device__ bool is_active(const Preflow<T>& state, Index v) {
  return state.excess[v] > 0 && state.heights[v] < state.cut_off();
}

// Sends an active vertex's excess downhill. If all active vertices do so, activate() is called just once for
// each vertex that has excess afterwards: by itself if it never ran dry, or else by the push that refilled
// it.
template <class T, class Activate>
__device__ void push(const Preflow<T>& state, Vertex v, Activate activate) {
  const Height below = state.heights[v] - 1;
  const T excess = state.excess[v];
  T left = excess;
  for (Slot slot = state.offsets[v], end = state.offsets[v + 1]; slot < end && left > 0; ++slot) {
    const Vertex head = state.heads[slot];
    if (state.heights[head] != below || state.room[slot] == 0) continue;
    const T amount = min(left, state.room[slot]);
    left -= amount;
    state.room[slot] -= amount;
    state.room[state.opposites[slot]] += amount;
    const T before = add_atomically(&state.excess[head], amount);
    if (before <= 0 && before + amount > 0) activate(head);
  }
  if (add_atomically(&state.excess[v], left - excess) > excess - left) activate(v);
}

// Lifts an active vertex to just above the lowest neighbour that it can push to.
template <class T> __device__ void relabel(const Preflow<T>& state, Vertex v) {
  Height lowest = state.cut_off() - 1;
  for (Slot slot = state.offsets[v], end = state.offsets[v + 1]; slot < end; ++slot) {
    if (state.room[slot] > 0) lowest = min(lowest, state.heights[state.heads[slot]]);
  }
  state.heights[v] = lowest + 1;
}

template <class T> __global__ void start_excess(Preflow<T> state) {
  if (global_thread() < state.vertices) state.start(global_thread());
}

template <class T> __global__ void turn_back(Preflow<T> state) {
  if (global_thread() < state.vertices) state.turn_back(global_thread());
}

template <class T> __global__ void write_flows(Preflow<T> state, Index slots) {
  if (global_thread() >= state.vertices) return;
  state.write_supply(global_thread());
  for (Index slot = global_thread(); slot < slots; slot += state.vertices) state.write_flow(slot);
}

template <class T> class PushRelabel : public GpuVariant<Maxflow, T> {
 public:
  explicit PushRelabel(const Network<T>& network) : PushRelabel(Residual<T>(network), network.arcs()) {}

  void upload(const NoOperands& /*in*/) override {}
  void run(cudaStream_t stream) override {
    flow_.zero(stream);
    CUDA_CHECK(cudaMemcpyAsync(room_.data(), capacities_.data(), room_.bytes().size(),
                               cudaMemcpyDeviceToDevice, stream));
    start_excess<<<blocks, threads, 0, stream>>>(state);
    drain(stream);
    turn_back<<<blocks, threads, 0, stream>>>(state);
    drain(stream);
    write_flows<<<blocks, threads, 0, stream>>>(state, room_.size());
  }
  void download(FlowAndCut<T>& out) override {
    flow_.download(out.flow);
    side_.download(out.side);
  }
  std::vector<DeviceBytes> outputs() override { return {flow_.bytes(), side_.bytes()}; }

 protected:
  // One phase. It finds the heights undefined, and leaves them exact, with every excess cut off.
  virtual void drain(cudaStream_t stream) = 0;

  Preflow<T> state;
  Vertex width;     // of the grid, or 0
  unsigned blocks;  // for a thread per vertex

 private:
  PushRelabel(const Residual<T>& host, Index arcs)
      : width(host.width),
        blocks(blocks_for(host.vertices, threads)),
        offsets_(host.offsets),
        heads_(host.heads),
        opposites_(host.opposites),
        capacities_(host.capacities),
        arcs_(host.arcs),
        terminals_(host.terminals),
        places_(host.places),
        flow_(arcs) {
    state = {host.vertices,   offsets_.data(),   heads_.data(),  opposites_.data(), capacities_.data(),
             arcs_.data(),    terminals_.data(), places_.data(), room_.data(),      excess_.data(),
             heights_.data(), flow_.data(),      side_.data()};
  }

  DeviceBuffer<Slot> offsets_;
  DeviceBuffer<Vertex> heads_;
  DeviceBuffer<Slot> opposites_;
  DeviceBuffer<T> capacities_;
  DeviceBuffer<ArcId> arcs_;
  DeviceBuffer<Terminals<T>> terminals_;
  DeviceBuffer<Places> places_;
  DeviceBuffer<T> flow_;
  DeviceBuffer<Side> side_{places_.size()};
  DeviceBuffer<T> room_{heads_.size()};
  DeviceBuffer<T> excess_{places_.size()};
  DeviceBuffer<Height> heights_{places_.size()};
};

// A search is followed by rounds in proportion to its levels, but a shallow one counts as this deep.
inline constexpr int least_rounds = 32;

}  // namespace dwarfbench::maxflow
