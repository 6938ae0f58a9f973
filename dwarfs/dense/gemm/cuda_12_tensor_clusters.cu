// Clusters, with multicast.
//
// Before, two blocks with tiles one above the other each read the same B from L2. That traffic costs power,
// and at this rate power sets the clock. Here the two form a cluster: each orders half of B, and the copy
// engine delivers it to both. So a stage is free only when both have finished with it. In Nsight Compute,
// watch the bytes through L2 fall.

#include "dwarfs/dense/gemm/bf16_stage.cuh"
#include "dwarfs/dense/gemm/pairs.cuh"

namespace dwarfbench::gemm {
namespace {

__global__ void __launch_bounds__(specialized_threads, 1)
    clustered(const __grid_constant__ Bf16Maps m, Bands order) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  auto& ring = Bf16Ring::set_up(pair);
  const int rank = blockIdx.x % pair;
  unsigned turn = 0;
  specialize(
      [&] {
        for_each_tile_of_pair(order, [&](Corner corner) {
          for (int l = 0; l < m.steps * Bf16Stage::depth; l += Bf16Stage::depth) {
            ring.fill(turn++, [&](Bf16Stage& stage, Mbarrier& landed) {
              m.a.copy(stage.a, corner.row, l, landed);
              for (int i = rank; i < Bf16Stage::boxes; i += pair)
                m.b.multicast(stage.b[i], l, corner.col + 64 * i, landed, pair);
            });
          }
        });
      },
      [&] {
        for_each_tile_of_pair(order, [&](Corner corner) { multiply_tile(ring, turn, m, corner, pair); });
      });
  sync_cluster();  // a block must outlast the other's last arrival at its barriers
#endif
}

template <class T> struct Clustered : OnDevice<T> {
  Bf16Maps maps{this->matrices()};
  Bands order;
  ClusterLaunch launch = launch_of_pairs(clustered, order, Bf16Ring::shared_bytes);

  Clustered(const Dimensions& shape, const Tuning& tuning)
      : OnDevice<T>(shape), order(maps.c, pair * tile_rows, Bf16Stage::cols, tuning["band"]) {}
  void run(cudaStream_t stream) override { launch(clustered, stream, maps, order); }
};

const auto registered = add_rung<Gemm, Clustered, Bf16>({
    .name = "cuda-12-tensor-clusters",
    .idea = "two blocks in a cluster share each read of B",
    .techniques = {Technique::reduce_redundant_work, Technique::inter_block_synchronization},
    .kernels = {"clustered"},
    .tunables = {{"band", {2048, 1024, 4096}}},
    .unit = ComputeUnit::tensor,
    .architecture = sm_90a,
});

}  // namespace
}  // namespace dwarfbench::gemm
