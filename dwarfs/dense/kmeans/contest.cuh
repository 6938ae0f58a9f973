// From scores to labels (scores.hpp), for rungs 6 and 7.
//
// Four neighbouring lanes, a quad, share four points, and each lane scores a quarter of the centroids.
#pragma once

#include "common/gpu/warp.cuh"
#include "dwarfs/dense/kmeans/fused.cuh"
#include "dwarfs/dense/kmeans/scores.hpp"

namespace dwarfbench::kmeans {
namespace {

constexpr int quad = 4;

// The batch's row for a quad's point i. Neighbouring quads are four rows apart, which is half of the banks.
__device__ int row_of_quad(int i) { return 8 * i + lane_id() / 8 + (lane_id() & quad); }

constexpr int own_scores = cluster_chunk / quad;
constexpr Label close_call = -1;

// The highest score of a point among some centroids, and whose it is if no other comes within `lead`.
struct Standing {
  float best = hopeless_score<float>;
  Label label = close_call;

  __device__ Standing joined(Standing other, float lead) const {
    return {fmaxf(best, other.best), best - other.best > lead   ? label
                                     : other.best - best > lead ? other.label
                                                                : close_call};
  }
};

// What a lane knows of one of its quad's points.
struct Entry {
  Standing standing;
  float lead = 0;

  // Score i is that of the centroid first + place(i). Comparisons have half the rate of multiply-adds, so
  // those do the rest: each score near the best adds its place and a whole chunk to a tally.
  template <class Place> __device__ void enter(const float (&scores)[own_scores], Label first, Place place) {
    float best = scores[0];
    for (const float score : scores) best = fmaxf(best, score);
    float tally = -cluster_chunk;
#pragma unroll
    for (int i = 0; i < own_scores; ++i)
      tally = fmaf(scores[i] >= best - lead ? 1.0f : 0.0f, cluster_chunk + place(i), tally);
    standing =
        standing.joined({best, tally < cluster_chunk ? first + static_cast<int>(tally) : close_call}, lead);
  }
};

// What a block knows of the centroids, beside their table.
class Contest {
 public:
  static Index bias_bytes(const Plan& plan) { return plan.padded_clusters * sizeof(float); }

  __device__ Contest(const Table<float>& table, void* room, Index roundings)
      : table(table), bias(static_cast<float*>(room)), roundings_(roundings) {
    for (int j = threadIdx.x; j < table.pitch; j += blockDim.x) {
      float square = 0;
      for (int col = 0; col < table.dimensions; ++col) square += table(col, j) * table(col, j);
      bias[j] = j < table.clusters ? -square / 2 : hopeless_score<float>;
    }
    __syncthreads();
    for (int j = 0; j < table.clusters; ++j) largest_square_ = fmaxf(largest_square_, -2 * bias[j]);
  }

  // From a lane's quarter of |x|^2.
  __device__ float lead_for(float part_of_square) const {
    return safe_lead(roundings_, warp_sum<quad>(part_of_square), largest_square_);
  }

  // Each trade halves the points that a lane has, until lane i of the quad has all that is known of point i.
  __device__ void decide(const Entry (&of)[quad], const Batch<float>& batch, Label* labels) const {
    const auto halve = [](Entry low, Entry high, int distance) {
      const bool keeps_high = lane_id() & distance;
      const Entry kept = keeps_high ? high : low;
      const Standing given = keeps_high ? low.standing : high.standing;
      const Standing taken{__shfl_xor_sync(all_lanes, given.best, distance),
                           __shfl_xor_sync(all_lanes, given.label, distance)};
      return Entry{kept.standing.joined(taken, kept.lead), kept.lead};
    };
    Label label = halve(halve(of[0], of[2], 2), halve(of[1], of[3], 2), 1).standing.label;
    const int row = row_of_quad(lane_id() % quad);
    for (unsigned close = __ballot_sync(all_lanes, label == close_call); close != 0; close &= close - 1) {
      const int lane = __ffs(close) - 1;
      const Label settled = nearest_by_distance(&batch(__shfl_sync(all_lanes, row, lane), 0));
      if (lane == lane_id()) label = settled;
    }
    labels[row] = label;
  }

  const Table<float> table;
  float* const bias;  // -|c|^2 / 2, from which a score starts

 private:
  // By the whole warp, for one point. Squares are not negative, so their bits sort as they do.
  __device__ Label nearest_by_distance(const float* point) const {
    Nearest<float> nearest;
    for (int j = lane_id(); j < table.clusters; j += warp_size) {
      float square = 0;
#pragma unroll 8
      for (int col = 0; col < table.dimensions; ++col)
        square += (point[col] - table(col, j)) * (point[col] - table(col, j));
      nearest.offer(square, j);
    }
    auto key = std::uint64_t{__float_as_uint(nearest.square)} << 32 | nearest.label;
    for (int distance = warp_size / 2; distance > 0; distance /= 2)
      key = std::min(key, __shfl_xor_sync(all_lanes, key, distance));
    return static_cast<Label>(key);
  }

  float roundings_;
  float largest_square_ = 0;
};

}  // namespace
}  // namespace dwarfbench::kmeans
