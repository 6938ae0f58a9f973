// Both passes in one kernel: the transpose goes through a cluster's shared memory.
//
// 32,768 points fill all the registers of an SM, so rung 5 takes two passes, and in rung 7 they still cross
// L2 twice. From sm_90 on, the blocks of a cluster run at the same time and can store into each other's
// shared memory. Here a cluster holds one whole transform. Each block transforms some of its columns, and
// sends every result straight to the block that transforms that row. The blocks stay small, so an SM holds
// several, and one computes while another waits. In Nsight Compute, see one launch, and each point cross DRAM
// once each way.

#include "common/gpu/cluster_memory.cuh"
#include "dwarfs/spectral/fft/chunks.cuh"

namespace dwarfbench::fft {
namespace {

constexpr int points = 16;  // of a thread

// A transform as a matrix, and each block's share of it.
template <class T, int Rows, int Cols, int Blocks> struct Division {
  static constexpr int threads = Rows * Cols / Blocks / points;
  static constexpr int own_cols = Cols / Blocks;
  static constexpr int own_rows = Rows / Blocks;
  static constexpr int col_threads = Rows / points;  // that transform one column
  static constexpr int row_threads = Cols / points;

  // The same shared memory serves the columns' exchanges, then the transpose, and then the rows' exchanges.
  using Layout = PaddedLayout<points>;
  static constexpr int col_pitch = staggered_pitch<T>(Layout::slot(Rows), own_cols);
  static constexpr int transpose_pitch = Layout::slot(Cols);
  static constexpr int row_pitch = staggered_pitch<T>(Layout::slot(Cols), own_rows);
  static constexpr int slots = std::max({own_cols * col_pitch, own_rows* row_pitch});
};

template <class T, int Rows, int Cols, int Blocks, class D = Division<T, Rows, Cols, Blocks>>
__global__ void __launch_bounds__(D::threads, most_threads<T>(points) / D::threads)
    four_steps_in_cluster(const Complex<T>* __restrict__ in, Complex<T>* out,
                          const Complex<T>* __restrict__ roots, T sign) {
  constexpr int n = Rows * Cols;
  Complex<T>* shared = dynamic_shared<Complex<T>>();
  auto& inbox = *reinterpret_cast<ClusterInbox*>(shared + D::slots);
  if (threadIdx.x == 0) inbox.expect(n / Blocks * sizeof(Complex<T>));
  const unsigned rank = blockIdx.x % Blocks;
  const Index first = Index{blockIdx.x / Blocks} * n;

  const Seat on_col = Seat::across(threadIdx.x, D::own_cols);
  const int col = rank * D::own_cols + on_col.line;
  Complex<T> v[points];
#pragma unroll
  for (int i = 0; i < points; ++i)
    v[i] = (in + first + on_col.t * Cols + col)[i * D::col_threads * Cols].flipped(sign);
  BlockFft<T, Rows, points, typename D::Layout>{shared, D::col_pitch, roots}.run(v, on_col, on_col);

  arrive_at_cluster();  // this thread has read its last exchange, and others may overwrite it
  twiddle_column<Rows, Cols>(v, on_col.t, col, roots);
  wait_for_cluster();

  // v[i] is in row on_col.t + i * col_threads, so its block depends on i alone.
  constexpr int per_block = points / Blocks;
  Complex<T>* to = shared + on_col.t * D::transpose_pitch + col;
#pragma unroll
  for (int i = 0; i < points; ++i)
    inbox.send(i / per_block, to, i % per_block * D::col_threads * D::transpose_pitch, v[i].re, v[i].im);
  inbox.wait();

  const Seat along = Seat::along(threadIdx.x, D::row_threads);
  const Seat on_row = Seat::across(threadIdx.x, D::own_rows);
#pragma unroll
  for (int i = 0; i < points; ++i)
    v[i] = shared[along.line * D::transpose_pitch + along.t + i * D::row_threads];
  __syncthreads();  // all have read the transpose
  BlockFft<T, Cols, points, typename D::Layout>{shared, D::row_pitch, roots}.run(v, along, on_row);

  Complex<T>* y = out + first + on_row.t * Rows + rank * D::own_rows + on_row.line;
#pragma unroll
  for (int i = 0; i < points; ++i) y[i * D::row_threads * Rows] = v[i].flipped(sign);
}

template <class T> struct ClusterKernel {
  Index length;
  void (*kernel)(const Complex<T>*, Complex<T>*, const Complex<T>*, T);
  ClusterLaunch launch;
};

template <class T, int Rows, int Cols, int Blocks> ClusterKernel<T> divided() {
  using D = Division<T, Rows, Cols, Blocks>;
  return {Rows * Cols,
          four_steps_in_cluster<T, Rows, Cols, Blocks>,
          {1, Blocks, D::threads, D::slots * sizeof(Complex<T>) + sizeof(ClusterInbox)}};
}

// The lengths, as far as this card can run them. Four blocks fit on an SM, and no cluster has more than 16.
template <class T> std::vector<ClusterKernel<T>> cluster_kernels() {
  std::vector<ClusterKernel<T>> kernels;
  if constexpr (sizeof(T) == 4) {
    kernels = {divided<T, 128, 128, 4>(), divided<T, 128, 256, 8>(), divided<T, 256, 256, 16>()};
  } else {
    kernels = {divided<T, 64, 128, 4>(), divided<T, 128, 128, 8>(), divided<T, 128, 256, 16>()};
  }
  const auto runs = [](const ClusterKernel<T>& k) { return k.launch.prepare(k.kernel) > 0; };
  kernels.erase(std::find_if_not(kernels.begin(), kernels.end(), runs), kernels.end());
  return kernels;
}

template <class T> struct InCluster : InChunks<T> {
  InCluster(const Dimensions& shape, const Tuning& tuning)
      : InChunks<T>(shape, tuning, cluster_method<T>()) {}
};

const auto registered = add_rung<Fft, InCluster>({
    .name = "cuda-8-cluster",
    .idea = "both passes in one kernel, transposed in a cluster's shared memory",
    .techniques = {Technique::kernel_fusion, Technique::dedicated_memories,
                   Technique::inter_block_synchronization},
    .kernels = {"four_steps_in_cluster"},
    .tunables = chunk_tunables(),
});

}  // namespace

template <class T> Step<T> cluster_or_any_step(const Tile<T>& tile) {
  if (tile.pass.columns() > 1) return any_step(tile);
  for (ClusterKernel<T> chosen : cluster_kernels<T>()) {
    if (chosen.length != tile.pass.radix) continue;
    chosen.launch.clusters = tile.pass.lines();
    const Table<T> roots = upload_table(nested_roots<T>(chosen.length));
    return [=, sign = tile.sign](const Complex<T>* from, Complex<T>* to, cudaStream_t stream) {
      chosen.launch(chosen.kernel, stream, from, to, roots->data(), sign);
    };
  }
  return any_step(tile);
}

template <class T> Method<T> cluster_method() {
  RadixLimits limits = gpu_radix_limits<T>();
  for (const ClusterKernel<T>& kernel : cluster_kernels<T>()) {
    if (kernel.length == 2 * limits.row) limits.row = kernel.length;
  }
  return {limits, cluster_or_any_step<T>};
}

template Step<float> cluster_or_any_step(const Tile<float>&);
template Step<double> cluster_or_any_step(const Tile<double>&);
template Method<float> cluster_method();
template Method<double> cluster_method();

}  // namespace dwarfbench::fft
