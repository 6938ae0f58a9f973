// All steps in one kernel, for the two mechanisms that put a barrier across the grid between them.
#pragma once

#include <algorithm>

#include "common/gpu/cooperative_launch.cuh"
#include "common/sync/mechanism.cuh"

namespace dwarfbench {
namespace {

// A block stays for the whole run, and takes the same tiles in every step.
template <class Step, class Barrier>
__global__ void __launch_bounds__(most_block_threads) all_steps(TiledStep<Step> work, Barrier barrier) {
  for (int number = 0; number < work.schedule.steps; ++number) {
    if (number > 0) barrier.wait_before(number);
    for (unsigned tile = blockIdx.x; tile < work.tiles; tile += gridDim.x) work.on_tile(number, tile);
  }
}

// A barrier would wait for ever on a block that has no room to start. So the grid is no larger than the card
// holds, and the launch is cooperative: it starts all its blocks together, or fails.
template <class Step, class Barrier> class Persistent : public Mechanism<Step> {
 public:
  Persistent(const Step& step, const Schedule& schedule) : Mechanism<Step>(step, schedule) {
    int device = 0;
    int is_supported = 0;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&is_supported, cudaDevAttrCooperativeLaunch, device));
    if (is_supported == 0) throw Skip("this card or driver has no cooperative launch");
    const int threads = schedule.block.cols * schedule.block.rows;
    blocks_ = std::min<unsigned>(this->work_.tiles, resident_blocks(all_steps<Step, Barrier>, threads));
  }

 protected:
  unsigned blocks() const { return blocks_; }

  void launch(Barrier barrier, cudaStream_t stream) {
    launch_cooperatively(all_steps<Step, Barrier>, blocks_, this->work_.threads(), stream, this->work_,
                         barrier);
  }

 private:
  unsigned blocks_;
};

}  // namespace
}  // namespace dwarfbench
