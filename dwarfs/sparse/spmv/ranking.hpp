// Renumbers rows or columns by their count of entries, so that the busy ones lie together.
#pragma once

#include <algorithm>

#include "inputs/data/sparse.hpp"

namespace dwarfbench::spmv {

inline constexpr Column unranked = -1;

// The fullest comes first, and equals keep their order. One without entries gets no rank.
struct Ranking {
  Array<Column> rank_of;
  Array<Column> in_order;

  explicit Ranking(const Array<Column>& counts) : rank_of(counts.size(), unranked) {
    const Index most = counts.size() > 0 ? std::ranges::max(counts) : 0;
    Array<Index> next_rank(most + 1, 0);  // by how far a count is below the most
    for (const Column count : counts) {
      if (count > 0) ++next_rank[most - count];
    }
    in_order = Array<Column>(counts_to_offsets(next_rank));
    for (Column i = 0; i < counts.size(); ++i) {
      if (counts[i] == 0) continue;
      rank_of[i] = static_cast<Column>(next_rank[most - counts[i]]++);
      in_order[rank_of[i]] = i;
    }
  }

  Index size() const { return in_order.size(); }
};

inline Ranking rank_rows(const Pattern& a) {
  return Ranking(Array<Column>::from(a.owned.size(), [&](Index row) { return a.entries_of(row).size(); }));
}

inline Ranking rank_columns(const Pattern& a) {
  Array<Column> counts(a.cols, 0);
#pragma omp parallel for schedule(static)
  for (Index i = 0; i < a.stored(); ++i) {
#pragma omp atomic
    ++counts[a.columns[i]];
  }
  return Ranking(counts);
}

}  // namespace dwarfbench::spmv
