#include "common/gpu/buffer.cuh"
#include "dwarfs/graph/sssp/search.hpp"
#include "inputs/generators/graphs.hpp"
#include "validate/support/gpu.hpp"

namespace dwarfbench::test {
namespace {

TEST(GpuViews, SsspAgreesWithTheHostFromOneSourceAfterAnother) {
  SKIP_WITHOUT_GPU();
  WeightedGraph<float> graph{grid_graph(300)};
  graph.weights = random_weights<float>(graph, 5);
  const auto on_host = sssp::make_host_search(graph);
  const auto on_device = sssp::make_device_search(graph);
  const DeviceBuffer<float> distances(graph.vertices());
  std::vector<float> expected(graph.vertices());
  std::vector<float> actual(graph.vertices());
  for (const Vertex source : {0, 45150, 89999}) {
    on_host->search(source, expected.data());
    on_device->search(source, distances.data(), nullptr);
    distances.download(actual);
    EXPECT_EQ(actual, expected);
  }
}

}  // namespace
}  // namespace dwarfbench::test
