// What the rungs share: the matrix of lengths, made from the graph and turned into the distances.
#pragma once

#include "common/gpu/launch.cuh"
#include "dwarfs/graph/apsp/lengths.hpp"
#include "dwarfs/graph/device_graph.cuh"
#include "dwarfs/graph/host_copy.cuh"

namespace dwarfbench::apsp {

// The matrix is padded to a multiple of this with vertices that have no arc, so no tile is partial.
inline constexpr int padding = 128;
inline constexpr int row_threads = 256;

// These two have a block for each row.
template <class Length, class T>
__global__ void lengths_of_arcs(GraphView graph, const T* weights, DenseView<Length> lengths) {
  const Index from = blockIdx.x;
  for (Index to = threadIdx.x; to < lengths.cols; to += row_threads)
    lengths(from, to) = to == from ? 0 : no_path<Length>;
  if (from >= graph.vertices) return;
  __syncthreads();  // the arcs overwrite what other threads have filled in
  for (Index arc = graph.offsets[from] + threadIdx.x; arc < graph.offsets[from + 1]; arc += row_threads)
    lengths(from, graph.neighbours[arc]) = static_cast<Length>(weights[arc]);
}

template <class Length, class T>
__global__ void write_distances(DenseView<Length> lengths, DenseView<T> distances, Length doubtful,
                                bool* doubt) {
  const Index from = blockIdx.x;
  for (Index to = threadIdx.x; to < distances.cols; to += row_threads) {
    const Length length = lengths(from, to);
    distances(from, to) = as_distance<T>(length);
    if (length >= doubtful && length < no_path<Length>) *doubt = true;
  }
}

// A rung: it calls Method::solve(lengths, stream) in the first of the `Narrow` types that holds the
// distances, or else in T.
template <class Method, class T, class... Narrow> class OnDevice : public GpuVariant<Apsp, T> {
 public:
  explicit OnDevice(const WeightedGraph<T>& host)
      : n_(host.vertices()), graph_(host), weights_(host.weights), kind_(host) {}

  void upload(const NoOperands& /*in*/) override {}
  void run(cudaStream_t stream) override {
    static_cast<void>((solve<Narrow>(stream) || ... || solve<T>(stream)));
  }
  void download(Distances<T>& out) override { distances_.download(out.distance.values); }
  std::vector<DeviceBytes> outputs() override { return {distances_.bytes()}; }
  std::string note() const override { return note_; }

 private:
  template <class Length> bool solve(cudaStream_t stream) {
    if (!kind_.are_worth_trying_in<Length>()) return false;
    const DenseView<Length> lengths{reinterpret_cast<Length*>(lengths_.data()), padded_, padded_, padded_};
    lengths_of_arcs<<<blocks_for(padded_, 1), row_threads, 0, stream>>>(graph_.view(), weights_.data(),
                                                                        lengths);
    Method::solve(lengths, stream);
    doubt_.zero(stream);
    write_distances<<<blocks_for(n_, 1), row_threads, 0, stream>>>(
        lengths, DenseView<T>{distances_.data(), n_, n_, n_}, kind_.doubtful<Length>(), doubt_.data());
    note_ = note_on<Length>();
    return !std::is_integral_v<Length> || !host_.fetch(doubt_.data(), stream);
  }

  Index n_;
  Index padded_ = round_up(n_, padding);
  graph::DeviceGraph graph_;
  DeviceBuffer<T> weights_;
  Weights kind_;
  DeviceBuffer<T> lengths_{padded_ * padded_};
  DeviceBuffer<T> distances_{n_ * n_};
  DeviceBuffer<bool> doubt_{1};
  graph::HostCopy<bool> host_;
  std::string note_;
};

// Blocked Floyd-Warshall takes a tile of pivots at a time, in three phases: the pivots' own tile; the other
// tiles of its row and column, the cross; and all the rest. This is a block's tile in the last two. The cross
// has a grid of (tiles - 1) x 2, and the rest one of (tiles - 1) x (tiles - 1).
enum class Phase { cross, rest };

__device__ inline Corner own_tile(Phase phase, unsigned pivot, int side) {
  const auto other = [&](unsigned k) { return Index{k < pivot ? k : k + 1} * side; };
  if (phase == Phase::rest) return {other(blockIdx.y), other(blockIdx.x)};
  return blockIdx.y == 0 ? Corner{Index{pivot} * side, other(blockIdx.x)}
                         : Corner{other(blockIdx.x), Index{pivot} * side};
}

}  // namespace dwarfbench::apsp
