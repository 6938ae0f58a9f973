#include <algorithm>

#include "common/gpu/buffer.cuh"
#include "common/gpu/launch.cuh"
#include "common/gpu/read.cuh"
#include "common/gpu/stream.cuh"
#include "common/probe/gpu.hpp"
#include "inputs/generators/philox.hpp"

namespace dwarfbench {
namespace {

constexpr int threads = 256;

// Memory moves zeros with less power than it moves real data.
__global__ void fill_random(double2* to, Index count) {
  const RandomStream random{1, 0};
  if (const Index i = global_thread(); i < count) to[i] = {random.unit(i), random.unit(i, 1)};
}

__global__ void copy(double2* to, const double2* from, Index count) {
  if (const Index i = global_thread(); i < count) to[i] = from[i];
}

__global__ void triad(double2* a, const double2* b, const double2* c, Index count) {
  if (const Index i = global_thread(); i < count) a[i] = {b[i].x + 3 * c[i].x, b[i].y + 3 * c[i].y};
}

__global__ void nothing() {}

double gb_s(Index bytes, const std::function<void(cudaStream_t)>& run, int runs = 11) {
  return static_cast<double>(bytes) / median_seconds(run, runs) * 1e-9;
}

void add_memory_ceilings(GpuCeilings& ceilings) {
  std::size_t free = 0;
  std::size_t total = 0;
  CUDA_CHECK(cudaMemGetInfo(&free, &total));
  const Index third = std::min<Index>(Index{1} << 30, free / 6) / sizeof(double2) / 1024 * 1024;
  const Index half = 3 * third / 2;
  const DeviceBuffer<double2> memory(3 * third);
  const Index bytes = std::ssize(memory.bytes());
  double2* a = memory.data();
  fill_random<<<blocks_for(3 * third, threads), threads>>>(a, 3 * third);

  ceilings.emplace_back("read_gb_s",
                        gb_s(bytes, [&](cudaStream_t stream) { read_through(memory.bytes(), stream); }));
  ceilings.emplace_back("copy_gb_s", gb_s(bytes, [&](cudaStream_t stream) {
                          copy<<<blocks_for(half, threads), threads, 0, stream>>>(a, a + half, half);
                        }));
  ceilings.emplace_back("triad_gb_s", gb_s(bytes, [&](cudaStream_t stream) {
                          triad<<<blocks_for(third, threads), threads, 0, stream>>>(a, a + third,
                                                                                    a + 2 * third, third);
                        }));
}

void add_transfer_ceilings(GpuCeilings& ceilings) {
  constexpr Index bytes = Index{64} << 20;
  const DeviceBuffer<std::byte> device(bytes);
  const PinnedBuffer<std::byte> pinned(bytes);
  Array<std::byte> pageable(bytes, std::byte{1});
  const auto rate = [](void* to, const void* from) {
    return gb_s(
        bytes,
        [=](cudaStream_t stream) { CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream)); },
        3);
  };
  ceilings.emplace_back("upload_pageable_gb_s", rate(device.data(), pageable.data()));
  ceilings.emplace_back("download_pageable_gb_s", rate(pageable.data(), device.data()));
  ceilings.emplace_back("upload_pinned_gb_s", rate(device.data(), pinned.data()));
  ceilings.emplace_back("download_pinned_gb_s", rate(pinned.data(), device.data()));
}

void add_launch_costs(GpuCeilings& ceilings) {
  constexpr int launches = 200;
  const auto microseconds = [](bool synchronize) {
    return 1e6 / launches * median_seconds([=](cudaStream_t stream) {
             for (int i = 0; i < launches; ++i) {
               nothing<<<1, 1, 0, stream>>>();
               if (synchronize) CUDA_CHECK(cudaStreamSynchronize(stream));
             }
           });
  };
  ceilings.emplace_back("launch_queued_us", microseconds(false));
  ceilings.emplace_back("launch_synchronized_us", microseconds(true));
}

}  // namespace

GpuCeilings gpu_ceilings() {
  current_gpu();
  GpuCeilings ceilings;
  add_memory_ceilings(ceilings);
  add_arithmetic_ceilings(ceilings);
  add_transfer_ceilings(ceilings);
  add_launch_costs(ceilings);
  return ceilings;
}

}  // namespace dwarfbench
