// cuFFT can fuse the evolution too, as a callback for its loads. Setup times that against rung 2's kernel.

#include <cufftXt.h>

#include <optional>

#include "common/gpu/stream.cuh"
#include "dwarfs/spectral/cufft_plan.cuh"
#include "dwarfs/spectral/ft/device.cuh"
#include "dwarfs/spectral/ft/nvrtc.cuh"

namespace dwarfbench::ft {
namespace {

// The lengths are constants, which makes the divisions cheap.
std::string callback_source(const Box& box) {
  return cat("constexpr unsigned nx = ", box.nx, ", ny = ", box.ny, R"(;
    __device__ double2 load_evolved(void* spectrum, unsigned long long i, void* factors, void*) {
      const double* x = static_cast<const double*>(factors);
      const double factor = x[i % nx] * x[nx + i / nx % ny] * x[nx + ny + i / nx / ny];
      const double2 mode = static_cast<const double2*>(spectrum)[i];
      return {mode.x * factor, mode.y * factor};
    })");
}

template <class T> class Cufft : public OnDevice {
 public:
  explicit Cufft(const Box& box)
      : OnDevice(box), plan_(whole_box(box, false)), factors_(box.nx + box.ny + box.nz) {
    try {
      try_callback();
    } catch (const std::runtime_error& error) {
      note_ = cat("the evolution is a kernel of its own; as for a callback, ", error.what());
      fused_.reset();
    }
  }

  std::string note() const override { return note_; }

 private:
  void try_callback() {
    if (CUDART_VERSION < 12080) throw Skip("it needs CUDA 12.8");
    if (box.points() < Index{1} << 16) throw Skip("compiling one takes longer than so small a box is worth");
    const auto one_step = [&](cudaStream_t stream) { advance(0, stream); };
    spectrum.zero(nullptr);
    CUDA_CHECK(cudaDeviceSynchronize());
    const double apart = median_seconds(one_step);
    code_ = compile_for_linking(callback_source(box));
    fused_.emplace(whole_box(box, true), [&]([[maybe_unused]] cufftHandle plan) {
#if CUDART_VERSION >= 12080
      CUFFT_CHECK(cufftXtSetJITCallback(plan, "load_evolved", code_.data(), code_.size(),
                                        CUFFT_CB_LD_COMPLEX_DOUBLE, &for_callback_));
#endif
    });
    if (median_seconds(one_step) > apart) throw Skip("it was slower");
  }

  void transform_forward(cudaStream_t stream) override {
    plan_.run(u.data(), spectrum.data(), false, stream);
  }

  void advance(int step, cudaStream_t stream) override {
    if (fused_) {
      CUDA_CHECK(cudaMemcpyAsync(factors_.data(), decay(step).x, factors_.bytes().size(),
                                 cudaMemcpyDeviceToDevice, stream));
      fused_->run(spectrum.data(), field.data(), true, stream);
    } else {
      evolve(step, field.data(), stream);
      plan_.run(field.data(), field.data(), true, stream);
    }
  }

  fft::CufftPlan<T> plan_;
  DeviceBuffer<T> factors_;  // the current step's tables
  void* for_callback_ = factors_.data();
  std::vector<char> code_;
  std::optional<fft::CufftPlan<T>> fused_;
  std::string note_ = "the evolution is fused, as a callback";
};

const auto registered = add_library<Ft, Cufft>({
    .name = "cufft",
    .idea = "3-D plans, with the evolution as a callback where that is faster",
    .version = fft::cufft_version,
});

}  // namespace
}  // namespace dwarfbench::ft
