// Hopper's pipeline for the f64 tensor cores.
//
// In cuda-7-tensor-mma they stand still while warps work out addresses and meet at barriers. Here a producer
// feeds the same fragments. The copy engine cannot pad a row, so each box is four columns wider than its
// tile, and those are never read. In Nsight Compute, watch the tensor pipe fill.

#include "dwarfs/dense/gemm/bands.cuh"
#include "dwarfs/dense/gemm/fragments.cuh"
#include "dwarfs/dense/gemm/warpgroups.cuh"

namespace dwarfbench::gemm {
namespace {

constexpr int tile_cols = 128, depth = 24;

struct Stage {
  PlainBox<double, tile_rows, depth + 4> a;
  PlainBox<double, depth, tile_cols + 4> b;
};

struct Maps {
  TensorMap<decltype(Stage::a)> a;
  TensorMap<decltype(Stage::b)> b;
  DenseView<double> c;
  int turns;
};

__global__ void __launch_bounds__(specialized_threads, 1)
    fed_mma(const __grid_constant__ Maps m, Bands order) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  auto& ring = Ring<Stage>::set_up();
  const Corner corner = order.corner(blockIdx.x);
  const auto produce = [&] {
    for (int turn = 0; turn < m.turns; ++turn) {
      ring.fill(turn, [&](Stage& stage, Mbarrier& landed) {
        m.a.copy(stage.a, corner.row, turn * depth, landed);
        m.b.copy(stage.b, turn * depth, corner.col, landed);
      });
    }
  };
  const auto consume = [&] {
    Fragments<4, 4> mine(tile_cols);
    for (int turn = 0; turn < m.turns; ++turn) {
      const Stage& stage = ring.await(turn);
      mine.add_product<depth>(stage.a.at, stage.b.at);
      ring.release_after_loads(turn);
    }
    mine.store(m.c, corner);
  };
  specialize(produce, consume);
#endif
}

template <class T> struct Fed : OnDevice<T> {
  Matrices<T> m = this->matrices();
  Maps maps{m.a, m.b, m.c, static_cast<int>(ceil_div(m.a.cols, depth))};
  Bands order;

  Fed(const Dimensions& shape, const Tuning& tuning)
      : OnDevice<T>(shape), order(m.c, tile_rows, tile_cols, tuning["band"]) {
    allow_shared_memory(fed_mma, Ring<Stage>::shared_bytes);
  }
  void run(cudaStream_t stream) override {
    fed_mma<<<order.tiles(), specialized_threads, Ring<Stage>::shared_bytes, stream>>>(maps, order);
  }
};

const auto registered = add_rung<Gemm, Fed, double>({
    .name = "cuda-14-tensor-fed",
    .idea = "a producer and the copy engine feed the f64 tensor cores",
    .techniques = {Technique::prefetching, Technique::reduce_synchronization},
    .kernels = {"fed_mma"},
    .tunables = {{"band", {2048, 1024, 4096}}},
    .unit = ComputeUnit::tensor,
    .architecture = sm_90a,
});

}  // namespace
}  // namespace dwarfbench::gemm
