// The passes over the vectors, each one kernel with its sums inside (iteration.hpp). The scalars are on the
// card.
#pragma once

#include "dwarfs/sparse/cg/sums.cuh"

namespace dwarfbench::cg {
namespace {

template <class T>
__global__ void __launch_bounds__(threads) start_solve(Vectors<T> v, Scalars* scalars, Tally tally) {
  Norms norms{};
  for (Index i = global_thread(); i < v.n; i += grid_threads()) norms = norms + v.start(i);
  tally.add_up(norms, [=](Norms total) { *scalars = first_scalars(total); });
}

// Calls send(whether the solve is over) on one thread.
template <class T, class Send>
__global__ void __launch_bounds__(threads)
    update_residual(Vectors<T> v, Scalars* scalars, Tally tally, Stopping stopping, Send send) {
  const auto alpha = static_cast<T>(scalars->rz / scalars->pq);
  Norms norms{};
  for (Index i = global_thread(); i < v.n; i += grid_threads()) norms = norms + v.update(i, alpha);
  tally.add_up(norms, [=](Norms total) {
    record_update(*scalars, total);
    send(scalars->is_over(stopping));
  });
}

template <class T>
__global__ void __launch_bounds__(threads)
    advance_solution(Vectors<T> v, const Scalars* scalars, Stopping stopping) {
  const auto alpha = static_cast<T>(scalars->alpha());
  const auto beta = static_cast<T>(scalars->beta());
  const bool is_last = scalars->is_over(stopping);
  for (Index i = global_thread(); i < v.n; i += grid_threads()) v.advance(i, alpha, beta, is_last);
}

template <class T, class Send> class FusedPasses {
 public:
  FusedPasses(Vectors<T> v, Scalars* scalars, Stopping stopping)
      : v_(v), scalars_(scalars), stopping_(stopping), grid_(v.n) {}

  void start(cudaStream_t stream) const {
    start_solve<<<start_blocks_, threads, 0, stream>>>(v_, scalars_, grid_.tally());
  }
  void update(cudaStream_t stream, Send send = {}) const {
    update_residual<<<update_blocks_, threads, 0, stream>>>(v_, scalars_, grid_.tally(), stopping_, send);
  }
  void advance(cudaStream_t stream) const {
    advance_solution<<<advance_blocks_, threads, 0, stream>>>(v_, scalars_, stopping_);
  }

 private:
  Vectors<T> v_;
  Scalars* scalars_;
  Stopping stopping_;
  SummingGrid grid_;
  unsigned start_blocks_ = grid_.blocks(start_solve<T>);
  unsigned update_blocks_ = grid_.blocks(update_residual<T, Send>);
  unsigned advance_blocks_ = grid_.blocks(advance_solution<T>, 4);
};

}  // namespace
}  // namespace dwarfbench::cg
