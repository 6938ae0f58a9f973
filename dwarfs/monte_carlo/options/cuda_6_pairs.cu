// One exponential for two fixings.
//
// Four steps take twelve special functions, and that unit, which needs eight cycles for a warp, is now the
// busiest. But two neighbouring prices lie equally far on either side of their geometric mean, so their sum
// is twice that mean times the cosh of half the step between them. For a short step, two multiply-adds give
// the cosh to the last bit of f32, and they run on another unit. In Nsight Compute, watch the XU pipe's
// instructions fall by a sixth. Most of the time that is left goes to Philox's wide multiplications.

#include "dwarfs/monte_carlo/options/together.cuh"

namespace dwarfbench::options {
namespace {

template <class T>
__device__ Payoffs follow_in_pairs(const Job<T>& job, const Simulation::Batch& batch, const Terms<T>& terms) {
  return follow_together<true>(job, batch, terms, [&](auto& path, const Draw<T>& shocks, int count) {
#pragma unroll
    for (int i = 0; i < Draw<T>::size; i += 2) {
      if (i + 1 < count) {
        path.two_short_steps(terms, shocks.normal[i], shocks.normal[i + 1]);
      } else if (i < count) {
        path.step(terms, shocks.normal[i], true);
      }
    }
  });
}

template <class T, bool Asian>
__global__ void __launch_bounds__(batch_threads) paths_in_pairs(const Job<T> job) {
  const Simulation::Batch batch = job.batch_in(blockIdx.x);
  const Terms<T> terms = job.terms[batch.option];
  const Payoffs sum = block_sum<batch_threads>(Asian && terms.has_short_steps()
                                                   ? follow_in_pairs(job, batch, terms)
                                                   : follow_step_by_step<Asian>(job, batch, terms));
  if (threadIdx.x == 0) job.sums[blockIdx.x] = sum;
}

template <class T> struct Pairs : OnDevice<T, philox_by_path> {
  using OnDevice<T, philox_by_path>::OnDevice;
  void price(const Job<T>& job, cudaStream_t stream) override { price_on_gpu(job, stream); }
};

const auto registered = add_rung<Options, Pairs>({
    .name = "cuda-6-pairs",
    .idea = "one exponential for two fixings",
    .techniques = {Technique::reduce_redundant_work, Technique::fast_math_functions},
    .kernels = {"paths_in_pairs", "average_batches"},
});

}  // namespace

template <class T> void price_on_gpu(const Job<T>& job, cudaStream_t stream) {
  const auto kernel = job.asian ? paths_in_pairs<T, true> : paths_in_pairs<T, false>;
  if (job.slots() > 0) kernel<<<blocks_for(job.slots(), 1), batch_threads, 0, stream>>>(job);
  sums_to_prices(job, stream);
}

template void price_on_gpu(const Job<float>&, cudaStream_t);
template void price_on_gpu(const Job<double>&, cudaStream_t);

}  // namespace dwarfbench::options
