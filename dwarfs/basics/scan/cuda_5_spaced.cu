// Each tile's news in a cache line of its own.
//
// The traffic is a copy's, but the speed is not: blocks wait for news, and load nothing meanwhile. Hundreds
// of them poll the same few lines of L2 that the news is being written to. Spacing it out is the cure for
// false sharing, as on a CPU. In Nsight Compute, watch the stalls at the barrier fall, and the DRAM
// throughput rise.

#include "dwarfs/basics/scan/one_pass.cuh"
#include "dwarfs/basics/scan/prefix.cuh"

namespace dwarfbench::scan {
namespace {

constexpr int line_bytes = 128;
using SpacedBoard = Board<line_bytes / sizeof(News)>;

__global__ void __launch_bounds__(Tile::threads)
    scan_with_spaced_news(const Word* in, Word* out, Index n, SpacedBoard board) {
  scan_next_tile(in, out, n, board);
}

template <class T> struct Spaced : SequenceOnDevice<Scan, T> {
  using SequenceOnDevice<Scan, T>::SequenceOnDevice;
  void run(cudaStream_t stream) override {
    running_sums(words(this->in.data()), words(this->out.data()), stream);
  }

  RunningSums running_sums{this->n};
};

const auto registered = add_rung<Scan, Spaced>({
    .name = "cuda-5-spaced",
    .idea = "each tile's news in a cache line of its own",
    .techniques = {Technique::inter_block_synchronization},
    .kernels = {"scan_with_spaced_news"},
});

}  // namespace

RunningSums::RunningSums(Index n) : n_(n), news_(SpacedBoard::words_for(n)) {}

void RunningSums::operator()(const Word* in, Word* out, cudaStream_t stream) {
  news_.zero(stream);
  scan_with_spaced_news<<<blocks_for(n_, Tile::size), Tile::threads, 0, stream>>>(in, out, n_,
                                                                                  {news_.data()});
}

}  // namespace dwarfbench::scan
