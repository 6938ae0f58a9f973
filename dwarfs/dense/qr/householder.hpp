// What the CPU and the GPU share of Householder's method.
//
// A panel's reflectors are applied together, as I - V T' V', where T is upper triangular (Schreiber and Van
// Loan, 1989). Applied in turn to a column c, they would subtract y_j v_j, with
//
//   y_j = tau_j (v_j' c - sum over i < j of y_i v_i' v_j).
//
// So a substitution with the Gram matrix V' V turns the products v_j' c into those weights, and it turns the
// rows of the identity into the rows of T.
#pragma once

#include <cmath>

#include "dwarfs/dense/qr/qr.hpp"

namespace dwarfbench::qr {

// The reflector that turns a column (head, tail) into (diagonal, 0). Its v is (1, scale * tail).
//
// It is found in f64, where no square of an f32 underflows. A tail whose squares would underflow even there
// counts as zero: it is what rounding leaves of a matrix of low rank, and its norm has no right digits.
struct Reflector {
  double diagonal;
  double tau = 0;
  double scale = 0;

  DWARFBENCH_HOST_DEVICE Reflector(double head, double tail_squares) : diagonal(head) {
    if (tail_squares < 1e-280) return;
    diagonal = -copysign(sqrt(head * head + tail_squares), head);  // this sign avoids cancellation
    tau = (diagonal - head) / diagonal;
    scale = 1 / (head - diagonal);
  }

  // v' c, from c's head and the product of the two tails as they were. So one pass over the rows gives both
  // the reflector and its effect on other columns.
  DWARFBENCH_HOST_DEVICE double times(double other_head, double product_of_tails) const {
    return other_head + scale * product_of_tails;
  }
};

// An element of V, from a factored panel that starts at its diagonal.
template <class T> DWARFBENCH_HOST_DEVICE T element_of_v(DenseView<T> panel, Index row, Index col) {
  return row > col ? panel(col, row) : row == col ? 1 : 0;
}

// V, with its ones and zeros. The two products of an update need it both ways round.
template <class T> struct Vectors {
  DenseView<T> by_columns;
  DenseView<T> by_rows;

  Vectors part(Range rows, Range cols) const {
    return {by_columns.part(cols, rows), by_rows.part(rows, cols)};
  }
};

}  // namespace dwarfbench::qr
