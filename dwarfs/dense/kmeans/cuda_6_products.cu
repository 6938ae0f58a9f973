// Dot products in register tiles, where distances were.
//
// A distance takes a subtraction and a multiply-add for each coordinate, and each value of a centroid was
// loaded for one point. Here the nearest centroid is the one with the highest score (scores.hpp), which makes
// the search a small matrix product: a lane has 4 points and 16 centroids. Distances still settle close calls
// (contest.cuh). In Nsight Compute, watch FADD leave the instruction mix.

#include "dwarfs/dense/kmeans/contest.cuh"

namespace dwarfbench::kmeans {
namespace {

struct ByProducts : Contest {
  using Four = Packet<float>;
  static constexpr int stride = quad * Four::size;  // a quad reads four packets of centroids side by side
  static constexpr int packets = cluster_chunk / stride;

  static Index extra_bytes(const Plan& plan) { return bias_bytes(plan); }
  __device__ ByProducts(const Table<float>& table, void* extra)
      : Contest(table, extra, roundings_of_score(table.dimensions)) {}

  __device__ void operator()(const Batch<float>& batch, Label* labels) const {
    const int offset = lane_id() % quad * Four::size;
    float squares[quad] = {};
    for (int col = offset; col < table.dimensions; col += stride) {
      for (int i = 0; i < quad; ++i) {
        const Four x = Four::load(&batch(row_of_quad(i), col));
        for (const float value : x.element) squares[i] += value * value;
      }
    }
    Entry entries[quad];
#pragma unroll
    for (int i = 0; i < quad; ++i) entries[i].lead = lead_for(squares[i]);
    for (int first = 0; first < table.clusters; first += cluster_chunk) {
      float scores[quad][own_scores];
      score(batch, first + offset, scores);
#pragma unroll
      for (int i = 0; i < quad; ++i)
        entries[i].enter(scores[i], first + offset,
                         [](int j) { return j / Four::size * stride + j % Four::size; });
    }
    decide(entries, batch, labels);
  }

  __device__ void score(const Batch<float>& batch, int first, float (&scores)[quad][own_scores]) const {
#pragma unroll
    for (int p = 0; p < packets; ++p) {
      const Four start = Four::load(bias + first + p * stride);
      for (auto& of_point : scores) memcpy(&of_point[p * Four::size], &start, sizeof start);
    }
#pragma unroll 2
    for (int col = 0; col < table.dimensions; col += Four::size) {
      Four x[quad];
      for (int i = 0; i < quad; ++i) x[i] = Four::load(&batch(row_of_quad(i), col));
#pragma unroll
      for (int l = 0; l < Four::size; ++l) {
#pragma unroll
        for (int p = 0; p < packets; ++p) {
          const Four c = Four::load(&table(col + l, first + p * stride));
          for (int i = 0; i < quad; ++i) {
            for (int e = 0; e < Four::size; ++e) scores[i][p * Four::size + e] += x[i][l] * c[e];
          }
        }
      }
    }
  }
};

template <class T> using Rung = Fused<T, ByProducts>;

const auto registered = add_rung<Kmeans, Rung, float>({
    .name = "cuda-6-products",
    .idea = "dot products in register tiles; distances settle only the close calls",
    .techniques = {Technique::register_blocking, Technique::reduce_redundant_work, Technique::precompute},
    .kernels = {"fused_pass", "move_centroids"},
});

}  // namespace
}  // namespace dwarfbench::kmeans
