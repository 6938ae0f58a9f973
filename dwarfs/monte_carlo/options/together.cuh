// Several paths a thread, advanced together: the loop of the two top rungs.
#pragma once

#include "dwarfs/monte_carlo/options/device.cuh"

namespace dwarfbench::options {

inline constexpr int batch_threads = 128;

// This thread's part of a batch. take(path, shocks, count) advances a path by the first `count` of a draw.
template <bool Asian, class T, class Take>
__device__ Payoffs follow_together(const Job<T>& job, const Simulation::Batch& batch, const Terms<T>& terms,
                                   Take take) {
  constexpr int together = 16 / sizeof(T);
  const int count = batch.paths.size();
  const int whole_draws = job.steps / Draw<T>::size;
  const int rest = job.steps % Draw<T>::size;

  Payoffs sum{};
  for (int first = threadIdx.x * together; first < count; first += batch_threads * together) {
    Path<T, FastMath<T>> paths[together];
    const auto advance = [&](int draw, int steps) {
#pragma unroll
      for (int p = 0; p < together; ++p) {
        // A batch starts at a multiple of its size. With | for +, the compiler sees that the high word is
        // shared.
        const Index path = batch.paths.begin | static_cast<unsigned>(first + p);
        take(paths[p], counter_draw<FastMath<T>>(job, batch.option, path, draw, terms.deviation), steps);
      }
    };
    for (int draw = 0; draw < whole_draws; ++draw) advance(draw, Draw<T>::size);
    if (rest > 0) advance(whole_draws, rest);

    // Paths past the end of the batch are simulated too, which keeps branches out of the loop, and dropped
    // here.
#pragma unroll
    for (int p = 0; p < together; ++p) {
      if (first + p < count) sum += paths[p].payoffs(terms, Asian);
    }
  }
  return sum;
}

template <bool Asian, class T>
__device__ Payoffs follow_step_by_step(const Job<T>& job, const Simulation::Batch& batch,
                                       const Terms<T>& terms) {
  return follow_together<Asian>(job, batch, terms, [&](auto& path, const Draw<T>& shocks, int count) {
#pragma unroll
    for (int i = 0; i < Draw<T>::size; ++i) {
      if (i < count) path.step(terms, shocks.normal[i], Asian);
    }
  });
}

}  // namespace dwarfbench::options
