// What the rungs share: each thread's stretch of candidates, and the way from its tally to the total.
#pragma once

#include <algorithm>

#include "common/gpu/block.cuh"
#include "common/gpu/buffer.cuh"
#include "dwarfs/monte_carlo/ep/ep.hpp"

namespace dwarfbench::ep {

inline constexpr int threads = 256;
inline constexpr int longest_stretch = 2048;

struct Stretch {
  NasRandom start;
  int candidates;
};

struct Job {
  NasRandom start;
  Index candidates;
  int length;  // of a stretch
  Tally* total;

  __device__ Stretch own_stretch() const {
    const Index first = global_thread() * length;
    return {start.after(2 * first), static_cast<int>(std::clamp<Index>(candidates - first, 0, length))};
  }
};

// A block's tally, in shared memory. Every thread must call clear() and add_to().
struct BlockTally {
  unsigned counts[rings + 1];  // the last is never read, and may take rejected candidates

  __device__ void clear() {
    if (threadIdx.x <= rings) counts[threadIdx.x] = 0;
    __syncthreads();
  }

  __device__ void count(int ring) { atomicAdd(&counts[ring], 1); }

  // The barriers within block_total() also complete the counts.
  __device__ void add_to(Tally& total, double sum_x, double sum_y) const {
    sum_x = block_total<threads>(sum_x);
    sum_y = block_total<threads>(sum_y);
    if (threadIdx.x < 2) atomicAdd(&total.sums[threadIdx.x], threadIdx.x == 0 ? sum_x : sum_y);
    if (threadIdx.x < rings)
      atomicAdd(reinterpret_cast<unsigned long long*>(&total.counts[threadIdx.x]), counts[threadIdx.x]);
  }
};

// The whole part of |coordinate * factor|. A sum with 2^52, rounded down, has it in its low word.
__device__ inline int whole_part(double coordinate, double factor) {
  return __double2loint(__fma_rd(fabs(coordinate), factor, 0x1p52));
}

struct LibraryFactor {
  __device__ double operator()(double t) const { return sqrt(-2 * log(t) / t); }
};

// The polar method: counts a thread's pairs, and returns their sums. next() gives the coordinates.
template <class Next, class Factor>
__device__ double2 polar_sums(int candidates, Next next, Factor factor_of, BlockTally& tally) {
  double2 sums{};
  for (int i = 0; i < candidates; ++i) {
    const double x = next();
    const double y = next();
    const double t = x * x + y * y;
    if (t > 1) continue;
    const double factor = factor_of(t);
    sums.x += x * factor;
    sums.y += y * factor;
    tally.count(max(whole_part(x, factor), whole_part(y, factor)));
  }
  return sums;
}

class OnDevice : public GpuVariant<Ep, double> {
 public:
  // Stretches are long enough to repay the skip to their start, and short enough to fill the card.
  explicit OnDevice(const Experiment& shape) : total_(1), job_{{}, shape.candidates, 0, total_.data()} {
    const Index to_fill_card = Index{8} * threads * current_gpu().multiprocessors;
    job_.length =
        static_cast<int>(std::clamp<Index>(ceil_div(shape.candidates, to_fill_card), 16, longest_stretch));
  }

  void upload(const NasRandom& in) override { job_.start = in; }
  void run(cudaStream_t stream) override {
    total_.zero(stream);
    launch(job_, blocks_for(job_.candidates, threads * job_.length), stream);
  }
  void download(Tally& out) override { total_.download({&out, 1}); }
  std::vector<DeviceBytes> outputs() override { return {total_.bytes()}; }

 private:
  virtual void launch(const Job& job, unsigned blocks, cudaStream_t stream) = 0;

  DeviceBuffer<Tally> total_;
  Job job_;
};

}  // namespace dwarfbench::ep
