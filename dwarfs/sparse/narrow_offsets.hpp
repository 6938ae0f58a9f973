// Row offsets for a library that counts entries in 32 bits.
#pragma once

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "inputs/data/sparse.hpp"

namespace dwarfbench::sparse {

inline Array<Column> narrow_offsets(const Pattern& a, const char* library) {
  if (a.stored() > most_columns)
    throw Skip(cat(library, " takes up to 2^31 - 1 entries, and there are ", a.stored()));
  return Array<Column>::from(a.row_offsets.size(), [&](Index row) { return a.row_offsets[row]; });
}

}  // namespace dwarfbench::sparse
