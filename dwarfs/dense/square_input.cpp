#include "dwarfs/dense/square_input.hpp"

#include "common/base/text.hpp"
#include "inputs/data/matrices.hpp"

namespace dwarfbench::dense {
namespace {

DenseSource source_of(const Request& request) {
  DenseSource source = DenseSource::find(request.files, {"a"}).front();
  if (source.rows() != source.cols())
    source.file().fail(cat("the matrix must be square, but is ", source.rows(), " x ", source.cols()));
  return source;
}

// Copies some rows of the transpose of `from`. Going by strips keeps the lines that it reads in the cache.
template <class T> void copy_transposed(DenseView<const T> from, Range rows, T* to) {
  constexpr Index strip = 32;
#pragma omp parallel for schedule(static) if (from.rows > 256)
  for (Index first = 0; first < from.rows; first += strip) {
    for (Index row = rows.begin; row < rows.end; ++row) {
      for (Index col = first; col < std::min(first + strip, from.rows); ++col)
        to[(row - rows.begin) * from.rows + col] = from(col, row);
    }
  }
}

}  // namespace

Order order_of(const Request& request) {
  return {request.files.empty() ? request.params.integer("n") : source_of(request).rows()};
}

template <class T> Square<T> read_square(Request& request) {
  const DenseSource source = source_of(request);
  const Index n = source.rows();
  const Dense<T> rows = source.read<T>({0, n});

  constexpr double limit = sizeof(T) == 4 ? 1e15 : 1e100;
  const double largest = max_over(n * n, [&](Index i) { return std::abs(rows.values[i]); });
  if (largest > limit || (largest > 0 && largest < 1 / limit)) {
    source.file().fail(cat("the largest entry is ", largest, ", and in ", precision_name<T>,
                           " it must lie between ", 1 / limit, " and ", limit, "; scale the matrix"));
  }

  Square<T> matrix{{n, n, {0, n}}};
  copy_transposed(rows.view(), {0, n}, matrix.columns.values.data());
  request.params.set("n", n);
  return matrix;
}

template <class T> Dataset square_dataset(const Square<T>& matrix) {
  const DenseView<const T> columns = matrix.columns.view();
  Dataset dataset;
  dataset.add({"a", element_type_of<T>(), {columns.cols, columns.rows}, [columns](Range rows, void* to) {
                 copy_transposed(columns, rows, static_cast<T*>(to));
               }});
  return dataset;
}

template Square<float> read_square(Request&);
template Square<double> read_square(Request&);
template Dataset square_dataset(const Square<float>&);
template Dataset square_dataset(const Square<double>&);

}  // namespace dwarfbench::dense
