// Fast math, and several paths a thread.
//
// Most instructions so far go into the last bits of logarithms, sines and roots, which sampling noise drowns.
// The special function unit does each in one. A thread also advances several paths together (together.cuh):
// they share the part of Philox that does not depend on the path, and one's multiplications fill the wait for
// another's special functions. In Nsight Compute, watch the count of instructions fall and the XU pipe fill.

#include "dwarfs/monte_carlo/options/together.cuh"

namespace dwarfbench::options {
namespace {

template <class T, bool Asian>
__global__ void __launch_bounds__(batch_threads) paths_together(const Job<T> job) {
  const Simulation::Batch batch = job.batch_in(blockIdx.x);
  const Terms<T> terms = job.terms[batch.option];
  const Payoffs sum = block_sum<batch_threads>(follow_step_by_step<Asian>(job, batch, terms));
  if (threadIdx.x == 0) job.sums[blockIdx.x] = sum;
}

template <class T> struct Fast : OnDevice<T, philox_by_path> {
  using OnDevice<T, philox_by_path>::OnDevice;

  void price(const Job<T>& job, cudaStream_t stream) override {
    const auto kernel = job.asian ? paths_together<T, true> : paths_together<T, false>;
    if (job.slots() > 0) kernel<<<blocks_for(job.slots(), 1), batch_threads, 0, stream>>>(job);
    sums_to_prices(job, stream);
  }
};

const auto registered = add_rung<Options, Fast>({
    .name = "cuda-5-fast",
    .idea = "fast math, and several paths a thread",
    .techniques = {Technique::fast_math_functions, Technique::varying_work_per_thread,
                   Technique::loop_unrolling},
    .kernels = {"paths_together", "average_batches"},
});

}  // namespace

}  // namespace dwarfbench::options
