// The builder's steps as kernels, with CUB's sort and scan between them. CUB is slow to compile, so only the
// first rung includes this, and the others link to it.
#pragma once

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "dwarfs/nbody/barnes_hut/device.cuh"

namespace dwarfbench::barnes_hut {

template <class T> __global__ void make_keys(Builder<T> builder) {
  if (const Index i = global_thread(); i < builder.bodies.n) builder.make_key(i);
}

template <class T> __global__ void measure_seams(Builder<T> builder) {
  if (const Index i = global_thread(); i < builder.bodies.n) builder.measure_seam(i);
}

struct FencedExchange {
  __device__ int operator()(int& place, int value) const {
    __threadfence();  // this thread's run can be read by whoever finds its name
    const int found = atomicExch(&place, value);
    if (found != 0) __threadfence();  // and the other's run is read only after its name
    return found;
  }
};

template <class T> __global__ void join_runs(Builder<T> builder) {
  if (const Index i = global_thread(); i < builder.bodies.n) builder.climb(i, FencedExchange{});
}

template <class T> __global__ void place_nodes(Builder<T> builder) {
  if (const Index i = global_thread(); i < builder.bodies.n) builder.place(i);
}

// Without scratch memory, each of these returns how much it needs.

template <class T> std::size_t sort_keys(Key<T>* keys, int n, DeviceBytes scratch, cudaStream_t stream) {
  std::size_t bytes = scratch.size();
  CUDA_CHECK(cub::DeviceMergeSort::SortKeys(scratch.data(), bytes, keys, n, MortonOrder{}, stream));
  return bytes;
}

inline std::size_t scan_counts(int* counts, int n, DeviceBytes scratch, cudaStream_t stream) {
  std::size_t bytes = scratch.size();
  CUDA_CHECK(cub::DeviceScan::ExclusiveSum(scratch.data(), bytes, counts, counts, n + 1, stream));
  return bytes;
}

template <class T> Index scratch_bytes_for(Index n) {
  return std::max(sort_keys<T>(nullptr, n, {}, nullptr), scan_counts(nullptr, n, {}, nullptr));
}

template <class T> void build_on_gpu(const Builder<T>& builder, DeviceBytes scratch, cudaStream_t stream) {
  constexpr int threads = 128;
  const Index n = builder.bodies.n;
  const unsigned blocks = blocks_for(n, threads);
  make_keys<<<blocks, threads, 0, stream>>>(builder);
  sort_keys(builder.sorted, n, scratch, stream);
  measure_seams<<<blocks, threads, 0, stream>>>(builder);
  join_runs<<<blocks, threads, 0, stream>>>(builder);
  scan_counts(builder.start, n, scratch, stream);
  place_nodes<<<blocks, threads, 0, stream>>>(builder);
}

template Index scratch_bytes_for<float>(Index);
template Index scratch_bytes_for<double>(Index);
template void build_on_gpu(const Builder<float>&, DeviceBytes, cudaStream_t);
template void build_on_gpu(const Builder<double>&, DeviceBytes, cudaStream_t);

}  // namespace dwarfbench::barnes_hut
