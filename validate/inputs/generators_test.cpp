#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <set>

#include "inputs/generators/dense.hpp"
#include "inputs/generators/patterns.hpp"

namespace dwarfbench::test::generators_test {
namespace {

using Words = std::array<std::uint32_t, 4>;

// From kat_vectors in the Random123 distribution.
TEST(Philox, GivesThePublishedVectors) {
  const auto words = [](PhiloxBlock counter, std::uint64_t key) {
    return std::bit_cast<Words>(philox(counter, key));
  };
  EXPECT_EQ(words({}, 0), (Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(words({{~0U, ~0U, ~0U, ~0U}}, ~0ULL), (Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  EXPECT_EQ(words({{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}}, 0x299f31d0a4093822),
            (Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST(Philox, IndicesPast32BitsAreDistinct) {
  const RandomStream random{1, 0};
  EXPECT_NE(random.bits(5), random.bits(5 + (1ULL << 32)));
}

TEST(RandomDense, HasZeroMeanAndAPartMatchesTheWhole) {
  const Dense<double> whole = random_dense<double>(300, 300, {0, 300}, {1, 0});
  double sum = 0;
  double squares = 0;
  for (const double value : whole.values) sum += value, squares += value * value;
  EXPECT_NEAR(sum / 90000, 0, 0.01);
  EXPECT_NEAR(squares / 90000, 1.0 / 3, 0.005);
  const Dense<double> part = random_dense<double>(300, 300, {17, 19}, {1, 0});
  EXPECT_TRUE(std::equal(part.values.begin(), part.values.end(), &whole.view()(17, 0)));
}

TEST(Kronecker, LabelsAreABijection) {
  for (int scale = 1; scale <= 12; ++scale) {
    const Kronecker graph(scale, scale);
    std::set<Column> labels;
    for (Index vertex = 0; vertex < graph.vertices(); ++vertex) labels.insert(graph.label(vertex));
    EXPECT_EQ(std::ssize(labels), graph.vertices());
    EXPECT_EQ(*labels.rbegin(), graph.vertices() - 1);
  }
}

TEST(Kronecker, EveryLevelPicksQuadrantsAsGraph500Says) {
  constexpr int scale = 11;
  const Kronecker graph(scale, 1);
  std::vector<int> unlabelled(graph.vertices());
  for (int vertex = 0; vertex < graph.vertices(); ++vertex) unlabelled[graph.label(vertex)] = vertex;
  for (int level = 0; level < scale; ++level) {
    std::array<double, 4> share{};
    for (Index i = 0; i < graph.edges(); ++i) {
      const Edge edge = graph.edge(i);
      share[2 * (unlabelled[edge.from] >> level & 1) + (unlabelled[edge.to] >> level & 1)] +=
          1.0 / (16 << scale);
    }
    const std::array expected{0.57, 0.19, 0.19, 0.05};
    for (int quadrant = 0; quadrant < 4; ++quadrant)
      EXPECT_NEAR(share[quadrant], expected[quadrant], 0.012) << level;
  }
}

TEST(Kronecker, PatternHoldsBothDirectionsOfEveryEdgeOnce) {
  const Kronecker graph(7, 3);
  std::set<std::pair<Index, Index>> expected;
  for (Index i = 0; i < graph.edges(); ++i) {
    const auto [from, to] = graph.edge(i);
    expected.insert({{from, to}, {to, from}});
  }
  const Pattern pattern = kronecker_pattern(7, 3, {0, 128});
  std::vector<std::pair<Index, Index>> actual;
  for (Index row = 0; row < 128; ++row) {
    for (Index i = pattern.row_offsets[row]; i < pattern.row_offsets[row + 1]; ++i)
      actual.emplace_back(row, pattern.columns[i]);
  }
  EXPECT_EQ(actual, std::vector(expected.begin(), expected.end()));
}

}  // namespace
}  // namespace dwarfbench::test::generators_test
