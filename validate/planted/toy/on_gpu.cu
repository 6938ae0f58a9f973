// As on the CPU, "gpu-worthy" comes after the bad ones.

#include "common/gpu/buffer.cuh"
#include "common/gpu/launch.cuh"
#include "common/gpu/stream.cuh"
#include "validate/planted/toy/chain.hpp"
#include "validate/planted/toy/toy.hpp"

namespace dwarfbench::toy {
namespace {

constexpr long long long_wait = 10'000'000;  // cycles: several milliseconds on any card

__global__ void double_all(const double* x, double* y, Index n, long long wait) {
  for (const long long start = clock64(); clock64() - start < wait;) {
  }
  for (Index i = threadIdx.x; i < n; i += blockDim.x) y[i] = 2 * x[i];
}

__global__ void chase(const Index* chain, Index* end) {
  Index at = 0;
  for (Index step = 0; step < links; ++step) at = __ldcg(chain + at);
  *end = at;
}

enum class Habit { honest, chases, faults, bad_launch, idle, side_stream, hidden_stream, too_big };

template <Habit Kind> struct Planted {
  template <class T> struct Variant : GpuVariant<Toy, T> {
    explicit Variant(Index n) : x(n), y(Kind == Habit::too_big ? Index{1} << 45 : n) {
      CUDA_CHECK(cudaStreamCreateWithFlags(hidden.out(), cudaStreamNonBlocking));
      chain.upload(make_chain());
    }

    void upload(const Vector<T>& in) override { x.upload(in.values); }
    void download(Vector<T>& out) override { y.download(out.values); }
    std::vector<DeviceBytes> outputs() override { return {y.bytes()}; }

    void run(cudaStream_t stream) override {
      if (Kind == Habit::side_stream) stream = side;
      if (Kind == Habit::hidden_stream) stream = hidden;
      if (Kind == Habit::chases) chase<<<1, 1, 0, stream>>>(chain.data(), end.data());
      double_all<<<1, Kind == Habit::bad_launch ? 4096 : 64, 0, stream>>>(
          x.data(), Kind == Habit::faults ? nullptr : y.data(), Kind == Habit::idle ? 0 : x.size(),
          Kind == Habit::chases ? 0 : long_wait);
    }

    DeviceBuffer<T> x;
    DeviceBuffer<T> y;
    DeviceBuffer<Index> chain{links * link_spacing};
    DeviceBuffer<Index> end{1};
    Stream side;
    Handle<cudaStream_t, cudaStreamDestroy> hidden;
  };
};

template <Habit Kind> bool plant(const char* name, int architecture = 0) {
  return add_rung<Toy, Planted<Kind>::template Variant>(
      VariantInfo{.name = name, .idea = "planted", .architecture = architecture});
}

const bool registered = plant<Habit::bad_launch>("gpu-bad-launch") && plant<Habit::chases>("gpu-chase") &&
                        plant<Habit::faults>("gpu-fault") && plant<Habit::honest>("gpu-future", 9990) &&
                        plant<Habit::hidden_stream>("gpu-hidden-stream") && plant<Habit::idle>("gpu-idle") &&
                        plant<Habit::side_stream>("gpu-side-stream") &&
                        plant<Habit::too_big>("gpu-too-big") && plant<Habit::honest>("gpu-worthy");

}  // namespace
}  // namespace dwarfbench::toy
