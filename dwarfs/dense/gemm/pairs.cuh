// A persistent grid of clusters, each of two blocks whose tiles lie one above the other.
#pragma once

#include "dwarfs/dense/gemm/bands.cuh"
#include "dwarfs/dense/gemm/warpgroups.cuh"

namespace dwarfbench::gemm {

inline constexpr int pair = 2;

// `order` is of the pairs' tiles. visit(corner) gets this block's half of each, which may lie beyond C.
template <class Visit> __device__ void for_each_tile_of_pair(const Bands& order, Visit visit) {
  for (unsigned tile = blockIdx.x / pair; tile < order.tiles(); tile += gridDim.x / pair) {
    const Corner both = order.corner(tile);
    visit(Corner{both.row + blockIdx.x % pair * tile_rows, both.col});
  }
}

class PairedGrid {
 public:
  template <class Kernel> PairedGrid(Kernel kernel, const Bands& order, std::size_t shared_bytes) {
    allow_shared_memory(kernel, shared_bytes);
    cluster_.val.clusterDim = {pair, 1, 1};
    config_ = {pair, specialized_threads, shared_bytes, nullptr, &cluster_, 1};
    int resident = 0;
    CUDA_CHECK(cudaOccupancyMaxActiveClusters(&resident, kernel, &config_));
    config_.gridDim = pair * std::min<unsigned>(resident, order.tiles());
  }
  PairedGrid(const PairedGrid&) = delete;

  template <class Kernel> void launch(Kernel kernel, cudaStream_t stream, const auto&... arguments) {
    config_.stream = stream;
    CUDA_CHECK(cudaLaunchKernelEx(&config_, kernel, arguments...));
  }

 private:
  cudaLaunchAttribute cluster_{cudaLaunchAttributeClusterDimension};
  cudaLaunchConfig_t config_;
};

}  // namespace dwarfbench::gemm
