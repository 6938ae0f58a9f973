#include "common/gpu/stream.cuh"
#include "common/measure/statistics.hpp"

namespace dwarfbench {
namespace {

std::vector<const Stream*>& live_streams() {
  static std::vector<const Stream*> streams;
  return streams;
}

}  // namespace

Stream::Stream() {
  CUDA_CHECK(cudaStreamCreate(out()));
  live_streams().push_back(this);
}

Stream::Stream(Urgent /*tag*/) {
  int lowest = 0;
  int highest = 0;
  CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
  CUDA_CHECK(cudaStreamCreateWithPriority(out(), cudaStreamDefault, highest));
  live_streams().push_back(this);
}

Stream::~Stream() { std::erase(live_streams(), this); }

void Stream::wait_for(cudaStream_t other) const {
  CUDA_CHECK(cudaEventRecord(reached_, other));
  CUDA_CHECK(cudaStreamWaitEvent(*this, reached_));
}

const std::vector<const Stream*>& Stream::all() { return live_streams(); }

double median_seconds(const std::function<void(cudaStream_t)>& run, int runs) {
  const Stream stream;
  const Event start;
  const Event stop;
  std::vector<double> seconds;
  run(stream);
  for (int i = 0; i < runs; ++i) {
    CUDA_CHECK(cudaEventRecord(start, stream));
    run(stream);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaEventRecord(stop, stream));
    CUDA_CHECK(cudaEventSynchronize(stop));
    float milliseconds = 0;
    CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    seconds.push_back(milliseconds * 1e-3);
  }
  return median(seconds);
}

}  // namespace dwarfbench
