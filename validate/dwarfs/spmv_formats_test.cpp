// The formats that the host builds. Values and x are small integers, so any order of summation is exact.

#include <gtest/gtest.h>

#include "dwarfs/sparse/spmv/multiply.hpp"
#include "dwarfs/sparse/spmv/panels.hpp"
#include "inputs/generators/patterns.hpp"

namespace dwarfbench::test::spmv_formats_test {
namespace {

using namespace spmv;

Csr<double> with_integers(Pattern pattern) {
  return with_values<double>(std::move(pattern),
                             [](Index row, Index col) { return 1 + (3 * row + col) % 11; });
}

double x_at(Index col) { return static_cast<double>(1 + col % 13); }

std::vector<double> plain_product(const Csr<double>& a) {
  std::vector<double> y(a.owned.size());
  for (Index row = 0; row < a.owned.size(); ++row) {
    for (Index i = a.row_offsets[row]; i < a.row_offsets[row + 1]; ++i)
      y[row] += a.values[i] * x_at(a.columns[i]);
  }
  return y;
}

std::vector<double> product_by_tiles(const Panels<double>& a) {
  constexpr int lanes = Panels<double>::lanes;
  std::vector<double> y(a.rows.rank_of.size());
  for (const Tile& tile : a.tiles) {
    for (Index piece = tile.slices.begin * lanes; piece < tile.slices.end * lanes; ++piece) {
      if (a.piece_rows[piece] == unranked) continue;
      for (Index step = a.first_steps[piece / lanes]; step < a.first_steps[piece / lanes + 1]; ++step) {
        const Index slot = step * lanes + piece % lanes;
        EXPECT_LT(a.offsets[slot], tile.columns.size());
        y[a.rows.in_order[a.piece_rows[piece]]] +=
            a.values[slot] * x_at(a.columns.in_order[tile.columns.begin + a.offsets[slot]]);
      }
    }
  }
  return y;
}

TEST(SpmvFormats, TheFullestRankFirstAndTheEmptyNotAtAll) {
  const std::vector<Column> counts{2, 0, 7, 2, 1};
  const Ranking ranking(Array<Column>::from(5, [&](Index i) { return counts[i]; }));
  EXPECT_EQ(std::vector(ranking.in_order.begin(), ranking.in_order.end()), (std::vector{2, 0, 3, 4}));
  EXPECT_EQ(std::vector(ranking.rank_of.begin(), ranking.rank_of.end()), (std::vector{1, unranked, 0, 2, 3}));
}

TEST(SpmvFormats, PanelsHoldEveryEntryOnce) {
  for (const Csr<double>& a :
       {with_integers(kronecker_pattern(9, 1, {0, 512})), with_integers(stencil27_pattern(7, {100, 277})),
        with_integers(uniform_pattern(50, 0, 1, {0, 50})),
        with_integers(uniform_pattern(50, 3, 1, {7, 7}))}) {
    for (const int width : {4, 100, 1000}) {
      for (const Index tile_entries : {1, 333, 100000})
        EXPECT_EQ(product_by_tiles({a, width, tile_entries}), plain_product(a))
            << width << " " << tile_entries;
    }
  }
}

TEST(SpmvFormats, PanelsNeedLittlePaddingOnAPowerLaw) {
  const Csr<double> a = with_integers(kronecker_pattern(14, 1, {0, 1 << 14}));
  EXPECT_LT(Panels<double>(a, 2048, 50000).values.size(), a.stored() * 105 / 100);
}

TEST(SpmvFormats, TheCpuTakesNarrowSlicesOnlyWhereTheySaveBytes) {
  const auto expect_format = [](const Csr<double>& a, const char* format) {
    const CpuMatrix<double> matrix(a);
    EXPECT_STREQ(matrix.format(), format);
    std::vector<double> y(a.owned.size() + 1, -1);
    matrix.multiply(Array<double>::from(a.cols, x_at).data(), y.data());
    EXPECT_EQ(y.back(), -1);
    y.pop_back();
    EXPECT_EQ(y, plain_product(a));
  };
  expect_format(with_integers(stencil27_pattern(23, {100, 9001})), "narrow slices");
  expect_format(with_integers(uniform_pattern(10007, 5, 1, {0, 10007})), "CSR");
}

}  // namespace
}  // namespace dwarfbench::test::spmv_formats_test
