// What the cuSOLVER variants share.
#pragma once

#include <cusolverDn.h>

#include <vector>

#include "common/gpu/buffer.cuh"
#include "common/gpu/handle.cuh"

#define CUSOLVER_CHECK(call) DWARFBENCH_CHECK_WITH(::dwarfbench::dense::describe_solver_status, call)

namespace dwarfbench::dense {

inline const char* describe_solver_status(cusolverStatus_t status) {
  return status == CUSOLVER_STATUS_ALLOC_FAILED ? "cuSOLVER is out of memory" : "a status of cuSOLVER";
}

template <class T> inline constexpr cudaDataType solver_type = sizeof(T) == 8 ? CUDA_R_64F : CUDA_R_32F;

// The handle, options and workspaces of cuSOLVER's 64-bit interface. A routine's bufferSize function sets the
// two sizes, and allocate() follows.
class Solver {
 public:
  Solver() {
    CUSOLVER_CHECK(cusolverDnCreate(handle_.out()));
    CUSOLVER_CHECK(cusolverDnCreateParams(params.out()));
  }

  cusolverDnHandle_t on(cudaStream_t stream) const {
    CUSOLVER_CHECK(cusolverDnSetStream(handle_, stream));
    return handle_;
  }

  void allocate() {
    on_device = DeviceBuffer<std::byte>(static_cast<Index>(device_bytes) + 1);
    on_host.resize(host_bytes + 1);
  }

  Handle<cusolverDnParams_t, cusolverDnDestroyParams> params;
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  DeviceBuffer<std::byte> on_device;
  std::vector<std::byte> on_host;

 private:
  Handle<cusolverDnHandle_t, cusolverDnDestroy> handle_;
};

inline std::string cusolver_version() { return library_version(cusolverGetProperty); }

}  // namespace dwarfbench::dense
