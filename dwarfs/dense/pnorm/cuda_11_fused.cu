// One kernel, and no tile.
//
// Two things are left. With a large k, every element of A goes through shared memory only so that a thread
// can own a row. Here a thread owns columns instead: it loads 16 bytes of x and of each of several rows
// straight into registers, all before it uses any, and the block adds across its threads once, at the end.
// With a small k, five launches take longer than reading A. Here some blocks take the sparse part, every
// block adds its sums to running totals, and whichever ends last finishes the norm. In Nsight Compute, watch
// the DRAM throughput.

#include <algorithm>
#include <cuda/atomic>

#include "dwarfs/dense/pnorm/block_sum.cuh"
#include "dwarfs/dense/pnorm/device.cuh"

namespace dwarfbench::pnorm {
namespace {

// A block takes one band of rows, or the sparse part as a last band, over one stretch of columns. The blocks
// of a stretch are neighbours in the grid, so all but the first find their x in L2.
struct Layout {
  unsigned bands;
  int stretch_cols;
};

// All zero before a run. The last block leaves them so for the next, which saves a launch.
struct Totals {
  double* rows;
  double* sparse;
  unsigned* blocks_done;
};

// A is read once, so it is marked to leave the caches first.
template <class T> __device__ Packet<T> load_once(const T* from) {
  const uint4 words = __ldcs(reinterpret_cast<const uint4*>(from));
  Packet<T> packet;
  memcpy(&packet, &words, sizeof packet);
  return packet;
}

template <class T, int Threads, int Rows>
__device__ void add_band(const SystemView<T>& system, Index first_row, Range cols, double* totals) {
  static_assert(Rows <= warp_size);
  __shared__ T thread_sums[Rows][Threads];
  __shared__ T row_sums[Rows];

  // A short band reads its last row again, which keeps branches from between the loads.
  const int rows = min(system.a.rows - first_row, Index{Rows});
  const T* band = &system.a(first_row, 0);

  // The first stretch brings b in, along with A, so that the last block does not have to wait for memory.
  const bool brings_b = cols.begin == 0 && threadIdx.x < rows;
  const T b = brings_b ? __ldcg(system.b + first_row + threadIdx.x) : 0;

  T sums[Rows] = {};
#pragma unroll 1
  for (Index col = cols.begin + threadIdx.x * Packet<T>::size; col < cols.end;
       col += Threads * Packet<T>::size) {
    const Packet<T> x = Packet<T>::load(system.x + col);
    Packet<T> a[Rows];
#pragma unroll
    for (int r = 0; r < Rows; ++r) a[r] = load_once(band + min(r, rows - 1) * system.a.pitch + col);
#pragma unroll
    for (int i = 0; i < Packet<T>::size; ++i) {
#pragma unroll
      for (int r = 0; r < Rows; ++r) sums[r] += a[r][i] * x[i];
    }
  }

  // Through shared memory, each row falls to one warp.
#pragma unroll
  for (int r = 0; r < Rows; ++r) thread_sums[r][threadIdx.x] = sums[r];
  __syncthreads();
  for (int r = threadIdx.x / warp_size; r < rows; r += Threads / warp_size) {
    T sum = 0;
#pragma unroll
    for (int i = 0; i < Threads; i += warp_size) sum += thread_sums[r][i + lane_id()];
    sum = warp_sum(sum);
    if (lane_id() == 0) row_sums[r] = sum;
  }

  // All blocks add to the same few lines, where requests queue, so one warp makes one request for the band.
  __syncthreads();
  if (threadIdx.x < rows) atomicAdd(totals + first_row + threadIdx.x, double{row_sums[threadIdx.x]} - b);
}

template <class T> __device__ void add_sparse(const SystemView<T>& system, Range cols, double* total) {
  double sum = 0;
  for (Index col = cols.begin + threadIdx.x * Packet<T>::size; col < cols.end;
       col += blockDim.x * Packet<T>::size) {
    const Packet<T> x = Packet<T>::load(system.x + col);
#pragma unroll
    for (int i = 0; i < Packet<T>::size; ++i) sum += system.sparse_term(x[i]);
  }
  sum = sum_in_block(sum);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

// Counting releases what this block has added, and acquires what the blocks before it have. No block waits
// for another, so the grid may have any size.
__device__ bool ends_last(unsigned* blocks_done) {
  __shared__ bool last;
  __syncthreads();  // the whole block has added its sums
  if (threadIdx.x == 0) {
    const cuda::atomic_ref<unsigned, cuda::thread_scope_device> done(*blocks_done);
    last = done.fetch_add(1, cuda::memory_order_acq_rel) == gridDim.x - 1;
  }
  __syncthreads();
  return last;
}

// The totals are read from L2, where the atomics took place.
template <class T> __device__ void finish(const SystemView<T>& system, Totals totals, ResultView<T> result) {
  const double sparse = threadIdx.x == 0 ? __ldcg(totals.sparse) : 0;
  double dense = 0;
  for (Index row = threadIdx.x; row < system.a.rows; row += blockDim.x) {
    const T value = static_cast<T>(__ldcg(totals.rows + row));
    totals.rows[row] = 0;
    result.residual[row] = value;
    dense += system.power(value);
  }
  dense = sum_in_block(dense);
  if (threadIdx.x != 0) return;
  *result.sums = {dense, sparse, dense + sparse};
  *totals.sparse = 0;
  *totals.blocks_done = 0;
}

template <class T, int Threads, int Rows>
__global__ void __launch_bounds__(Threads, 512 / Threads)
    fused_norm(SystemView<T> system, Layout layout, Totals totals, ResultView<T> result) {
  const unsigned band = blockIdx.x % layout.bands;
  const Index first_col = Index{blockIdx.x / layout.bands} * layout.stretch_cols;
  const Range cols{first_col, min(first_col + layout.stretch_cols, system.a.cols)};
  if (band + 1 < layout.bands) {
    add_band<T, Threads, Rows>(system, Index{band} * Rows, cols, totals.rows);
  } else {
    add_sparse(system, cols, totals.sparse);
  }
  if (ends_last(totals.blocks_done)) finish(system, totals, result);
}

template <class T> class Fused : public EndsOnDevice<T> {
 public:
  Fused(const Spec& spec, const Tuning& tuning)
      : EndsOnDevice<T>(spec),
        threads_(tuning["threads"]),
        kernel_(threads_ == 128 ? with_rows<128>(tuning["rows"]) : with_rows<256>(tuning["rows"])),
        totals_(Array<double>(spec.n + 1, 0)),
        blocks_done_(Array<unsigned>(1, 0)) {
    // In a step, each thread takes one packet of each row. A small problem takes the fewest steps that let
    // all its blocks run at once. A large one has many short blocks, which keep the card evenly busy to the
    // end.
    const Index bands = ceil_div(spec.n, tuning["rows"]) + 1;
    const int step_cols = threads_ * Packet<T>::size;
    const Index stretches_at_once = std::max<Index>(1, resident_blocks(kernel_, threads_) / bands);
    const int steps = std::min<Index>(ceil_div(spec.k, stretches_at_once * step_cols), tuning["most_steps"]);
    layout_ = {static_cast<unsigned>(bands), steps * step_cols};
    blocks_ = blocks_for(bands * ceil_div(spec.k, layout_.stretch_cols), 1);
  }

  void run(cudaStream_t stream) override {
    const Totals totals{totals_.data() + 1, totals_.data(), blocks_done_.data()};
    kernel_<<<blocks_, threads_, 0, stream>>>(this->system(), layout_, totals, this->result());
  }

 private:
  using Kernel = void (*)(SystemView<T>, Layout, Totals, ResultView<T>);

  template <int Threads> static Kernel with_rows(int rows) {
    if (rows == 4) return fused_norm<T, Threads, 4>;
    if (rows == 8) return fused_norm<T, Threads, 8>;
    return fused_norm<T, Threads, 16>;
  }

  int threads_;
  Kernel kernel_;
  DeviceBuffer<double> totals_;
  DeviceBuffer<unsigned> blocks_done_;
  Layout layout_;
  unsigned blocks_;
};

const auto registered = add_rung<Pnorm, Fused>({
    .name = "cuda-11-fused",
    .idea = "one kernel: 16-byte loads into registers, and the last block finishes",
    .techniques = {Technique::kernel_fusion, Technique::vectorization, Technique::register_blocking,
                   Technique::inter_block_synchronization},
    .kernels = {"fused_norm"},
    .tunables = {{"threads", {256, 128}}, {"rows", {8, 4, 16}}, {"most_steps", {8, 2, 4, 32}}},
});

}  // namespace
}  // namespace dwarfbench::pnorm
