// The best kernel of this workload, for others to call.
#pragma once

#include "common/gpu/buffer.cuh"
#include "dwarfs/basics/scan/scan.hpp"

namespace dwarfbench::scan {

class RunningSums {
 public:
  explicit RunningSums(Index n);

  // Both start on 16 bytes, and they may be the same.
  void operator()(const Word* in, Word* out, cudaStream_t stream);

 private:
  Index n_;
  DeviceBuffer<unsigned long long> news_;  // what the tiles tell each other
};

}  // namespace dwarfbench::scan
