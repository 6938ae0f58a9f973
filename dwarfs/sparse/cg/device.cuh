// What the GPU variants share: their vectors, and the way that the host hears of the end of a solve.
#pragma once

#include "common/gpu/launch.cuh"
#include "common/mpi/on_gpu.cuh"
#include "dwarfs/sparse/cg/solver.hpp"

namespace dwarfbench::cg {

template <class T> class OnDevice : public Solver<T, OnGpu> {
 public:
  using Solver<T, OnGpu>::Solver;

 protected:
  Vectors<T> vectors() const { return Solver<T, OnGpu>::vectors(p_.data()); }

  DeviceBuffer<T> p_{this->n_};
};

// A flag in the host's memory, which a kernel writes. The host waits for that kernel alone. It then queues
// the next iteration while the card is still busy with the rest of this one.
class EndSignal {
 public:
  struct Sender {
    bool* flag;
    __device__ void operator()(bool is_over) const { *flag = is_over; }
  };

  EndSignal() { CUDA_CHECK(cudaEventCreateWithFlags(sent_.out(), cudaEventDisableTiming)); }

  Sender sender() const { return {flag_.data()}; }

  // Follows the launch that sends.
  void expect(cudaStream_t stream) const { CUDA_CHECK(cudaEventRecord(sent_, stream)); }

  bool is_over() const {
    CUDA_CHECK(cudaGetLastError());  // a launch that failed sends nothing
    CUDA_CHECK(cudaEventSynchronize(sent_));
    return flag_[0];
  }

 private:
  PinnedBuffer<bool> flag_{1};
  Handle<cudaEvent_t, cudaEventDestroy> sent_;
};

}  // namespace dwarfbench::cg
