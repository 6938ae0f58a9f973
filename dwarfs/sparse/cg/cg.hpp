// A x = b for a symmetric positive definite A, by conjugate gradients with a Jacobi preconditioner.
#pragma once

#include "common/workload/variant.hpp"
#include "inputs/data/sparse.hpp"

namespace dwarfbench::cg {

// A solve starts from x = 0, and ends after the first iteration that meets either.
struct Stopping {
  double goal;  // for |r| / |b|, where r is the residual that the recurrence carries along
  Index max_iterations;
};

template <class T> struct System {
  Csr<T> a;
  Stopping stopping;
  double tolerance;    // as it was asked for: the goal, unless squares would underflow first
  std::string origin;  // of the matrix, for messages
};

template <class T> struct RightSide {
  Array<T> b;
};

// A rank holds its share of x, and the same two figures as every other.
template <class T> struct Solution {
  Array<T> x;
  Array<Index> iterations{1};
  Array<double> recurrence_residual{1};  // the last |r| / |b|

  Index iterations_done() const { return iterations[0]; }
  std::vector<ArrayRef> arrays() {
    return {{"x", x}, {"iterations", iterations}, {"recurrence_residual", recurrence_residual}};
  }
};

struct Cg {
  static constexpr const char* name = "cg";
  using Precisions = Types<double, float>;
  template <class T> using Shape = System<T>;
  template <class T> using Operands = RightSide<T>;
  template <class T> using Output = Solution<T>;
};

}  // namespace dwarfbench::cg
