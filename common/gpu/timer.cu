#include <algorithm>
#include <set>

#include "common/base/stopwatch.hpp"
#include "common/gpu/buffer.cuh"
#include "common/gpu/launch.cuh"
#include "common/gpu/nvml.hpp"
#include "common/gpu/read.cuh"
#include "common/gpu/stream.cuh"
#include "common/measure/timer.hpp"

namespace dwarfbench {
namespace {

__global__ void fill_with_poison(std::uint16_t* words, Index count) {
  for (Index i = global_thread(); i < count; i += grid_threads()) words[i] = poison_pattern;
}

// Asking the driver takes time, so an answer serves for a while.
const std::vector<std::string>& recent_disturbances() {
  static std::vector<std::string> found;
  static Stopwatch age;
  static double lifetime_s = -1;
  if (age.seconds() > lifetime_s) {
    const Stopwatch asking{};
    found = nvml::disturbances(current_gpu().bus_id);
    lifetime_s = std::clamp(10 * asking.seconds(), 0.02, 0.25);
    age = {};
  }
  return found;
}

class GpuTimer final : public Timer {
 public:
  GpuTimer() {
    cudaGetLastError();  // an earlier variant's refused launch is not this one's fault
    static const double overhead_s = prime();
    overhead_s_ = overhead_s;
  }

  Timing time(const std::function<void(cudaStream_t)>& run) override {
    const Timing timing = time_once(run);
    for (const std::string& found : recent_disturbances()) disturbances_.insert(found);
    return timing;
  }

  void flush_caches() override {
    if (flush_buffer_.size() == 0) {
      flush_buffer_ = DeviceBuffer<std::byte>(3 * current_gpu().l2_bytes);
      flush_buffer_.zero(stream_);
    }
    read_through(flush_buffer_.bytes(), stream_);
  }

  double overhead_s() const override { return overhead_s_; }
  double copy_s() const override { return seconds_copying(); }

  void synchronize() override {
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
  }

  void poison(DeviceBytes memory) override {
    const Index count = std::ssize(memory) / sizeof poison_pattern;
    fill_with_poison<<<blocks_for(count, 4096), 256, 0, stream_>>>(
        reinterpret_cast<std::uint16_t*>(memory.data()), count);
  }

  std::vector<std::string> take_disturbances() override {
    const auto taken = std::exchange(disturbances_, {});
    return {taken.begin(), taken.end()};
  }

 private:
  // Pays what only a process's first copies cost, and returns the wall-clock time of an empty run. On a
  // shared card that can be a whole time slice, which must not become room to hide work in.
  double prime() {
    Array<std::byte> host(1 << 20, std::byte{0});
    DeviceBuffer<std::byte>(host).download(host);

    double least_s = 50e-6;
    for (int i = 0; i < 9; ++i) least_s = std::min(least_s, time_once([](cudaStream_t) {}).wall_s);
    return least_s;
  }

  Timing time_once(const std::function<void(cudaStream_t)>& run) {
    synchronize();
    const Stopwatch wall{};
    CUDA_CHECK(cudaEventRecord(start_, stream_));
    for (const Stream* side : Stream::all()) {
      if (side != &stream_) side->wait_for(stream_);
    }
    run(stream_);
    for (const Stream* side : Stream::all()) {
      if (side != &stream_) stream_.wait_for(*side);
    }
    CUDA_CHECK(cudaEventRecord(stop_, stream_));
    synchronize();
    const double wall_s = wall.seconds();

    float milliseconds = 0;
    CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start_, stop_));
    return {milliseconds * 1e-3, wall_s};
  }

  DeviceBuffer<std::byte> flush_buffer_;
  Stream stream_;
  Event start_;
  Event stop_;
  double overhead_s_ = 0;
  std::set<std::string> disturbances_;
};

}  // namespace

std::unique_ptr<Timer> make_gpu_timer() { return std::make_unique<GpuTimer>(); }

}  // namespace dwarfbench
