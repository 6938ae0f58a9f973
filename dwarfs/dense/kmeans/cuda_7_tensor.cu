// The scores on the tensor cores.
//
// The FMA units were the limit. But a score need only be good enough to tell a clear lead from a close call,
// which distances settle in f32 anyway. So each coordinate is split into two bf16 parts, and three products
// of the tensor cores give a score to about 16 bits. In Nsight Compute, watch DRAM throughput rise as the
// work leaves the FMA pipe.

#include <cuda_bf16.h>

#include "common/gpu/tensor.cuh"
#include "dwarfs/dense/kmeans/contest.cuh"

namespace dwarfbench::kmeans {
namespace {

// Two coordinates as pairs of bf16.
struct Split {
  unsigned high;
  unsigned low;
};

__device__ unsigned pair_of_bf16(float first, float second) {
  const __nv_bfloat162_raw pair = __floats2bfloat162_rn(first, second);
  unsigned bits = 0;
  memcpy(&bits, &pair, sizeof bits);
  return bits;
}

__device__ Split split(float first, float second) {
  const unsigned high = pair_of_bf16(first, second);
  return {high,
          pair_of_bf16(first - __uint_as_float(high << 16), second - __uint_as_float(high & 0xffff0000))};
}

// A dot product takes its terms in any order, so a lane gives mma four neighbouring coordinates of the 16,
// for points and centroids alike, and loads them as one packet.
struct ByTensorCores : Contest {
  static constexpr int across = cluster_chunk / 8;  // mma takes 8 centroids

  struct alignas(16) Fragment {
    unsigned high[2];
    unsigned low[2];
  };

  int steps;
  Fragment* fragments;  // by chunk, step, group of 8 centroids, and lane

  static Index extra_bytes(const Plan& plan) { return bias_bytes(plan) + plan.table_bytes; }

  // Both factors lose 2^-16 in the split, and so does the product of the low parts, which is left out. Each
  // term of the three products may be cut short by two unit roundoffs.
  __device__ ByTensorCores(const Table<float>& table, void* extra)
      : Contest(table, extra, 3 * 256 + 8 * round_up(table.dimensions, dimension_chunk)),
        steps(ceil_div(table.dimensions, dimension_chunk)),
        fragments(reinterpret_cast<Fragment*>(bias + table.pitch)) {
    for (int i = threadIdx.x / warp_size; i < table.pitch / 8 * steps; i += blockDim.x / warp_size) {
      const int j = i / across / steps * cluster_chunk + i % across * 8 + lane_id() / quad;
      const int col = i / across % steps * dimension_chunk + lane_id() % quad * 4;
      const Split front = split(table(col, j), table(col + 1, j));
      const Split back = split(table(col + 2, j), table(col + 3, j));
      fragments[i * warp_size + lane_id()] = {{front.high, back.high}, {front.low, back.low}};
    }
    __syncthreads();
  }

  __device__ void operator()(const Batch<float>& batch, Label* labels) const {
    const int offset = lane_id() % quad * 2;
    const Fragment* next = fragments + lane_id();
    Entry entries[quad];
    for (int first = 0; first < table.clusters; first += cluster_chunk) {
      float scores[2][across][4];  // points 2 m and 2 m + 1, by two neighbouring centroids
#pragma unroll
      for (int j = 0; j < across; ++j) {
        const auto start = Packet<float, 2>::load(bias + first + offset + 8 * j);
        for (int e = 0; e < 4; ++e) scores[0][j][e] = scores[1][j][e] = start[e % 2];
      }
      float squares[quad] = {};
      const auto take_step = [&](int step) {
        add_step(batch, step * dimension_chunk + 2 * offset, next, scores, squares);
        next += across * warp_size;
      };
      take_step(0);  // outside the loop, its mma read the bias directly
#pragma unroll 1
      for (int step = 1; step < steps; ++step) take_step(step);
#pragma unroll
      for (int i = 0; i < quad; ++i) {
        float of_point[own_scores];
        for (int j = 0; j < own_scores; ++j) of_point[j] = scores[i / 2][j / 2][i % 2 * 2 + j % 2];
        entries[i].lead = lead_for(squares[i]);
        entries[i].enter(of_point, first + offset, [](int j) { return j / 2 * 8 + j % 2; });
      }
    }
    decide(entries, batch, labels);
  }

  __device__ static void add_step(const Batch<float>& batch, int col, const Fragment* centroids,
                                  float (&scores)[2][across][4], float (&squares)[quad]) {
#if __CUDA_ARCH__ >= 800
    unsigned high[2][4];
    unsigned low[2][4];
#pragma unroll
    for (int i = 0; i < quad; ++i) {
      const auto x = Packet<float>::load(&batch(row_of_quad(i), col));
      for (const float value : x.element) squares[i] += value * value;
      for (int half = 0; half < 2; ++half) {
        const Split parts = split(x[2 * half], x[2 * half + 1]);
        high[i / 2][i % 2 + 2 * half] = parts.high;
        low[i / 2][i % 2 + 2 * half] = parts.low;
      }
    }
    // Each product must wait for the one before into the same scores, so others go between.
    constexpr int together = 4;
#pragma unroll
    for (int first = 0; first < across; first += together) {
      Fragment c[together];
      for (int j = 0; j < together; ++j) c[j] = centroids[(first + j) * warp_size];
#pragma unroll
      for (int product = 0; product < 3; ++product) {
#pragma unroll
        for (int j = 0; j < together; ++j) {
          for (int m = 0; m < 2; ++m)
            mma_bf16_16x8x16(scores[m][first + j], product == 1 ? low[m] : high[m],
                             product == 2 ? c[j].low : c[j].high);
        }
      }
    }
#endif
  }
};

template <class T> using Rung = Fused<T, ByTensorCores>;

const auto registered = add_rung<Kmeans, Rung, float>({
    .name = "cuda-7-tensor",
    .idea = "scores from three bf16 products on the tensor cores",
    .techniques = {Technique::warp_functions, Technique::compress_data},
    .kernels = {"fused_pass", "move_centroids"},
    .unit = ComputeUnit::tensor,
    .architecture = 80,
});

}  // namespace
}  // namespace dwarfbench::kmeans
