// Sums over a whole grid, within the kernel that makes their terms. They are added in a fixed order, so
// unlike atomic additions they give every run the same count of iterations.
#pragma once

#include <algorithm>
#include <cuda/atomic>

#include "common/gpu/block.cuh"
#include "common/gpu/buffer.cuh"
#include "dwarfs/sparse/cg/iteration.hpp"

namespace dwarfbench::cg {
namespace {

constexpr int threads = 256;

template <int Threads> __device__ double total_in_block(double own) { return block_total<Threads>(own); }

template <int Threads> __device__ Norms total_in_block(Norms own) {
  return {block_total<Threads>(own.rr), block_total<Threads>(own.rz)};
}

// Every thread of the calling block gets the total of all blocks' sums.
template <int Threads, class Sum> __device__ Sum total_of_blocks(const Sum* of_block) {
  Sum sum{};
  for (unsigned block = threadIdx.x; block < gridDim.x; block += Threads) sum = sum + of_block[block];
  return total_in_block<Threads>(sum);
}

struct Tally {
  Norms* of_block;  // room for either kind of sum
  unsigned* finished;

  // Each block counts itself, and one thread of the last calls finish(total). By then, every other thread is
  // done with the scalars that it read.
  template <class Sum, class Finish> __device__ void add_up(Sum own, Finish finish) const {
    Sum* sums = reinterpret_cast<Sum*>(of_block);
    own = total_in_block<threads>(own);
    bool is_last = false;
    if (threadIdx.x == 0) {
      sums[blockIdx.x] = own;
      const cuda::atomic_ref<unsigned, cuda::thread_scope_device> count(*finished);
      is_last = count.fetch_add(1, cuda::memory_order_acq_rel) == gridDim.x - 1;
    }
    if (__syncthreads_or(is_last) == 0) return;
    const Sum total = total_of_blocks<threads>(sums);
    if (threadIdx.x > 0) return;
    *finished = 0;  // for the next kernel
    finish(total);
  }
};

template <class T>
__global__ void __launch_bounds__(threads)
    dot_product(Index n, const T* u, const T* v, Tally tally, double* dot) {
  double sum = 0;
#pragma unroll 4
  for (Index i = global_thread(); i < n; i += grid_threads()) sum += double{u[i]} * v[i];
  tally.add_up(sum, [=](double total) { *dot = total; });
}

// For kernels that stride over n elements, and sum. A block's sum has a cost, so the blocks are few: `waves`
// times those that the card holds at once.
class SummingGrid {
 public:
  explicit SummingGrid(Index n) : needed_(blocks_for(n, threads)), of_block_(Index{needed_}) {
    finished_.zero(nullptr);
  }

  Tally tally() const { return {of_block_.data(), finished_.data()}; }

  template <class Kernel> unsigned blocks(Kernel kernel, int waves = 1) const {
    return std::min<unsigned>(needed_, waves * resident_blocks(kernel, threads));
  }

 private:
  unsigned needed_;
  DeviceBuffer<Norms> of_block_;
  DeviceBuffer<unsigned> finished_{Index{1}};
};

template <class T> class Dot {
 public:
  explicit Dot(Index n) : n_(n), grid_(n), blocks_(grid_.blocks(dot_product<T>)) {}

  // `dot` is on the device.
  void operator()(const T* u, const T* v, double* dot, cudaStream_t stream) const {
    dot_product<<<blocks_, threads, 0, stream>>>(n_, u, v, grid_.tally(), dot);
  }

 private:
  Index n_;
  SummingGrid grid_;
  unsigned blocks_;
};

}  // namespace
}  // namespace dwarfbench::cg
