// Single entries of a matrix, among this rank's rows.
#pragma once

#include <algorithm>

#include "inputs/data/sparse.hpp"

namespace dwarfbench::sparse {

// Where the entry is stored, or -1.
inline Index find_entry(const Pattern& a, Index local_row, Index col) {
  const Column* end = a.columns.data() + a.row_offsets[local_row + 1];
  const Column* found = std::lower_bound(a.columns.data() + a.row_offsets[local_row], end, col);
  return found != end && *found == col ? found - a.columns.data() : -1;
}

template <class T> T entry_at(const Csr<T>& a, Index local_row, Index col) {
  const Index place = find_entry(a, local_row, col);
  return place < 0 ? 0 : a.values[place];
}

template <class T> Array<T> diagonal_of(const Csr<T>& a) {
  return Array<T>::from(a.owned.size(), [&](Index row) { return entry_at(a, row, a.owned.begin + row); });
}

}  // namespace dwarfbench::sparse
