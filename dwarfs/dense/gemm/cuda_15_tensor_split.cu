// f32 on the tensor cores, at f32's accuracy (after Ootomo and Yokota, 2022).
//
// Tensor cores take 11 of an f32's 24 bits (TF32), but are far faster than the FMA units. So each
// factor is split into a high and a low part, and three products stand for one: low times low is too small to
// matter. The cores also cut their sums towards zero, an error that would grow with k. So each stage's
// products start from zero, and the FMA units add them to the total, rounding as usual.
//
// The pipeline is that of cuda-12-tensor-clusters. A is split in registers on its way to wgmma. B must come
// from shared memory with k along its rows, so a first kernel splits and transposes it, in every run.

#include "dwarfs/dense/gemm/multiply.hpp"
#include "dwarfs/dense/gemm/pairs.cuh"
#include "dwarfs/dense/gemm/transpose.cuh"

namespace dwarfbench::gemm {
namespace {

using Box = SwizzledBox<float, tile_rows>;
constexpr int tile_cols = Box::rows, depth = Box::cols;

struct Stage {
  Box a;
  Box b[2];  // high and low
};

struct Maps {
  TensorMap<Box> a;
  TensorMap<Box> b[2];
  DenseView<float> c;
  int steps;
};

// The nearest TF32. What is left of the value has at most 12 bits, and is found exactly.
__device__ float high_part(float value) {
  return __uint_as_float((__float_as_uint(value) + 0x1000) & ~0x1fff);
}

__global__ void __launch_bounds__(transpose_threads)
    split_and_transpose(DenseView<const float> b, DenseView<float> high, DenseView<float> low) {
  for_each_transposed(b, [&](Index row, Index col, float value) {
    high(row, col) = high_part(value);
    low(row, col) = value - high_part(value);
  });
}

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
// While one warpgroup splits and adds, the other's products keep the tensor cores busy.
__device__ void add_stage(float (&sums)[64], const Stage& stage) {
  const int row = threadIdx.x / warp_size * 16 + lane_id() / 4;
  float high[depth / 8][4];
  float low[depth / 8][4];
#pragma unroll
  for (int i = 0; i < depth / 8; ++i) {
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      const float value = stage.a(row + e % 2 * 8, 8 * i + e / 2 * 4 + lane_id() % 4);
      high[i][e] = high_part(value);
      low[i][e] = value - high[i][e];
    }
    pin_registers(high[i]);
    pin_registers(low[i]);
  }

  // The small products go first, while cutting the sum still costs nothing.
  const auto b = [&](int part, int i) { return wgmma_swizzled(&stage.b[part].stored[0][8 * i]); };
  float partial[64];
  wgmma_fence();
#pragma unroll
  for (int i = 0; i < depth / 8; ++i) {
    wgmma_tf32_64x128x8(partial, low[i], b(0, i), i > 0);
    wgmma_tf32_64x128x8(partial, high[i], b(1, i), true);
  }
#pragma unroll
  for (int i = 0; i < depth / 8; ++i) wgmma_tf32_64x128x8(partial, high[i], b(0, i), true);
  wgmma_commit();
  wgmma_wait<0>();
  pin_registers(partial);
#pragma unroll
  for (int i = 0; i < 64; ++i) sums[i] += partial[i];
}
#endif

__global__ void __launch_bounds__(specialized_threads, 1)
    three_products(const __grid_constant__ Maps m, Bands order) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  auto& ring = Ring<Stage>::set_up(pair);
  const int rank = blockIdx.x % pair;
  unsigned turn = 0;
  const auto produce = [&](Corner corner) {
    for (int step = 0; step < m.steps; ++step) {
      ring.fill(turn++, [&](Stage& stage, Mbarrier& landed) {
        m.a.copy(stage.a, corner.row, step * depth, landed);
        m.b[rank].multicast(stage.b[rank], corner.col, step * depth, landed, pair);
      });
    }
  };
  const auto consume = [&](Corner corner) {
    float sums[64] = {};
    for (int step = 0; step < m.steps; ++step, ++turn) {
      add_stage(sums, ring.await(turn));
      ring.release(turn, pair);
    }
    store_tile(m.c, corner, sums);
  };
  specialize([&] { for_each_tile_of_pair(order, produce); }, [&] { for_each_tile_of_pair(order, consume); });
  sync_cluster();  // a block must outlast the other's last arrival at its barriers
#endif
}

template <class T> struct Split : OnDevice<T> {
  Matrices<T> m = this->matrices();
  DeviceDense<T> high{m.b.cols, m.b.rows};
  DeviceDense<T> low{m.b.cols, m.b.rows};
  Maps maps{m.a, {high.read_only(), low.read_only()}, m.c, static_cast<int>(ceil_div(m.a.cols, depth))};
  Bands order;
  ClusterLaunch launch = launch_of_pairs(three_products, order, Ring<Stage>::shared_bytes);

  Split(const Dimensions& shape, const Tuning& tuning)
      : OnDevice<T>(shape), order(m.c, pair * tile_rows, tile_cols, tuning["band"]) {}

  // The split loses two or three roundings' worth, which is more than a very short sum does.
  bool is_short() const { return m.a.cols < depth; }
  std::string note() const override { return is_short() ? "k is below 32, so it ran cuda-6-pipelined" : ""; }

  void run(cudaStream_t stream) override {
    if (is_short()) return multiply_on_gpu<T>({1, m.a, m.b, 0, m.c}, stream);
    split_and_transpose<<<transpose_blocks(m.b), transpose_threads, 0, stream>>>(m.b, high.view(),
                                                                                 low.view());
    launch(three_products, stream, maps, order);
  }
};

const auto registered = add_rung<Gemm, Split, float>({
    .name = "cuda-15-tensor-split",
    .idea = "f32 as three TF32 products of high and low parts",
    .techniques = {Technique::precompute, Technique::warp_centric_programming,
                   Technique::reduce_register_usage},
    .kernels = {"split_and_transpose", "three_products"},
    .tunables = {{"band", {2048, 1024, 4096}}},
    .unit = ComputeUnit::tensor,
    .architecture = sm_90a,
});

}  // namespace
}  // namespace dwarfbench::gemm
