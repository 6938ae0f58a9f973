#include "common/gpu/buffer.cuh"
#include "dwarfs/graph/bfs/search.hpp"
#include "inputs/generators/graphs.hpp"
#include "validate/support/gpu.hpp"

namespace dwarfbench::test {
namespace {

TEST(GpuBfsSearch, ServesOneSourceAfterAnother) {
  SKIP_WITHOUT_GPU();
  const Graph graph = grid_graph(90);
  const auto searcher = bfs::make_device_search(graph);
  const DeviceBuffer<bfs::Depth> on_device(graph.vertices());
  std::vector<bfs::Depth> depth(graph.vertices());
  for (const Vertex source : {0, 8099, 777}) {
    searcher->search(source, on_device.data(), nullptr);
    CUDA_CHECK(cudaDeviceSynchronize());
    on_device.download(depth);
    for (int v = 0; v < graph.vertices(); ++v)
      ASSERT_EQ(depth[v], std::abs(v / 90 - source / 90) + std::abs(v % 90 - source % 90)) << v;
  }
}

}  // namespace
}  // namespace dwarfbench::test
