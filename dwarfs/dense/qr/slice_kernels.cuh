// Kernels that multiply in slices. They are made of gemm's parts, and differ from its own in that a block
// takes one slice of one tile.
#pragma once

#include "dwarfs/dense/gemm/fragments.cuh"
#include "dwarfs/dense/gemm/padded.cuh"
#include "dwarfs/dense/gemm/tiles.cuh"
#include "dwarfs/dense/gemm/warpgroups.cuh"
#include "dwarfs/dense/qr/sliced.cuh"

namespace dwarfbench::qr {
namespace {

// Tasks are counted along a row of tiles first, so neighbours share their part of A.
template <class T> struct Tasks {
  Slices<T> slices;
  int tile_rows, tile_cols;
  int down, across;     // tiles
  Index terms, length;  // of the sums, and of a slice

  __host__ __device__ int count() const { return slices.count * down * across; }
  __device__ int slice(int task) const { return task / (down * across); }
  __device__ Range terms_of(int task) const {
    return overlap({slice(task) * length, (slice(task) + 1) * length}, {0, terms});
  }
  __device__ Corner corner(int task) const {
    return {Index{task / across % down} * tile_rows, Index{task % across} * tile_cols};
  }
};

// For any card: gemm's asynchronous copies, in two stages.
constexpr int slice_threads = 4 * warp_size;

template <class T, int Cols> struct Copied {
  static constexpr int rows = 64, cols = Cols, depth = Cols == 32 ? 32 : 16, stages = 2;
  using Tiles = gemm::PaddedTiles<T, rows, cols, depth>;
  static constexpr std::size_t shared_bytes = stages * sizeof(Tiles);
};

// A thread's part of a tile on the FMA units, with the interface of gemm's Fragments.
template <class T, class Tile> struct Patch {
  static constexpr int cols = Tile::cols == 32 ? 4 : 8, across = Tile::cols / cols,
                       down = slice_threads / across;
  static constexpr int rows = Tile::rows / down;

  struct {
    __device__ int operator[](int i) const { return threadIdx.x / across + i * down; }
  } own_rows;
  gemm::Interleaved<T, across> own_cols{static_cast<int>(threadIdx.x % across)};
  T sums[rows][cols] = {};

  template <int Depth> __device__ void add_product(const auto& tile_a, const auto& tile_b) {
#pragma unroll 4
    for (int l = 0; l < Depth; ++l) {
      T a[rows];
      T b[cols];
      for (int i = 0; i < rows; ++i) a[i] = tile_a[own_rows[i]][l];
      own_cols.load(b, tile_b[l]);
      gemm::add_outer_product(sums, a, b);
    }
  }
  __device__ void store(DenseView<T> c, Corner corner) const {
    gemm::store_sums(c, corner, own_rows, own_cols, sums);
  }
};

template <class T, class Tile> __device__ auto empty_sums() {
#if __CUDA_ARCH__ >= 800
  if constexpr (std::is_same_v<T, double>)
    return std::conditional_t < Tile::cols == 32, gemm::Fragments<1, 4>, gemm::Fragments < 2,
           8 >> (Tile::cols);
  else
#endif
    return Patch<T, Tile>{};
}

template <class T, class Tile>
__global__ void __launch_bounds__(slice_threads, 2)
    multiply_slice(DenseView<const T> a, DenseView<const T> b, Tasks<T> tasks) {
  const Range terms = tasks.terms_of(blockIdx.x);
  const Corner corner = tasks.corner(blockIdx.x);
  auto mine = empty_sums<T, Tile>();
  gemm::for_each_pair<typename Tile::Tiles, Tile::stages, slice_threads>(
      a.part({0, a.rows}, terms), b.part(terms, {0, b.cols}), corner,
      [&](const auto& tiles) { mine.template add_product<Tile::depth>(tiles.a.at, tiles.b.at); });
  mine.store(tasks.slices[tasks.slice(blockIdx.x)], corner);
}

// For f64 on Hopper: gemm's producer and the copy engine. Blocks stay, and take task after task.
struct Fed {
  static constexpr int rows = gemm::tile_rows, cols = 128, depth = 24;

  struct Stage {
    PlainBox<double, rows, depth + 4> a;
    PlainBox<double, depth, cols + 4> b;
  };
  static constexpr std::size_t shared_bytes = gemm::Ring<Stage>::shared_bytes;

  TensorMap<decltype(Stage::a)> a;
  TensorMap<decltype(Stage::b)> b;
};

__global__ void __launch_bounds__(gemm::specialized_threads, 1)
    multiply_fed_slices(const __grid_constant__ Fed maps, Tasks<double> tasks) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  auto& ring = gemm::Ring<Fed::Stage>::set_up();
  unsigned turn = 0;
  const auto produce = [&] {
    for (int task = blockIdx.x; task < tasks.count(); task += gridDim.x) {
      const Corner corner = tasks.corner(task);
      const Range terms = tasks.terms_of(task);
      for (int first = terms.begin; first < terms.end; first += Fed::depth) {
        ring.fill(turn++, [&](Fed::Stage& stage, Mbarrier& landed) {
          maps.a.copy(stage.a, corner.row, first, landed);
          maps.b.copy(stage.b, first, corner.col, landed);
        });
      }
    }
  };
  const auto consume = [&] {
    for (int task = blockIdx.x; task < tasks.count(); task += gridDim.x) {
      gemm::Fragments<4, 4> mine(Fed::cols);
      for (int left = tasks.terms_of(task).size(); left > 0; left -= Fed::depth) {
        const Fed::Stage& stage = ring.await(turn);
        mine.add_product<Fed::depth>(stage.a.at, stage.b.at);
        ring.release_after_loads(turn++);
      }
      mine.store(tasks.slices[tasks.slice(task)], tasks.corner(task));
    }
  };
  gemm::specialize(produce, consume);
#endif
}

}  // namespace
}  // namespace dwarfbench::qr
