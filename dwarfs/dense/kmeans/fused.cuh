// One kernel an iteration, which reads each point once. Rungs 5 to 7 differ only in its Search.
//
// Warps work by themselves. Each copies a batch of 32 points into shared memory, a batch ahead, and has the
// Search label them. Then it adds them to sums of its own, a lane for each dimension, which needs no atomics.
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
  const Index sums = round_up(spec.set_size() * sizeof(T) + spec.clusters * sizeof(int), 16);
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
        sums{reinterpret_cast<T*>(labels + warp_size), static_cast<int>(pass.points.cols)},
        counts(reinterpret_cast<int*>(&sums(pass.centroids.rows, 0))) {}
};

template <class T> __device__ void start_copy(DenseView<const T> points, Index first, Batch<T> batch) {
  if (first < points.rows) {
    const int pitch = points.pitch;
    const T* from = &points(first, 0);
    for (int col = lane_id() % 8 * Packet<T>::size; col < pitch; col += 8 * Packet<T>::size) {
#pragma unroll
      for (int i = 0; i < warp_size / 4; ++i) {
        const int row = 4 * i + lane_id() / 8;
        copy_async(reinterpret_cast<Packet<T>*>(&batch(row, col)),
                   reinterpret_cast<const Packet<T>*>(from + (row * pitch + col)));
      }
    }
  }
  commit_copies();
}

// Adds a batch to the warp's sums. Points beyond `count` are zero, so they may be added too. A cluster that
// could pass longest_short_sum in the next batch moves on to the totals.
template <class T>
__device__ void add_batch(const Pass<T>& pass, Batch<T> batch, int count, const Workspace<T>& own) {
  const int dimensions = own.sums.pitch;
  const Label label = own.labels[lane_id()];
  const bool is_full = lane_id() < count && atomicAdd(&own.counts[label], 1) == longest_short_sum - warp_size;
  for (int col = lane_id(); col < dimensions; col += warp_size) {
#pragma unroll
    for (int first = 0; first < warp_size; first += 16) {
      const auto labels = Packet<Label, 16>::load(own.labels + first);
      T x[16];  // loaded ahead, since the compiler cannot know that the stores leave them alone
      for (int i = 0; i < 16; ++i) x[i] = batch(first + i, col);
      for (int i = 0; i < 16; ++i) own.sums(labels[i], col) += x[i];
    }
  }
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

  const Workspace<T> own(pass, plan, threadIdx.x / warp_size);
  const int pitch = plan.batch_pitch;
  const auto stage = [&](int turn) { return Batch<T>{own.batches + turn * warp_size * pitch, pitch}; };
  Index first = global_thread() - lane_id();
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
