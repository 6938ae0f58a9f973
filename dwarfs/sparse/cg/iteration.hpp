// The recurrence, for the CPU and the GPU. With D the diagonal of A, and z = D^-1 r, an iteration is
//
//   q = A p                 alpha = r.z / p.q
//   r = r - alpha q         beta = r.z / (the last r.z)
//   x = x + alpha p         p = z + beta p
//
// Each line must end its sums before the next can start. So three passes are the fewest, and none stores z.
#pragma once

#include <cmath>

#include "dwarfs/sparse/cg/cg.hpp"
#include "dwarfs/sparse/entry.hpp"

namespace dwarfbench::cg {

inline constexpr const char* narrow_beats_model =
    "narrow slices have column numbers of one or two bytes, and the model counts four";

// The dot products, which have the digits of a double in either precision.
struct Scalars {
  double pq;
  double rr;
  double rz;
  double bb;
  double last_rz;
  Index iterations;

  // These two hold once r is updated.
  DWARFBENCH_HOST_DEVICE double alpha() const { return last_rz / pq; }
  DWARFBENCH_HOST_DEVICE double beta() const { return rz / last_rz; }

  DWARFBENCH_HOST_DEVICE void count_iteration() { last_rz = rz, ++iterations; }

  // NaN ends a solve too.
  DWARFBENCH_HOST_DEVICE bool is_over(Stopping stopping) const {
    return !(rr > stopping.goal * stopping.goal * bb) || iterations >= stopping.max_iterations;
  }

  template <class T> void report(Solution<T>& out) const {
    out.iterations[0] = iterations;
    out.recurrence_residual[0] = std::sqrt(rr / bb);
  }
};

// Terms of r.r and r.z, or their sums.
struct Norms {
  double rr;
  double rz;

  DWARFBENCH_HOST_DEVICE Norms operator+(Norms other) const { return {rr + other.rr, rz + other.rz}; }
};

DWARFBENCH_HOST_DEVICE inline Scalars first_scalars(Norms of_b) {
  return {.rr = of_b.rr, .rz = of_b.rz, .bb = of_b.rr};
}

DWARFBENCH_HOST_DEVICE inline void record_update(Scalars& scalars, Norms of_r) {
  scalars.count_iteration();
  scalars.rr = of_r.rr;
  scalars.rz = of_r.rz;
}

// This rank's part of each vector, and what the fused passes do to one element.
template <class T> struct Vectors {
  Index n;
  const T* b;
  const T* inverse_diagonal;
  T* x;
  T* r;
  T* p;
  T* q;

  DWARFBENCH_HOST_DEVICE Norms start(Index i) const {
    const T residual = b[i];
    const T z = inverse_diagonal[i] * residual;
    x[i] = 0, r[i] = residual, p[i] = z;
    return {double{residual} * residual, double{residual} * z};
  }

  DWARFBENCH_HOST_DEVICE Norms update(Index i, T alpha) const {
    const T residual = r[i] - alpha * q[i];
    const T z = inverse_diagonal[i] * residual;
    r[i] = residual;
    return {double{residual} * residual, double{residual} * z};
  }

  // After the last iteration, no new direction is needed.
  DWARFBENCH_HOST_DEVICE void advance(Index i, T alpha, T beta, bool is_last) const {
    const T direction = p[i];
    const T moved = x[i] + alpha * direction;
    if (!is_last) p[i] = inverse_diagonal[i] * r[i] + beta * direction;
    x[i] = moved;
  }
};

template <class T> Array<T> inverse_diagonal_of(const Csr<T>& a) {
  return Array<T>::from(a.owned.size(),
                        [&](Index row) { return 1 / sparse::entry_at(a, row, a.owned.begin + row); });
}

}  // namespace dwarfbench::cg
