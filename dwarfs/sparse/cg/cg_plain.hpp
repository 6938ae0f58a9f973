// The check's own conjugate gradients: in double, on plain CSR, and with none of a variant's code.
#pragma once

#include "common/workload/check.hpp"
#include "dwarfs/sparse/cg/cg.hpp"

namespace dwarfbench::cg {

using Vector = Array<double>;

template <class T> Vector widened(const Array<T>& values) {
  return Vector::from(values.size(), [&](Index i) { return values[i]; });
}

// The course of a solve. Element k of a list is of iteration k, and element 0 of the start.
struct Course {
  std::vector<double> residual{1};  // the recurrence's |r| / |b|
  std::vector<double> gain{0};      // the sum of alpha r.z so far: how far the error's energy has fallen
  std::vector<double> step{0};      // the most that an element of x moved
  Vector x;
  double rounded = 0;       // the sum over the iterations of the norms that an update of r rounds, over |b|
  double largest = 0;       // of the dot products
  bool broke_down = false;  // p.q was not positive

  Index iterations() const { return std::ssize(residual) - 1; }
};

// All its members are collective.
template <class T> class PlainSolver {
 public:
  PlainSolver(const Csr<T>& a, const Group& group);

  // With `noise`, every result is pushed up or down by that fraction of what its rounding scales with. Only a
  // solve without it stops at a breakdown.
  Course solve(const Vector& b, Stopping stopping, double noise = 0, Index least_iterations = 1) const;

  // b - A x, by compensated sums.
  Vector residual(const Vector& b, const Vector& x) const;

  // A x, and |A| |x|.
  void multiply(const Vector& x, Vector& product, Vector& sizes) const;

  double dot(const Vector& u, const Vector& v) const {
    return group_->sum_of(sum_over(u.size(), [&](Index i) { return u[i] * v[i]; }));
  }

 private:
  // Calls use(row, factor), where factor(entry) is the element of x in that entry's column.
  template <class Use> void for_each_row(const Vector& x, Use use) const;

  const Csr<T>* a_;
  const Group* group_;
  std::vector<Column> foreign_;  // the columns that other ranks own
  Array<Column> places_;         // of each entry's column, among this rank's own and then those
};

}  // namespace dwarfbench::cg
