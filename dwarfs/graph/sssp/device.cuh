// What the GPU variants share. Each is a method: a DeviceSearch that is built from the host's graph.
#pragma once

#include "common/gpu/buffer.cuh"
#include "dwarfs/graph/device_graph.cuh"
#include "dwarfs/graph/host_copy.cuh"
#include "dwarfs/graph/sssp/relax.cuh"
#include "dwarfs/graph/sssp/sssp.hpp"

namespace dwarfbench::sssp {

// Makes a variant of a method, by adding the source and the distances.
template <class Method, class T> class OnDevice : public GpuVariant<Sssp, T> {
 public:
  explicit OnDevice(const WeightedGraph<T>& graph) : method_(graph), distances_(graph.vertices()) {}

  void upload(const Start& in) override { source_ = in.source; }
  void run(cudaStream_t stream) override { method_.search(source_, distances_.data(), stream); }
  void download(Distances<T>& out) override { distances_.download(out.distance); }
  std::vector<DeviceBytes> outputs() override { return {distances_.bytes()}; }

 private:
  Method method_;
  Vertex source_ = 0;
  DeviceBuffer<T> distances_;
};

template <class T> class WithGraph : public DeviceSearch<T> {
 public:
  explicit WithGraph(const WeightedGraph<T>& host) : graph_(host), weights_(host.weights) {}

 protected:
  Index vertices() const { return graph_.view().vertices; }
  WeightedView<T> graph() const { return {graph_.view(), weights_.data()}; }

 private:
  graph::DeviceGraph graph_;
  DeviceBuffer<T> weights_;
};

using graph::HostCopy;

}  // namespace dwarfbench::sssp
