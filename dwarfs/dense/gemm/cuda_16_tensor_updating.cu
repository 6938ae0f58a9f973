// f64 blocks that stay, for the short products that update a factorization.
//
// A block of cuda-14-tensor-fed fills its pipeline, multiplies, and stores. Where k is only a few hundred,
// the tensor cores' wait through the first and last of those begins to count, and more so if C must be read
// too. Here a block takes tile after tile, so the producer runs ahead into the next one, and C is read a row
// at a time during the first stages. In Nsight Compute, watch the tensor pipe stay full at k = 384.

#include "dwarfs/dense/gemm/bands.cuh"
#include "dwarfs/dense/gemm/fragments.cuh"
#include "dwarfs/dense/gemm/multiply.hpp"
#include "dwarfs/dense/gemm/warpgroups.cuh"

namespace dwarfbench::gemm {
namespace {

constexpr int tile_cols = 128, depth = 24;

struct Stage {
  PlainBox<double, tile_rows, depth + 4> a;
  PlainBox<double, depth, tile_cols + 4> b;
};

using Stages = Ring<Stage>;

struct Update {
  TensorMap<decltype(Stage::a)> a;
  TensorMap<decltype(Stage::b)> b;
  DenseView<double> c;
  double alpha;
  double beta;
  double c_in_sums;  // beta / alpha where that is 1 or -1, and otherwise 0
  int steps;
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
// A lane has eight rows of C. Row `step` is asked for before that step's products, and added after them.
__device__ void update_tile(Stages& ring, unsigned& turn, const Update& u, Corner corner) {
  constexpr int rows = 8, across = 4;
  Fragments<rows / 2, across> mine(tile_cols);
  const DenseView<double> c = mine.share_of(u.c, corner);
  const bool on_the_way =
      u.c_in_sums != 0 && u.steps >= rows && __all_sync(all_lanes, mine.moves_by_packets(c));
  const int reading_steps = on_the_way ? rows : 0;
  const auto multiply = [&] {
    const Stage& stage = ring.await(turn);
    mine.add_product<depth>(stage.a.at, stage.b.at);
    ring.release_after_loads(turn++);
  };

#pragma unroll 1
  for (int step = 0; step < reading_steps; ++step) {
    double2 old[across];
    for (int j = 0; j < across; ++j) old[j] = __ldcs(reinterpret_cast<const double2*>(&c(8 * step, 8 * j)));
    multiply();
#pragma unroll
    for (int row = 0; row < rows; ++row) {  // registers take only constant indices
      if (row != step) continue;
      for (int j = 0; j < across; ++j) {
        mine.sums[row / 2][j][row % 2 * 2] += u.c_in_sums * old[j].x;
        mine.sums[row / 2][j][row % 2 * 2 + 1] += u.c_in_sums * old[j].y;
      }
    }
  }
#pragma unroll 1
  for (int step = reading_steps; step < u.steps; ++step) multiply();
  mine.store(u.c, corner, u.alpha, on_the_way ? 0 : u.beta);
}
#endif

__global__ void __launch_bounds__(specialized_threads, 1)
    updating_mma(const __grid_constant__ Update u, UpperBands order) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  auto& ring = Stages::set_up();
  unsigned turn = 0;
  const auto for_each_tile = [&](auto visit) {
    for (unsigned tile = blockIdx.x; tile < order.tiles(); tile += gridDim.x) visit(order.corner(tile));
  };
  const auto fetch_tile = [&](Corner corner) {
    for (int step = 0; step < u.steps; ++step) {
      ring.fill(turn++, [&](Stage& stage, Mbarrier& landed) {
        u.a.copy(stage.a, corner.row, step * depth, landed);
        u.b.copy(stage.b, step * depth, corner.col, landed);
      });
    }
  };
  specialize([&] { for_each_tile(fetch_tile); },
             [&] { for_each_tile([&](Corner corner) { update_tile(ring, turn, u, corner); }); });
#endif
}

template <class T> struct Updating : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void run(cudaStream_t stream) override {
    const Matrices<T> m = this->matrices();
    multiply_with_copy_engine({1, m.a, m.b, 0, m.c}, current_gpu().multiprocessors, stream);
  }
};

const auto registered = add_rung<Gemm, Updating, double>({
    .name = "cuda-16-tensor-updating",
    .idea = "f64 blocks stay, and fetch the next tile while they store the last",
    .techniques = {Technique::prefetching, Technique::varying_work_per_thread},
    .kernels = {"updating_mma"},
    .unit = ComputeUnit::tensor,
    .architecture = sm_90a,
});

}  // namespace

bool can_multiply_with_copy_engine(const Multiplication<double>& product) {
  static const bool has_code = code_has_wgmma();
  return has_code && product.a.cols > 0 && is_packet_aligned(product.a) && is_packet_aligned(product.b);
}

void multiply_with_copy_engine(const Multiplication<double>& p, Index most_blocks, cudaStream_t stream) {
  if (p.c.rows == 0 || p.c.cols == 0) return;
  const double c_in_sums = p.beta != 0 && std::abs(p.beta) == std::abs(p.alpha) ? p.beta / p.alpha : 0;
  const Update update{p.a, p.b, p.c, p.alpha, p.beta, c_in_sums, static_cast<int>(ceil_div(p.a.cols, depth))};
  const UpperBands order({p.c, tile_rows, tile_cols}, p.upper_only);
  const auto blocks = static_cast<unsigned>(std::clamp<Index>(most_blocks, 1, order.tiles()));
  allow_shared_memory(updating_mma, Stages::shared_bytes);
  updating_mma<<<blocks, specialized_threads, Stages::shared_bytes, stream>>>(update, order);
}

}  // namespace dwarfbench::gemm
