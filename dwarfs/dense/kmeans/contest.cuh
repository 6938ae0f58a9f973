// From scores to labels (scores.hpp), for rungs 6 and 7.
//
// Four neighbouring lanes, a quad, share four points, and each lane scores a quarter of the centroids.
#pragma once

#include "common/gpu/logic.cuh"
#include "dwarfs/dense/kmeans/fused.cuh"
#include "dwarfs/dense/kmeans/scores.hpp"

namespace dwarfbench::kmeans {
namespace {

constexpr int quad = 4;

// The batch's row for a quad's point i. Neighbouring quads are four rows apart, which is half of the banks.
__device__ int row_of_quad(int i) { return 8 * i + lane_id() / 8 + (lane_id() & quad); }

// The last six bits of a score are replaced by its centroid's place in the chunk, so that a maximum brings
// the label along. That costs up to 128 unit roundoffs.
constexpr unsigned place_bits = cluster_chunk - 1;
constexpr int place_roundings = 2 * cluster_chunk;

// The two highest scores of a point so far.
struct Standing {
  float best = hopeless_score<float>;
  float second = hopeless_score<float>;
  Label label = 0;
  float square = 0;  // this lane's part of |x|^2

  __device__ void enter(float score, int place) {
    const float marked = __uint_as_float(and_then_or(__float_as_uint(score), ~place_bits, place));
    second = fmaxf(second, fminf(best, marked));
    best = fmaxf(best, marked);
  }

  // After a chunk whose places count from the centroid `first`.
  __device__ void close_chunk(float best_before, Label first) {
    if (best > best_before) label = first + (__float_as_uint(best) & place_bits);
  }

  // Joins it with what the lane at `distance` gives away, in return for `given`.
  __device__ Standing traded(const Standing& given, int distance) const {
    const auto trade = [&](auto value) { return __shfl_xor_sync(all_lanes, value, distance); };
    const Standing other{trade(given.best), trade(given.second), trade(given.label), trade(given.square)};
    return {fmaxf(best, other.best), fmaxf(fmaxf(second, other.second), fminf(best, other.best)),
            other.best > best ? other.label : label, square + other.square};
  }
};

// What a block knows of the centroids, beside their table.
class Contest {
 public:
  static Index bias_bytes(const Plan& plan) { return plan.padded_clusters * sizeof(float); }

  __device__ Contest(const Table<float>& table, void* room, Index roundings)
      : table(table), bias(static_cast<float*>(room)), roundings_(roundings + place_roundings) {
    for (int j = threadIdx.x; j < table.pitch; j += blockDim.x) {
      float square = 0;
      for (int col = 0; col < table.dimensions; ++col) square += table(col, j) * table(col, j);
      bias[j] = j < table.clusters ? -square / 2 : hopeless_score<float>;
    }
    __syncthreads();
    for (int j = 0; j < table.clusters; ++j) largest_square_ = fmaxf(largest_square_, -2 * bias[j]);
  }

  // Each trade halves the points that a lane has, until lane i of the quad has all that is known of point i.
  __device__ void decide(const Standing (&of)[quad], const Batch<float>& batch, Label* labels) const {
    const auto halve = [](const Standing& low, const Standing& high, int distance) {
      const bool keeps_high = lane_id() & distance;
      return Standing(keeps_high ? Standing(high) : low).traded(keeps_high ? Standing(low) : high, distance);
    };
    const Standing own = halve(halve(of[0], of[2], 2), halve(of[1], of[3], 2), 1);
    const int row = row_of_quad(lane_id() % quad);
    Label label = own.label;
    const bool is_clear = own.best - own.second > safe_lead(roundings_, own.square, largest_square_);
    for (unsigned close = __ballot_sync(all_lanes, !is_clear); close != 0; close &= close - 1) {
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
