// One kernel an iteration, which reads each point once. Rungs 5 to 7 differ only in its Search.
//
// Warps work by themselves. Each copies a batch of 32 points into shared memory, a batch ahead, and has the
// Search label them. Then it adds them to sums of its own, which needs no atomics.
//
// A Search has:
//   static Index extra_bytes(const Plan&);                 // shared memory for tables of its own
//   __device__ Search(const Table<T>&, void* extra);       // by the whole block
//   __device__ void operator()(const Batch<T>&, Label*);   // by a whole warp
#pragma once

#include "common/gpu/async_copy.cuh"
#include "dwarfs/dense/kmeans/on_chip.cuh"

namespace dwarfbench::kmeans {
namespace {

constexpr int most_warps = 12;
constexpr int cluster_chunk = 64, dimension_chunk = 16;  // zeros pad both to whole chunks

// A small matrix in shared memory.
template <class T> struct Slab {
  T* data;
  int pitch;

  __device__ T& operator()(int row, int col) const { return data[row * pitch + col]; }
};

// A row for each point. Its pitch is an odd number of packets, so eight rows start in different banks.
template <class T> using Batch = Slab<T>;

// The centroids, with a row for each dimension.
template <class T> struct Table : Slab<T> {
  int clusters;
  int dimensions;
};

// A block's shared memory: the table, the Search's own, and a part for each warp.
struct Plan {
  Index padded_clusters, padded_dimensions;
  Index batch_pitch;
  Index table_bytes;
  Index common_bytes;
  Index warp_bytes;
  bool has_sums;  // if not, points go straight to the totals
  int warps;      // none, if the shape is too large

  Index bytes() const { return common_bytes + warps * warp_bytes; }
};

template <class T, class Search> Plan plan_for(const Spec& spec) {
  Plan plan{round_up(spec.clusters, cluster_chunk), round_up(spec.dimensions, dimension_chunk)};
  plan.batch_pitch = plan.padded_dimensions + Packet<T>::size;
  plan.table_bytes = plan.padded_clusters * plan.padded_dimensions * sizeof(T);
  plan.common_bytes = plan.table_bytes + Search::extra_bytes(plan);
  const Index room = std::max<Index>(current_gpu().shared_bytes_per_block - plan.common_bytes, 0);
  const Index batches = warp_size * (2 * plan.batch_pitch * sizeof(T) + sizeof(Label));
  const Index sums =
      round_up(spec.clusters * (round_up(spec.dimensions, Packet<T>::size) * sizeof(T) + sizeof(int)), 16);
  plan.has_sums = 4 * (batches + sums) <= room;
  plan.warp_bytes = batches + (plan.has_sums ? sums : 0);
  plan.warps = static_cast<int>(std::min<Index>(room / plan.warp_bytes, most_warps));
  return plan;
}

// A warp's part of shared memory.
template <class T> struct Workspace {
  T* batches;
  Label* labels;
  Slab<T> sums;
  int* counts;

  __device__ Workspace(const Pass<T>& pass, const Plan& plan, int warp)
      : batches(reinterpret_cast<T*>(dynamic_shared<char>() + plan.common_bytes + warp * plan.warp_bytes)),
        labels(reinterpret_cast<Label*>(batches + 2 * warp_size * plan.batch_pitch)),
        sums{reinterpret_cast<T*>(labels + warp_size), static_cast<int>(pass.points.pitch)},
        counts(reinterpret_cast<int*>(&sums(pass.centroids.rows, 0))) {}
};

template <class T> __device__ void start_copy(DenseView<const T> points, Index first, Batch<T> batch) {
  if (first < points.rows) {
    const int pitch = points.pitch;
#pragma unroll 1
    for (int col = lane_id() % 8 * Packet<T>::size; col < pitch; col += 8 * Packet<T>::size) {
      const T* from = &points(first, lane_id() / 8 * pitch + col);
      T* to = &batch(lane_id() / 8, col);
#pragma unroll
      for (int row = 0; row < warp_size; row += 4, from += 4 * pitch, to += 4 * batch.pitch)
        copy_async(reinterpret_cast<Packet<T>*>(to), reinterpret_cast<const Packet<T>*>(from));
    }
  }
  commit_copies();
}

// Adds a batch to the warp's sums. Each quarter of the warp takes eight points in turn, a packet to a lane. A
// point whose cluster an earlier quarter has in the same turn is left until the end.
template <class T> __device__ void add_to_sums(Batch<T> batch, Label label, const Workspace<T>& own) {
  constexpr int turns = 8, packet = Packet<T>::size;
  bool clashes = false;
  for (int distance = turns; distance < warp_size; distance += turns)
    clashes |= __shfl_up_sync(all_lanes, label, distance) == label && lane_id() >= distance;
  const unsigned all_left = __ballot_sync(all_lanes, clashes);

  const int first = lane_id() / turns * turns;
  const auto labels = Packet<Label, turns>::load(own.labels + first);
  for (int start = 0; start < own.sums.pitch; start += turns * packet) {
    const int col = start + lane_id() % turns * packet;
    const unsigned taken = col < own.sums.pitch ? ~all_left >> first : 0;
    Packet<T> x[turns];  // loaded ahead, since the compiler cannot know that the stores leave them alone
    for (int i = 0; i < turns; ++i) x[i] = Packet<T>::load(&batch(first + i, min(col, own.sums.pitch)));
#pragma unroll
    for (int i = 0; i < turns; ++i) {
      T* sums = &own.sums(labels[i], col);
      const bool takes = taken & 1 << i;
      Packet<T> sum{};
      if (takes) sum = Packet<T>::load(sums);
      for (int e = 0; e < packet; ++e) sum[e] += x[i][e];
      if (takes) sum.store(sums);
      __syncwarp();
    }
  }
  for (unsigned left = all_left; left != 0; left &= left - 1) {
    const int i = __ffs(left) - 1;
    const Label j = __shfl_sync(all_lanes, label, i);
#pragma unroll 1
    for (int col = lane_id(); col < own.sums.pitch; col += warp_size) own.sums(j, col) += batch(i, col);
  }
}

// Points beyond `count` are zero, so they may be added too. A cluster that could pass longest_short_sum in
// the next batch moves on to the totals.
template <class T>
__device__ void add_batch(const Pass<T>& pass, Batch<T> batch, int count, const Workspace<T>& own) {
  const int dimensions = pass.points.cols;
  const Label label = own.labels[lane_id()];
  const bool is_full = lane_id() < count && atomicAdd(&own.counts[label], 1) == longest_short_sum - warp_size;
  add_to_sums(batch, label, own);
  __syncwarp();
  for (unsigned full = __ballot_sync(all_lanes, is_full); full != 0; full &= full - 1) {
    const Label j = own.labels[__ffs(full) - 1];
    for (int col = lane_id(); col < dimensions; col += warp_size) {
      atomicAdd(&pass.totals(j, col), own.sums(j, col));
      own.sums(j, col) = 0;
    }
    if (lane_id() == 0) atomicAdd(&pass.totals(j, dimensions), atomicExch(&own.counts[j], 0));
  }
}

template <class T>
__device__ void add_to_totals(const Pass<T>& pass, Batch<T> batch, int count, const Label* labels) {
  for (int i = 0; i < count; ++i) {
    for (int col = lane_id(); col < pass.totals.cols; col += warp_size)
      atomicAdd(&pass.totals(labels[i], col), col < pass.points.cols ? batch(i, col) : 1);
  }
}

// What is left in the sums of all the block's warps.
template <class T> __device__ void hand_in(const Pass<T>& pass, const Plan& plan) {
  const int cols = pass.totals.cols;
  for (int i = threadIdx.x; i < pass.totals.rows * cols; i += blockDim.x) {
    double sum = 0;
    for (int warp = 0; warp < plan.warps; ++warp) {
      const Workspace<T> part(pass, plan, warp);
      sum += i % cols < cols - 1 ? part.sums(i / cols, i % cols) : part.counts[i / cols];
    }
    if (sum != 0) atomicAdd(&pass.totals(i / cols, i % cols), sum);
  }
}

template <class T, class Search>
__global__ void __launch_bounds__(most_warps* warp_size, 1) fused_pass(Pass<T> pass, Plan plan) {
  const int words = (plan.common_bytes + plan.warps * plan.warp_bytes) / sizeof(int);
  for (int i = threadIdx.x; i < words; i += blockDim.x) dynamic_shared<int>()[i] = 0;
  __syncthreads();
  const Table<T> table{{dynamic_shared<T>(), static_cast<int>(plan.padded_clusters)},
                       static_cast<int>(pass.centroids.rows),
                       static_cast<int>(pass.centroids.cols)};
  for (int i = threadIdx.x; i < table.clusters * table.dimensions; i += blockDim.x)
    table(i / table.clusters, i % table.clusters) = pass.centroids(i % table.clusters, i / table.clusters);
  __syncthreads();
  const Search search(table, dynamic_shared<char>() + plan.table_bytes);

  // The shuffle tells the compiler that all lanes agree, so it need not guard against their parting.
  const int warp = __shfl_sync(all_lanes, threadIdx.x / warp_size, 0);
  const Workspace<T> own(pass, plan, warp);
  const int pitch = plan.batch_pitch;
  const auto stage = [&](int turn) { return Batch<T>{own.batches + turn * warp_size * pitch, pitch}; };
  Index first = Index{blockIdx.x} * blockDim.x + warp * warp_size;
  start_copy(pass.points, first, stage(0));
  for (int turn = 0; first < pass.points.rows; first += grid_threads(), turn ^= 1) {
    start_copy(pass.points, first + grid_threads(), stage(turn ^ 1));
    wait_for_copies<1>();
    __syncwarp();  // every lane's copies have landed
    search(stage(turn), own.labels);
    __syncwarp();  // every label is there
    const int count = min(pass.points.rows - first, Index{warp_size});
    if (pass.is_last && lane_id() < count) pass.labels[first + lane_id()] = own.labels[lane_id()];
    plan.has_sums ? add_batch(pass, stage(turn), count, own)
                  : add_to_totals(pass, stage(turn), count, own.labels);
    __syncwarp();  // the batch may be overwritten
  }
  __syncthreads();
  if (plan.has_sums) hand_in(pass, plan);
}

template <class T, class Search> class Fused : public OnDevice<T> {
 public:
  explicit Fused(const Spec& spec) : OnDevice<T>(spec), plan_(plan_for<T, Search>(spec)) {
    if (plan_.warps == 0) return;
    allow_shared_memory(fused_pass<T, Search>, plan_.bytes());
    blocks_ = std::min<unsigned>(resident_blocks(fused_pass<T, Search>, threads(), plan_.bytes()),
                                 blocks_for(spec.n, threads()));
  }

  std::string note() const override {
    return plan_.warps > 0 ? "" : "the shape is too large for shared memory, so it ran the kernels of rung 4";
  }

 private:
  int threads() const { return plan_.warps * warp_size; }

  void assign_and_add(const Pass<T>& pass, cudaStream_t stream) override {
    if (plan_.warps == 0) return assign_then_add(pass, ByPoint<T>{pass.points}, stream);
    fused_pass<T, Search><<<blocks_, threads(), plan_.bytes(), stream>>>(pass, plan_);
  }

  Plan plan_;
  unsigned blocks_ = 0;
};

}  // namespace
}  // namespace dwarfbench::kmeans
