// Where a factorization's matrix comes from. Files and generators speak of A itself, row by row.
#pragma once

#include "common/workload/problem.hpp"
#include "dwarfs/dense/square.hpp"
#include "inputs/generators/dense.hpp"

namespace dwarfbench::dense {

// The parameter `n`, or the order of the file's matrix. Throws InputError unless that is square.
Order order_of(const Request& request);

// The file's matrix: its array `a`, or the only one that it holds. Sets `n`. Throws InputError for entries so
// large or so small that products of two would leave T's range.
template <class T> Square<T> read_square(Request& request);

// The matrix whose entries are element(row, col).
template <class T, class Element> Square<T> generate_square(Index n, Element element) {
  return {generate_dense<T>(n, n, {0, n}, [=](Index col, Index row) { return element(row, col); })};
}

// The file's matrix if there is a file, and otherwise one with entries uniform on [-1, 1).
template <class T> Square<T> read_or_draw_square(Request& request) {
  if (!request.files.empty()) return read_square<T>(request);
  const Index n = order_of(request).n;
  return {random_dense<T>(n, n, {0, n}, {request.seed, 0})};
}

// Holds the array `a`, and borrows from the matrix.
template <class T> Dataset square_dataset(const Square<T>& matrix);

// That many times n^3 flops, and the matrix read once and written once.
template <class T> Work cubic_work(const Order& order, double share) {
  const auto n = static_cast<double>(order.n);
  return {.flops = share * n * n * n, .bytes = 2 * n * n * sizeof(T), .items = share * n * n * n};
}

// The host's memory for the input and one output of its size.
template <class T> double bytes_for_two_squares(const Request& request) {
  const auto n = static_cast<double>(order_of(request).n);
  return 2 * n * n * sizeof(T);
}

}  // namespace dwarfbench::dense
