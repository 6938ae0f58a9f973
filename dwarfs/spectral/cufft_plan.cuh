// A cuFFT plan that owns itself.
#pragma once

#include <cufft.h>

#include <functional>

#include "common/gpu/handle.cuh"
#include "dwarfs/spectral/fft/device.cuh"

namespace dwarfbench::fft {

inline const char* describe(cufftResult status) {
  return status == CUFFT_ALLOC_FAILED ? "out of device memory" : "see cufftResult";
}

#define CUFFT_CHECK(call) DWARFBENCH_CHECK_WITH(::dwarfbench::fft::describe, call)

inline std::string cufft_version() { return library_version(cufftGetProperty); }

// It serves both directions, in place or not.
template <class T> class CufftPlan {
  static constexpr bool single = std::is_same_v<T, float>;

 public:
  // `customize` may set what has to come before the planning, such as a callback.
  explicit CufftPlan(const Dimensions& shape, const std::function<void(cufftHandle)>& customize = {}) {
    std::vector<long long> extents;
    for (const Index extent : shape.extents) {
      if (extent > 1) extents.push_back(extent);
    }
    if (extents.empty()) extents.push_back(1);

    // The work area is ours, so that a card without the room for it is a skip and not an error.
    std::size_t work_bytes = 0;
    CUFFT_CHECK(cufftCreate(plan_.out()));
    CUFFT_CHECK(cufftSetAutoAllocation(plan_, 0));
    if (customize) customize(plan_);
    CUFFT_CHECK(cufftMakePlanMany64(plan_, extents.size(), extents.data(), nullptr, 1, 0, nullptr, 1, 0,
                                    single ? CUFFT_C2C : CUFFT_Z2Z, shape.batch, &work_bytes));
    work_ = DeviceBuffer<std::byte>(std::max<Index>(work_bytes, 1));
    CUFFT_CHECK(cufftSetWorkArea(plan_, work_.data()));
  }

  void run(T* from, T* to, bool inverse, cudaStream_t stream) const {
    auto* in = reinterpret_cast<BuiltinPair<T>*>(from);
    auto* out = reinterpret_cast<BuiltinPair<T>*>(to);
    const int direction = inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
    CUFFT_CHECK(cufftSetStream(plan_, stream));
    if constexpr (single) {
      CUFFT_CHECK(cufftExecC2C(plan_, in, out, direction));
    } else {
      CUFFT_CHECK(cufftExecZ2Z(plan_, in, out, direction));
    }
  }

 private:
  DeviceBuffer<std::byte> work_;
  Handle<cufftHandle, cufftDestroy> plan_;
};

}  // namespace dwarfbench::fft
