// y = A x across ranks. Each holds a block of the rows and of y, and a block of x.
//
// A rank needs only those entries of x that its rows touch. Setup finds them and renumbers the columns
// (common/mpi/ghosts.hpp), so that the ordinary kernels see an ordinary matrix. A product packs the entries
// that others need, and receives its own ghosts straight into x. Meanwhile it multiplies the interior: the
// rows that touch no ghost.
#pragma once

#include "common/mpi/ghosts.hpp"
#include "common/workload/variant.hpp"

namespace dwarfbench::sparse {

// The longest run of rows whose columns all lie in `own`. A short one is not worth a kernel of its own.
inline Range interior_rows(const Pattern& a, Range own) {
  Range longest;
  for (Index row = 0, first = 0; row < a.owned.size(); ++row) {
    const Range entries = a.entries_of(row);
    if (entries.size() > 0 &&
        !(own.contains(a.columns[entries.begin]) && own.contains(a.columns[entries.end - 1])))
      first = row + 1;
    if (row + 1 - first > longest.size()) longest = {first, row + 1};
  }
  return longest.size() < a.owned.size() / 8 ? Range{} : longest;
}

// Some of a's rows, as a matrix with a column for each own entry of x and each ghost.
template <class T> Csr<T> with_local_columns(const Csr<T>& a, Range rows, const Ghosts& ghosts) {
  const Index first = a.row_offsets[rows.begin];
  const Index count = a.row_offsets[rows.end] - first;
  auto offsets =
      Array<Index>::from(rows.size() + 1, [&](Index i) { return a.row_offsets[rows.begin + i] - first; });
  Array<Column> columns = ghosts.renumber(std::span(a.columns.data() + first, count));
  return {{rows.size(), ghosts.size(), {0, rows.size()}, std::move(offsets), std::move(columns)},
          Array<T>::from(count, [&](Index i) { return a.values[first + i]; })};
}

// A Matrix is made from a Csr<T>, and has:
//   multiply(x, y, stream)
//   format(), its name
//   static gather(from, places, count, to, stream), which sets to[k] = from[places[k]]
template <class T, class Side, class Matrix> class SharedProduct {
 public:
  SharedProduct(const Csr<T>& a, const Group& group)
      : ghosts_(group, a.cols, {a.columns}),
        link_(group),
        border_(ghosts_.border()),
        packed_(border_.size()),
        x_(ghosts_.size() + 1),
        messages_(ghosts_.refresh(packed_.data(), x_.data())) {
    x_.zero(nullptr);  // padding multiplies x[0] by zero, so it must exist, and be finite before it arrives
    const Range interior = interior_rows(a, group.share(a.cols));
    const auto add = [&](std::vector<Block>& blocks, Range rows) {
      if (rows.size() > 0) blocks.push_back({rows, Matrix(with_local_columns(a, rows, ghosts_))});
    };
    add(interior_, interior);
    add(boundary_, {0, interior.begin});
    add(boundary_, {interior.end, a.owned.size()});
  }

  // This rank's part of x, for the caller to fill.
  T* own_x() const { return x_.data() + ghosts_.own().begin; }

  // For a reset. Otherwise the last run's ghosts would stand in for a message that came too late.
  void clear_ghosts() {
    const Range own = ghosts_.own();
    const Array<T> zeros(std::max(own.begin, x_.size() - own.end), T{});
    Side::copy(x_.data(), zeros.data(), own.begin, nullptr);
    Side::copy(x_.data() + own.end, zeros.data(), x_.size() - own.end, nullptr);
    Side::wait(nullptr);
  }

  void multiply(T* y, cudaStream_t stream) {
    if (border_.size() > 0) Matrix::gather(x_.data(), border_.data(), border_.size(), packed_.data(), stream);
    link_.start(messages_, stream);
    multiply(interior_, y, stream);
    link_.finish(stream);
    multiply(boundary_, y, stream);
  }

  std::string note() const {
    const std::vector<Block>& blocks = interior_.empty() ? boundary_ : interior_;
    return blocks.empty() ? "" : std::string("local format: ") + blocks[0].matrix.format();
  }

 private:
  template <class Element> using Buffer = typename Side::template Buffer<Element>;

  struct Block {
    Range rows;
    Matrix matrix;
  };

  void multiply(const std::vector<Block>& blocks, T* y, cudaStream_t stream) {
    for (const Block& block : blocks) block.matrix.multiply(x_.data(), y + block.rows.begin, stream);
  }

  Ghosts ghosts_;
  typename Side::Link link_;
  Buffer<Column> border_;
  Buffer<T> packed_;
  Buffer<T> x_;
  Messages messages_;
  std::vector<Block> interior_;
  std::vector<Block> boundary_;
};

}  // namespace dwarfbench::sparse
