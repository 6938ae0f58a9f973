// Where the matrix comes from: a generator, or a file.
#pragma once

#include "common/workload/registry.hpp"
#include "inputs/data/sparse.hpp"

namespace dwarfbench::sparse {

// Known before the matrix is made. The count of entries is an upper bound. All are of the whole matrix.
struct MatrixSize {
  double rows;
  double cols;
  double entries;
  double reach;  // how far from the diagonal an entry may lie
};

MatrixSize matrix_size(const Request& request);

// The matrix, and the copy that building or converting it takes. A rank among others also has its rows
// renumbered, its ghosts, and as many entries of the vector to send.
double matrix_bytes(const Request& request, std::size_t value_size);

// What one pass reads: CSR with 32-bit columns, and the narrowest offsets that would do.
inline double csr_bytes(double rows, double stored, std::size_t value_size) {
  return stored * static_cast<double>(value_size + sizeof(Column)) +
         (rows + 1) * (stored <= most_columns ? 4 : 8);
}

// These two give this rank's rows.
template <class T> Csr<T> make_matrix(const Request& request);

// A generated matrix is made symmetric and diagonally dominant. A file's is as make_matrix() gives it.
template <class T> Csr<T> make_definite_matrix(const Request& request);

// The generator's parameters, and then a workload's `own`.
std::vector<Param> matrix_params(const std::vector<Param>& own);

// For WorkloadInfo.
Sizes matrix_sizes();
void settle_matrix(Values& params, const Values& given);
void grow_matrix(Values& params, int ranks);

}  // namespace dwarfbench::sparse
