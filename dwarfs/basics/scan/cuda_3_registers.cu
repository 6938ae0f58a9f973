// Sum first, and scan in registers.
//
// The tree has seventeen barriers for 512 elements, and its output is written twice. Here a thread keeps 64
// elements in registers and warps scan by shuffles. A first pass only sums the tiles, so the second can write
// finished values. In Nsight Compute, watch the traffic fall to three times the list, at the speed of memory.

#include "dwarfs/basics/scan/tile.cuh"
#include "dwarfs/basics/sequence.cuh"

namespace dwarfbench::scan {
namespace {

__global__ void __launch_bounds__(Tile::threads) sum_tiles(const Word* in, Index n, Word* totals) {
  const Tile tile(in, n, blockIdx.x);
  if (threadIdx.x == 0) totals[blockIdx.x] = tile.total();
}

// `in` may be `out`.
__global__ void __launch_bounds__(Tile::threads)
    scan_tiles(const Word* in, Word* out, Index n, const Word* running_totals) {
  Tile tile(in, n, blockIdx.x);
  tile.store(out, blockIdx.x > 0 ? running_totals[blockIdx.x - 1] : 0);
}

// `totals` has room for those of every level, end to end, each on a packet's boundary.
void sum_then_scan(const Word* in, Word* out, Index n, Word* totals, cudaStream_t stream) {
  const unsigned tiles = blocks_for(n, Tile::size);
  if (tiles > 1) {
    sum_tiles<<<tiles, Tile::threads, 0, stream>>>(in, n, totals);
    sum_then_scan(totals, totals, tiles, totals + round_up(tiles, Packet<Word>::size), stream);
  }
  scan_tiles<<<tiles, Tile::threads, 0, stream>>>(in, out, n, totals);
}

template <class T> struct Registers : SequenceOnDevice<Scan, T> {
  using SequenceOnDevice<Scan, T>::SequenceOnDevice;

  void run(cudaStream_t stream) override {
    sum_then_scan(words(this->in.data()), words(this->out.data()), this->n, totals.data(), stream);
  }

  DeviceBuffer<Word> totals{2 * ceil_div(this->n, Tile::size)};
};

const auto registered = add_rung<Scan, Registers>({
    .name = "cuda-3-registers",
    .idea = "sum the tiles, then scan each in registers by shuffles",
    .techniques = {Technique::warp_functions, Technique::varying_work_per_thread, Technique::vectorization,
                   Technique::recompute},
    .kernels = {"sum_tiles", "scan_tiles"},
});

}  // namespace
}  // namespace dwarfbench::scan
