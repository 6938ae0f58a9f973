// One pass, by decoupled look-back (Merrill and Garland, 2016).
//
// The first pass reads the whole list only to learn each tile's total. Here a tile publishes its total as
// soon as it has it, and adds up those of the tiles before it, back to one that already knows its whole
// prefix. Then it publishes its own (one_pass.cuh). In Nsight Compute, watch the traffic fall to that of a
// copy.

#include "dwarfs/basics/scan/one_pass.cuh"

namespace dwarfbench::scan {
namespace {

__global__ void __launch_bounds__(Tile::threads)
    scan_looking_back(const Word* in, Word* out, Index n, Board<1> board) {
  scan_next_tile(in, out, n, board);
}

template <class T> struct LookBack : SequenceOnDevice<Scan, T> {
  using SequenceOnDevice<Scan, T>::SequenceOnDevice;
  void run(cudaStream_t stream) override {
    news.zero(stream);
    scan_looking_back<<<blocks_for(this->n, Tile::size), Tile::threads, 0, stream>>>(
        words(this->in.data()), words(this->out.data()), this->n, {news.data()});
  }

  DeviceBuffer<News> news{Board<1>::words_for(this->n)};
};

const auto registered = add_rung<Scan, LookBack>({
    .name = "cuda-4-look-back",
    .idea = "one pass, in which a tile looks back at those before it",
    .techniques = {Technique::kernel_fusion, Technique::inter_block_synchronization},
    .kernels = {"scan_looking_back"},
});

}  // namespace
}  // namespace dwarfbench::scan
