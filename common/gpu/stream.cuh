// Streams and events that own themselves.
#pragma once

#include <functional>
#include <vector>

#include "common/gpu/error.cuh"
#include "common/gpu/handle.cuh"

namespace dwarfbench {

class Event : public Handle<cudaEvent_t, cudaEventDestroy> {
 public:
  Event() { CUDA_CHECK(cudaEventCreate(out())); }
};

// The timer knows every Stream that exists: each waits for the start of a sample, and the end waits for each.
class Stream : public Handle<cudaStream_t, cudaStreamDestroy> {
 public:
  // Where a multiprocessor has room, the waiting blocks of an urgent stream go before all others.
  struct Urgent {};

  Stream();
  explicit Stream(Urgent);
  ~Stream();

  // What is queued on this stream from now on starts after all that is queued on `other` so far.
  void wait_for(cudaStream_t other) const;

  static const std::vector<const Stream*>& all();

 private:
  Event reached_;
};

// The median time of a few runs, after one to warm up. The probe uses it, and so does a library variant that
// has to find its best algorithm during setup.
double median_seconds(const std::function<void(cudaStream_t)>& run, int runs = 5);

}  // namespace dwarfbench
