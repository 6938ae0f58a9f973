#include "common/base/errors.hpp"
#include "common/base/stopwatch.hpp"
#include "common/gpu/buffer.cuh"
#include "common/gpu/device.hpp"

namespace dwarfbench {
namespace {
double total_copy_s = 0;
}  // namespace

void* allocate_device(Index count, std::size_t element_size) {
  const double wanted = static_cast<double>(count) * static_cast<double>(element_size);
  void* memory = nullptr;
  const cudaError_t status = wanted > static_cast<double>(current_gpu().memory_bytes)
                                 ? cudaErrorMemoryAllocation
                                 : cudaMalloc(&memory, count > 0 ? count * element_size : 1);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();  // handled here, so the next check must not find it
    std::size_t free = 0;
    std::size_t total = 0;
    CUDA_CHECK(cudaMemGetInfo(&free, &total));
    throw Skip(cat("needs a further ", human_bytes(wanted), " of GPU memory, and ",
                   human_bytes(static_cast<double>(free)), " is free"));
  }
  CUDA_CHECK(status);
  return memory;
}

void timed_copy(void* to, Index to_pitch, const void* from, Index from_pitch, Index row_bytes, Index rows) {
  if (row_bytes * rows == 0) return;
  CUDA_CHECK(cudaDeviceSynchronize());  // kernels that came before are not part of the copy
  const Stopwatch stopwatch{};
  if (to_pitch == row_bytes && from_pitch == row_bytes) {
    CUDA_CHECK(cudaMemcpy(to, from, row_bytes * rows, cudaMemcpyDefault));
  } else {
    CUDA_CHECK(cudaMemcpy2D(to, to_pitch, from, from_pitch, row_bytes, rows, cudaMemcpyDefault));
  }
  CUDA_CHECK(cudaDeviceSynchronize());  // from pageable memory, cudaMemcpy may return early
  total_copy_s += stopwatch.seconds();
}

double seconds_copying() { return total_copy_s; }

}  // namespace dwarfbench
