// Each kernel here repeats one instruction on independent accumulators, and touches no memory meanwhile.

#include "common/gpu/buffer.cuh"
#include "common/gpu/launch.cuh"
#include "common/gpu/stream.cuh"
#include "common/gpu/tensor.cuh"
#include "common/gpu/wgmma.cuh"
#include "common/probe/gpu.hpp"

namespace dwarfbench {
namespace {

constexpr int threads = 256;
constexpr int chains = 8;

// The instruction differs between architectures, so the kernel reports how much it did.
struct Report {
  double flops_per_thread_and_round;
  double sink;
};

template <class T, int Size>
__device__ void finish(Report* report, const T (&sums)[chains][Size], double flops) {
  double total = 0;
  for (const auto& chain : sums) {
    for (const T sum : chain) total += sum;
  }
  if (total == -1) report->sink = total;  // which the compiler cannot rule out
  if (global_thread() == 0) report->flops_per_thread_and_round = flops;
}

template <class T> __global__ void fma_peak(Report* report, int rounds) {
  constexpr int repeats = 64;
  const T factor = T{1} / (2 + threadIdx.x);
  T values[chains][1];
  for (int c = 0; c < chains; ++c) values[c][0] = c;
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < repeats * chains; ++i)
      values[i % chains][0] = fma(values[i % chains][0], factor, T{1});
  }
  finish(report, values, 2 * repeats * chains);
}

__global__ void tensor_f64_peak(Report* report, int rounds) {
  [[maybe_unused]] const double x = 1.0 / (2 + threadIdx.x);
#if __CUDA_ARCH__ >= 900
  double sums[chains][4] = {};
  for (int round = 0; round < rounds; ++round) {
    for (auto& sum : sums) mma_f64_16x8x8(sum, {x, x, x, x}, {x, x});
  }
  finish(report, sums, chains * 2.0 * 16 * 8 * 8 / warp_size);
#elif __CUDA_ARCH__ >= 800
  double sums[chains][2] = {};
  for (int round = 0; round < rounds; ++round) {
    for (auto& sum : sums) mma_f64_8x8x4(sum, x, x);
  }
  finish(report, sums, chains * 2.0 * 8 * 8 * 4 / warp_size);
#endif
}

template <bool Bf16> __global__ void tensor_peak(Report* report, int rounds) {
  [[maybe_unused]] constexpr int depth = Bf16 ? 16 : 8;
  [[maybe_unused]] const unsigned x = 0x3c003c00 + threadIdx.x * 0x00010001;  // small numbers in either type
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  __shared__ __align__(128) unsigned b[512];
  b[threadIdx.x] = b[threads + threadIdx.x] = x;
  fence_shared_for_async();
  __syncthreads();
  const auto descriptor = wgmma_descriptor(b, 128, 256);
  const unsigned a[4] = {x, x, x, x};
  float sums[chains][4] = {};
  auto& d = reinterpret_cast<float(&)[32]>(sums);
  for (int round = 0; round < rounds; ++round) {
    wgmma_fence();
#pragma unroll
    for (int i = 0; i < chains; ++i)
      Bf16 ? wgmma_bf16_64x64x16(d, a, descriptor) : wgmma_tf32_64x64x8(d, a, descriptor);
    wgmma_commit();
    wgmma_wait<0>();
  }
  finish(report, sums, chains * 2.0 * 64 * 64 * depth / (4 * warp_size));
#elif __CUDA_ARCH__ >= 800
  float sums[chains][4] = {};
  for (int round = 0; round < rounds; ++round) {
    for (auto& sum : sums)
      Bf16 ? mma_bf16_16x8x16(sum, {x, x, x, x}, {x, x}) : mma_tf32_16x8x8(sum, {x, x, x, x}, {x, x});
  }
  finish(report, sums, chains * 2.0 * 16 * 8 * depth / warp_size);
#endif
}

double peak_gflops(void (*kernel)(Report*, int)) {
  const DeviceBuffer<Report> report(1);
  const int blocks = resident_blocks(kernel, threads);
  const auto time = [&](int rounds) {
    return median_seconds(
        [&](cudaStream_t stream) { kernel<<<blocks, threads, 0, stream>>>(report.data(), rounds); });
  };
  constexpr int trial_rounds = 64;
  constexpr double wanted_s = 3e-3;
  const int rounds = trial_rounds + static_cast<int>(trial_rounds * wanted_s / time(trial_rounds));
  const double seconds = time(rounds);
  Report host{};
  report.download({&host, 1});
  return host.flops_per_thread_and_round * blocks * threads * rounds / seconds * 1e-9;
}

}  // namespace

void add_arithmetic_ceilings(GpuCeilings& ceilings) {
  ceilings.emplace_back("f32_gflop_s", peak_gflops(fma_peak<float>));
  ceilings.emplace_back("f64_gflop_s", peak_gflops(fma_peak<double>));
  if (current_gpu().code_architecture < 80) return;
  ceilings.emplace_back("tensor_f64_gflop_s", peak_gflops(tensor_f64_peak));
  ceilings.emplace_back("tensor_tf32_gflop_s", peak_gflops(tensor_peak<false>));
  ceilings.emplace_back("tensor_bf16_gflop_s", peak_gflops(tensor_peak<true>));
}

}  // namespace dwarfbench
