// The passes over the vectors on the CPU, each one loop with its sums inside (iteration.hpp).
#pragma once

#include "common/cpu/simd.hpp"
#include "dwarfs/sparse/cg/iteration.hpp"
#include "dwarfs/sparse/thread_sum.hpp"

namespace dwarfbench::cg {

// It has the members of FusedPasses, so streams mean nothing here.
template <class T> class CpuPasses {
 public:
  CpuPasses(Vectors<T> v, Scalars* scalars, Stopping stopping)
      : v_(v), scalars_(scalars), stopping_(stopping) {}

  void start(cudaStream_t /*stream*/ = nullptr) const {
    *scalars_ = first_scalars(sum([v = v_](Index i) { return v.start(i); }));
  }

  void dot(cudaStream_t /*stream*/ = nullptr) const {
    scalars_->pq = sum([v = v_](Index i) { return Norms{double{v.p[i]} * v.q[i], 0}; }).rr;
  }

  void update(cudaStream_t /*stream*/ = nullptr) const {
    const auto alpha = static_cast<T>(scalars_->rz / scalars_->pq);
    record_update(*scalars_, sum([v = v_, alpha](Index i) { return v.update(i, alpha); }));
  }

  void advance(cudaStream_t /*stream*/ = nullptr) const {
    const auto alpha = static_cast<T>(scalars_->alpha());
    const auto beta = static_cast<T>(scalars_->beta());
    const bool is_last = scalars_->is_over(stopping_);
#pragma omp parallel
    with_best_isa([=, v = v_, own = own_part()](auto) {
      if (is_last) {
#pragma omp simd
        for (Index i = own.begin; i < own.end; ++i) v.advance(i, alpha, beta, true);
      } else {
#pragma omp simd
        for (Index i = own.begin; i < own.end; ++i) v.advance(i, alpha, beta, false);
      }
    });
  }

 private:
  Range own_part() const { return share_of(v_.n, omp_get_thread_num(), omp_get_num_threads()); }

  template <class Term> Norms sum(Term term) const {
    return sparse::sum_over_threads([&] {
      return with_best_isa([term, own = own_part()](auto) {
        double rr = 0;
        double rz = 0;
#pragma omp simd reduction(+ : rr, rz)
        for (Index i = own.begin; i < own.end; ++i) {
          const Norms terms = term(i);
          rr += terms.rr;
          rz += terms.rz;
        }
        return Norms{rr, rz};
      });
    });
  }

  Vectors<T> v_;
  Scalars* scalars_;
  Stopping stopping_;
};

}  // namespace dwarfbench::cg
