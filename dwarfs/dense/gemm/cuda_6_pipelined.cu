// Warp tiles, fed by an asynchronous pipeline.
//
// Before, a block stood still while its next tiles arrived. Here cp.async fills one stage of shared memory
// while another is multiplied, and the values for step l + 1 are read from shared memory during the products
// of step l. Each warp takes a compact tile, 8 lanes by 4, which needs fewer different values than a flat
// strip of the block. In Nsight Compute, watch the stalls on barriers and long scoreboards go, and the FMA
// pipe fill.

#include "common/gpu/async_copy.cuh"
#include "dwarfs/dense/gemm/multiply.hpp"
#include "dwarfs/dense/gemm/tiles.cuh"

namespace dwarfbench::gemm {
namespace {

// A thread has a patch of C, a warp 8 x 4 patches, and a block WarpsDown x WarpsAcross warps.
template <class T, int PatchRows, int PatchCols, int WarpsDown, int WarpsAcross, int Depth, int Stages,
          int Blocks>
struct Tiling {
  using Element = T;
  static constexpr int lanes_down = 8, lanes_across = warp_size / lanes_down;
  static constexpr int patch_rows = PatchRows, patch_cols = PatchCols;
  static constexpr int warp_rows = lanes_down * PatchRows, warp_cols = lanes_across * PatchCols;
  static constexpr int rows = WarpsDown * warp_rows, cols = WarpsAcross * warp_cols;
  static constexpr int threads = WarpsDown * WarpsAcross * warp_size, warps_across = WarpsAcross;
  static constexpr int depth = Depth, stages = Stages, blocks_per_multiprocessor = Blocks;

  struct alignas(16) Stage {
    T a[Depth][rows + Packet<T>::size];  // transposed and padded, as before
    T b[Depth][cols];
  };
};

// Starts copying the tiles whose corners are those of the views. A is transposed on the way, so it moves by
// single elements: 8 lanes along a row, which is a sector.
template <class Tile, bool Whole, class T>
__device__ void start_copies(typename Tile::Stage& stage, DenseView<const T> a, DenseView<const T> b) {
  constexpr int a_rows_at_once = Tile::threads / 8;
  const int a_row = threadIdx.x / 8;
  const int a_col = threadIdx.x % 8;
#pragma unroll
  for (int row = 0; row < Tile::rows; row += a_rows_at_once) {
#pragma unroll
    for (int col = 0; col < Tile::depth; col += 8) {
      const bool inside = Whole || a.contains(a_row + row, a_col + col);
      copy_async(&stage.a[a_col + col][a_row + row], inside ? &a(a_row + row, a_col) + col : a.data,
                 inside ? sizeof(T) : 0);
    }
  }

  using Piece = Packet<T, Whole ? Packet<T>::size : 1>;
  constexpr int pieces_per_row = Tile::cols / Piece::size;
#pragma unroll(Whole ? Tile::depth : 1)
  for (int first = 0; first < Tile::depth * pieces_per_row; first += Tile::threads) {
    const int row = (first + threadIdx.x) / pieces_per_row;
    const int col = (first + threadIdx.x) % pieces_per_row * Piece::size;
    const bool inside = Whole || b.contains(row, col);
    copy_async(reinterpret_cast<Piece*>(&stage.b[row][col]),
               reinterpret_cast<const Piece*>(inside ? &b(row, col) : b.data), inside ? sizeof(Piece) : 0);
  }
}

template <class Tile, class T>
__global__ void __launch_bounds__(Tile::threads, Tile::blocks_per_multiprocessor)
    pipelined(Multiplication<T> p) {
  auto* stages = dynamic_shared<typename Tile::Stage>();
  const Corner corner = tile_corner(p.c.cols, Tile::rows, Tile::cols);
  if (p.skips_tile(corner.row, corner.col, Tile::cols)) return;
  const int warp = threadIdx.x / warp_size;
  const Interleaved<T, Tile::lanes_down> rows(lane_id() / Tile::lanes_across,
                                              warp / Tile::warps_across * Tile::warp_rows);
  const Interleaved<T, Tile::lanes_across> cols(lane_id() % Tile::lanes_across,
                                                warp % Tile::warps_across * Tile::warp_cols);

  // Most tiles lie wholly inside aligned matrices, and are copied without a test.
  const int k = static_cast<int>(p.a.cols);
  const bool inside =
      p.c.contains(corner.row + Tile::rows - 1, corner.col + Tile::cols - 1) && is_packet_aligned(p.b);
  const int whole_until = inside ? k - Tile::depth : -1;
  const auto fetch = [&](int stage, int first) {
    const auto a = p.a.part({corner.row, p.a.rows}, {first, k});
    const auto b = p.b.part({first, k}, {corner.col, p.b.cols});
    if (first <= whole_until) {
      start_copies<Tile, true>(stages[stage], a, b);
    } else if (first < k) {
      start_copies<Tile, false>(stages[stage], a, b);
    }
    commit_copies();  // even of nothing, so that the count of groups in flight stays the same
  };

  T sums[Tile::patch_rows][Tile::patch_cols] = {};
  T a[2][Tile::patch_rows];
  T b[2][Tile::patch_cols];
  int reading = 0;
  int writing = Tile::stages - 1;
  const auto read_step = [&](int l) {
    rows.load(a[l % 2], stages[reading].a[l]);
    cols.load(b[l % 2], stages[reading].b[l]);
  };

#pragma unroll 1
  for (int stage = 0; stage < writing; ++stage) fetch(stage, stage * Tile::depth);
  wait_for_copies<Tile::stages - 2>();
  __syncthreads();
  read_step(0);

  for (int first = 0; first < k; first += Tile::depth) {
    fetch(writing, first + (Tile::stages - 1) * Tile::depth);
#pragma unroll
    for (int l = 0; l < Tile::depth; ++l) {
      if (l == Tile::depth - 1) {
        // One barrier serves twice: the next stage has arrived, and all have read the last of this one.
        wait_for_copies<Tile::stages - 2>();
        __syncthreads();
        writing = reading;
        reading = reading + 1 == Tile::stages ? 0 : reading + 1;
      }
      read_step((l + 1) % Tile::depth);
      add_outer_product_in_zigzag(sums, a[l % 2], b[l % 2]);
    }
  }
  store_sums(p.c, corner, rows, cols, sums, p.alpha, p.beta);
}

template <class Tile, class T> void launch(const Multiplication<T>& p, cudaStream_t stream) {
  constexpr std::size_t shared_bytes = Tile::stages * sizeof(typename Tile::Stage);
  allow_shared_memory(pipelined<Tile, T>, shared_bytes);
  pipelined<Tile>
      <<<tiles_for(p.c.rows, p.c.cols, Tile::rows, Tile::cols), Tile::threads, shared_bytes, stream>>>(p);
}

template <class T> struct Pipelined : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void run(cudaStream_t stream) override {
    const Matrices<T> m = this->matrices();
    multiply_on_gpu<T>({1, m.a, m.b, 0, m.c}, stream);
  }
};

const auto registered = add_rung<Gemm, Pipelined, float, double>({
    .name = "cuda-6-pipelined",
    .idea = "warp tiles, with asynchronous copies into stages of shared memory",
    .techniques = {Technique::prefetching, Technique::warp_centric_programming,
                   Technique::reduce_synchronization},
    .kernels = {"pipelined"},
});

}  // namespace

template <class T> void multiply_on_gpu(const Multiplication<T>& product, cudaStream_t stream) {
  using Large =
      std::conditional_t<sizeof(T) == 4, Tiling<T, 8, 16, 2, 4, 8, 4, 1>, Tiling<T, 8, 8, 2, 4, 8, 3, 1>>;
  using Small = Tiling<T, 4, 8, 2, 2, 16, 3, 2>;
  if (product.c.rows == 0 || product.c.cols == 0) return;
  // Large tiles read less for each product, but a small C has too few of them to fill the card.
  const Index large_tiles = tiles_for(product.c.rows, product.c.cols, Large::rows, Large::cols);
  large_tiles >= current_gpu().multiprocessors ? launch<Large>(product, stream)
                                               : launch<Small>(product, stream);
}

template void multiply_on_gpu(const Multiplication<float>&, cudaStream_t);
template void multiply_on_gpu(const Multiplication<double>&, cudaStream_t);

}  // namespace dwarfbench::gemm
