// Kernels whose blocks wait for each other. Such a wait would never end if a block had no room to start. A
// cooperative launch starts all of them together, or fails.
#pragma once

#include <type_traits>

#include "common/gpu/error.cuh"

namespace dwarfbench {

// The runtime takes untyped addresses, so the arguments are first converted to the kernel's own types.
template <class... Parameters>
void launch_cooperatively(void (*kernel)(Parameters...), unsigned blocks, dim3 threads, cudaStream_t stream,
                          std::type_identity_t<Parameters>... arguments) {
  void* addresses[] = {&arguments...};
  const auto* entry = reinterpret_cast<const void*>(kernel);
  CUDA_CHECK(cudaLaunchCooperativeKernel(entry, blocks, threads, addresses, 0, stream));
}

}  // namespace dwarfbench
