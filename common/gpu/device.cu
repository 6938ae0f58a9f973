#include <cstdio>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "common/cpu/topology.hpp"
#include "common/gpu/device.hpp"
#include "common/gpu/error.cuh"
#include "common/gpu/features.hpp"
#include "common/gpu/nvml.hpp"

namespace dwarfbench {
namespace {

int chosen_device = 0;

// Every file is compiled for the same architectures, so the driver's choice for this kernel holds for all.
// Its bound tells whether that is sm_90a, which no other attribute does.
constexpr int threads_with_wgmma = 128;
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
__global__ void __launch_bounds__(threads_with_wgmma) witness() {}
#else
__global__ void witness() {}
#endif

std::string version_text(int version) { return cat(version / 1000, ".", version % 1000 / 10); }

std::string uuid_text(const cudaDeviceProp& properties) {
  std::string text = std::string_view(properties.name).find("MIG") == std::string_view::npos ? "GPU" : "MIG";
  for (int i = 0; i < 16; ++i) {
    char digits[3];
    std::snprintf(digits, sizeof digits, "%02x", static_cast<unsigned char>(properties.uuid.bytes[i]));
    text += cat(i == 0 || i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", digits);
  }
  return text;
}

void require(cudaError_t status) {
  if (status != cudaSuccess) throw Skip(cat("no usable GPU: ", cudaGetErrorString(status)));
}

Gpu open_gpu() {
  int driver = 0;
  int count = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) throw Skip("no usable GPU: no NVIDIA driver is installed");
  require(cudaGetDeviceCount(&count));
  if (chosen_device >= count)
    throw Skip(cat("no usable GPU: there is no device ", chosen_device, " among ", count));
  require(cudaSetDevice(chosen_device));

  cudaDeviceProp properties{};
  require(cudaGetDeviceProperties(&properties, chosen_device));
  const int architecture = 10 * properties.major + properties.minor;
  cudaFuncAttributes loaded{};
  if (const cudaError_t status = cudaFuncGetAttributes(&loaded, witness); status != cudaSuccess) {
    throw Skip(cat("no usable GPU: ", cudaGetErrorString(status),
                   "; rebuild with CMAKE_CUDA_ARCHITECTURES=", architecture, " for the ", properties.name));
  }
  char bus_id[32] = {};
  require(cudaDeviceGetPCIBusId(bus_id, sizeof bus_id, chosen_device));
  release_library_threads();

  return {.name = properties.name,
          .uuid = uuid_text(properties),
          .bus_id = bus_id,
          .architecture = architecture,
          .code_architecture = loaded.ptxVersion,
          .multiprocessors = properties.multiProcessorCount,
          .memory_bytes = static_cast<Index>(properties.totalGlobalMem),
          .l2_bytes = properties.l2CacheSize,
          .shared_bytes_per_block = static_cast<Index>(properties.sharedMemPerBlockOptin),
          .driver = cat(nvml::driver_version(), " (CUDA ", version_text(driver), ")"),
          .runtime = version_text(CUDART_VERSION)};
}

}  // namespace

void choose_gpu(int device) { chosen_device = device; }

const Gpu& current_gpu() {
  static const Gpu gpu = open_gpu();
  return gpu;
}

bool code_has_wgmma() {
  current_gpu();
  cudaFuncAttributes loaded{};
  CUDA_CHECK(cudaFuncGetAttributes(&loaded, witness));
  return loaded.maxThreadsPerBlock == threads_with_wgmma;
}

}  // namespace dwarfbench
