// A matrix as Eigen sees it. Eigen threads a product only where the matrix is stored by rows.
#pragma once

#include <Eigen/SparseCore>

#include "common/base/text.hpp"
#include "dwarfs/sparse/narrow_offsets.hpp"

namespace dwarfbench::sparse {

// Borrows the columns and the values.
template <class T> class EigenMatrix {
 public:
  using Rows = Eigen::SparseMatrix<T, Eigen::RowMajor, Column>;

  explicit EigenMatrix(const Csr<T>& a)
      : row_offsets_(narrow_offsets(a, "Eigen")),
        map_(a.owned.size(), a.cols, a.stored(), row_offsets_.data(), a.columns.data(), a.values.data()) {}

  const Eigen::Map<const Rows>& map() const { return map_; }

 private:
  Array<Column> row_offsets_;
  Eigen::Map<const Rows> map_;
};

template <class T> auto eigen_vector(const Array<T>& array) {
  return Eigen::Matrix<T, Eigen::Dynamic, 1>::Map(array.data(), array.size());
}

template <class T> auto eigen_vector(Array<T>& array) {
  return Eigen::Matrix<T, Eigen::Dynamic, 1>::Map(array.data(), array.size());
}

inline std::string eigen_version() {
  return cat(EIGEN_WORLD_VERSION, ".", EIGEN_MAJOR_VERSION, ".", EIGEN_MINOR_VERSION);
}

}  // namespace dwarfbench::sparse
