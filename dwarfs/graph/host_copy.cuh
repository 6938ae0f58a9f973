#pragma once

#include "common/gpu/buffer.cuh"

namespace dwarfbench::graph {

// The round trip by which the host learns whether to launch again.
template <class Value> class HostCopy {
 public:
  Value fetch(const Value* on_device, cudaStream_t stream) const {
    CUDA_CHECK(cudaMemcpyAsync(pinned_.data(), on_device, sizeof(Value), cudaMemcpyDeviceToHost, stream));
    CUDA_CHECK(cudaStreamSynchronize(stream));
    return pinned_[0];
  }

 private:
  PinnedBuffer<Value> pinned_{1};
};

}  // namespace dwarfbench::graph
