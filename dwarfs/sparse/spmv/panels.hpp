// Builds the format of cuda-9-panels on the host. With rows and columns numbered by rank:
//
//   a panel  is a run of columns whose part of x fits in shared memory;
//   a tile   is a run of a panel's rows: the work of one block;
//   a piece  is what a row has within a tile, cut short if that is long: the work of one lane;
//   a slice  is 32 of a tile's pieces, of like length, stored as in sliced ELL.
#pragma once

#include <omp.h>

#include <cstdint>
#include <vector>

#include "dwarfs/sparse/spmv/ranking.hpp"

namespace dwarfbench::spmv {

struct Tile {
  Range columns;
  Range slices;
};

template <class T> class Panels {
 public:
  static constexpr int lanes = 32;
  static constexpr int longest_piece = 64;

  Ranking rows;
  Ranking columns;
  std::vector<Tile> tiles;
  Array<Index> first_steps;      // by slice; a step is one entry from each of its pieces
  Array<Column> piece_rows;      // by slice and lane; `unranked` where a tile has run out of pieces
  Array<std::uint16_t> offsets;  // by step and lane: the column within the panel
  Array<T> values;               // likewise; padding is a zero in the panel's first column

  // Panels are `width` columns wide, and tiles hold about `tile_entries` entries.
  Panels(const Csr<T>& a, int width, Index tile_entries) : rows(rank_rows(a)), columns(rank_columns(a)) {
    Array<Entry> entries(a.stored());
    const std::vector<Range> panels = sort_by_panel(a, width, entries);

    std::vector<Range> tile_contents;
    for (Index panel = 0; panel < std::ssize(panels); ++panel) {
      const Range all = panels[panel];
      const Index parts = ceil_div(all.size(), tile_entries);
      for (Index part = 0; part < parts; ++part) {
        const Range share = share_of(all.size(), part, parts);
        tile_contents.push_back({all.begin + share.begin, all.begin + share.end});
        tiles.push_back(Tile{.columns = overlap({panel * width, (panel + 1) * width}, {0, columns.size()})});
      }
    }

    std::vector<std::vector<Range>> pieces(tiles.size());
#pragma omp parallel for schedule(dynamic)
    for (Index t = 0; t < std::ssize(tiles); ++t) pieces[t] = cut_into_pieces(entries, tile_contents[t]);
    make_room(pieces);
#pragma omp parallel for schedule(dynamic)
    for (Index t = 0; t < std::ssize(tiles); ++t) place(entries, pieces[t], tiles[t].slices.begin);
  }

 private:
  struct Entry {
    Column row;
    std::uint16_t offset;
    T value;
  };

  // A counting sort that keeps the rows in order. Returns where each panel's entries went.
  std::vector<Range> sort_by_panel(const Csr<T>& a, int width, Array<Entry>& sorted) const {
    const std::vector<Range> bands = bands_of_rows(a);
    const Index panels = ceil_div(columns.size(), width);
    std::vector next(bands.size(), std::vector<Index>(panels));
    const auto for_each_entry = [&](auto visit) {
#pragma omp parallel for schedule(dynamic)
      for (Index band = 0; band < std::ssize(bands); ++band) {
        for (auto row = static_cast<Column>(bands[band].begin); row < bands[band].end; ++row) {
          const Range own = a.entries_of(rows.in_order[row]);
          for (Index i = own.begin; i < own.end; ++i) {
            const Column column = columns.rank_of[a.columns[i]];
            visit(next[band][column / width],
                  Entry{row, static_cast<std::uint16_t>(column % width), a.values[i]});
          }
        }
      }
    };

    for_each_entry([](Index& count, Entry) { ++count; });
    std::vector<Range> places(panels);
    for (Index panel = 0, total = 0; panel < panels; ++panel) {
      places[panel].begin = total;
      for (auto& of_band : next) total += std::exchange(of_band[panel], total);
      places[panel].end = total;
    }
    for_each_entry([&](Index& place, Entry entry) { sorted[place++] = entry; });
    return places;
  }

  // Runs of ranks with like counts of entries, for the host's threads.
  std::vector<Range> bands_of_rows(const Pattern& a) const {
    const Index enough = a.stored() / (4 * omp_get_max_threads());
    std::vector<Range> bands{{}};
    for (Index row = 0, entries = 0; row < rows.size(); ++row) {
      if (entries > enough) bands.push_back({row, row}), entries = 0;
      entries += a.entries_of(rows.in_order[row]).size();
      ++bands.back().end;
    }
    return bands;
  }

  // The longest come first, so that a slice needs next to no padding.
  static std::vector<Range> cut_into_pieces(const Array<Entry>& entries, Range tile) {
    std::vector<Range> pieces;
    for (Index i = tile.begin; i < tile.end; ++i) {
      if (i == tile.begin || entries[i].row != entries[i - 1].row || pieces.back().size() == longest_piece)
        pieces.push_back({i, i});
      ++pieces.back().end;
    }
    std::ranges::stable_sort(pieces, std::greater(), &Range::size);
    return pieces;
  }

  void make_room(const std::vector<std::vector<Range>>& pieces) {
    Index slices = 0;
    for (Index t = 0; t < std::ssize(tiles); ++t) {
      tiles[t].slices = {slices, slices + ceil_div(std::ssize(pieces[t]), lanes)};
      slices = tiles[t].slices.end;
    }
    first_steps = Array<Index>(slices + 1);
    for (Index t = 0; t < std::ssize(tiles); ++t) {
      for (Index s = 0; s < tiles[t].slices.size(); ++s)
        first_steps[tiles[t].slices.begin + s] = pieces[t][s * lanes].size();
    }
    const Index slots = counts_to_offsets(first_steps) * lanes;
    piece_rows = Array<Column>(slices * lanes, unranked);
    offsets = Array<std::uint16_t>(slots, 0);
    values = Array<T>(slots, 0);
  }

  void place(const Array<Entry>& entries, const std::vector<Range>& pieces, Index first_slice) {
    for (Index p = 0; p < std::ssize(pieces); ++p) {
      piece_rows[first_slice * lanes + p] = entries[pieces[p].begin].row;
      Index slot = first_steps[first_slice + p / lanes] * lanes + p % lanes;
      for (Index i = pieces[p].begin; i < pieces[p].end; ++i, slot += lanes) {
        offsets[slot] = entries[i].offset;
        values[slot] = entries[i].value;
      }
    }
  }
};

}  // namespace dwarfbench::spmv
