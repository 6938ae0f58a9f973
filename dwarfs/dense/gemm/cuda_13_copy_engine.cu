// Hopper's pipeline for the FMA units.
//
// In cuda-6-pipelined every thread spends instructions on addresses and copies, and the whole block meets at
// a barrier for every stage. Here the producer of cuda-10-tensor-specialized does all that, and the others
// only read shared memory and multiply. The copy engine cannot transpose, so a first kernel does that to A,
// in every run. In Nsight Compute, watch the stalls on barriers go, and the FMA pipe fill.

#include "dwarfs/dense/gemm/bands.cuh"
#include "dwarfs/dense/gemm/transpose.cuh"
#include "dwarfs/dense/gemm/warpgroups.cuh"

namespace dwarfbench::gemm {
namespace {

constexpr int tile_cols = 256, depth = 32;

struct Stage {
  PlainBox<float, depth, tile_rows> a;  // transposed
  PlainBox<float, depth, tile_cols> b;
};

struct Maps {
  TensorMap<decltype(Stage::a)> a;
  TensorMap<decltype(Stage::b)> b;
  DenseView<float> c;
  int turns;
};

__global__ void __launch_bounds__(transpose_threads)
    transpose(DenseView<const float> from, DenseView<float> to) {
  for_each_transposed(from, [&](Index row, Index col, float value) { to(row, col) = value; });
}

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
// A thread has a patch of 8 x 16, and a warp 8 x 4 patches. Each step's values are read during the step
// before. The loop takes half a stage at a time, and `next` is the number of the half that follows. After the
// last there is none, and the values that are read for it are never used.
__device__ void multiply_tile(Ring<Stage>& ring, const Maps& m, Corner corner) {
  constexpr int half = depth / 2;
  const int warp = threadIdx.x / warp_size;
  const Interleaved<float, 8> rows(lane_id() / 4, warp / 4 * 8 * 8);
  const Interleaved<float, 4> cols(lane_id() % 4, warp % 4 * 4 * 16);
  float sums[8][16] = {};
  float a[2][8];
  float b[2][16];
  const Stage* stage = &ring.await(0);
  const float* from_a = stage->a.at[0];
  const float* from_b = stage->b.at[0];
  const auto read_step = [&](int l) {
    rows.load(a[l % 2], from_a + l * tile_rows);
    cols.load(b[l % 2], from_b + l * tile_cols);
  };

  read_step(0);
#pragma unroll 1
  for (unsigned next = 1; next <= 2 * m.turns; ++next) {
#pragma unroll
    for (int l = 0; l < half; ++l) {
      if (l == half - 1) {  // all of this half has been read
        if (next % 2 == 0) {
          ring.release_after_loads(next / 2 - 1);
          if (next < 2 * m.turns) ring.await(next / 2);
        }
        stage = &ring.stages[next / 2 % ring.size];
        from_a = stage->a.at[next % 2 * half];
        from_b = stage->b.at[next % 2 * half];
      }
      read_step((l + 1) % half);
      add_outer_product_in_zigzag(sums, a[l % 2], b[l % 2]);
    }
  }
  store_sums(m.c, corner, rows, cols, sums);
}
#endif

__global__ void __launch_bounds__(specialized_threads, 1)
    fed_fma(const __grid_constant__ Maps m, Bands order) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  auto& ring = Ring<Stage>::set_up();
  const Corner corner = order.corner(blockIdx.x);
  specialize(
      [&] {
        for (int turn = 0; turn < m.turns; ++turn) {
          ring.fill(turn, [&](Stage& stage, Mbarrier& landed) {
            m.a.copy(stage.a, turn * depth, corner.row, landed);
            m.b.copy(stage.b, turn * depth, corner.col, landed);
          });
        }
      },
      [&] { multiply_tile(ring, m, corner); });
#endif
}

template <class T> struct CopyEngine : OnDevice<T> {
  Matrices<T> m = this->matrices();
  DeviceDense<T> transposed{m.a.cols, m.a.rows};
  Maps maps{transposed.read_only(), m.b, m.c, static_cast<int>(ceil_div(m.a.cols, depth))};
  Bands order{m.c, tile_rows, tile_cols};

  explicit CopyEngine(const Dimensions& shape) : OnDevice<T>(shape) {
    allow_shared_memory(fed_fma, Ring<Stage>::shared_bytes);
  }
  void run(cudaStream_t stream) override {
    transpose<<<transpose_blocks(m.a), transpose_threads, 0, stream>>>(m.a, transposed.view());
    fed_fma<<<order.tiles(), specialized_threads, Ring<Stage>::shared_bytes, stream>>>(maps, order);
  }
};

const auto registered = add_rung<Gemm, CopyEngine, float>({
    .name = "cuda-13-copy-engine",
    .idea = "a producer and the copy engine feed the FMA units",
    .techniques = {Technique::prefetching, Technique::reduce_synchronization, Technique::loop_unrolling},
    .kernels = {"transpose", "fed_fma"},
    .architecture = sm_90a,
});

}  // namespace
}  // namespace dwarfbench::gemm
