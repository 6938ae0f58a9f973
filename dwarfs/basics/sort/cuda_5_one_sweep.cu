// One sweep a digit (Adinets and Merrill's Onesweep, 2022).
//
// Each pass read the keys twice, first only to count. The totals of all four digits can be counted at once,
// since order does not change them. What a tile still needs is how many of each digit the tiles before it
// have, and it learns that by looking back, as the scan does (one_sweep.cuh). In Nsight Compute, watch the
// traffic fall from twelve times the list to nine.

#include "dwarfs/basics/sort/one_sweep.cuh"

namespace dwarfbench::sort {
namespace {

__global__ void __launch_bounds__(threads) sweep(Sweep job) {
  const Index number = take_tile(job.next_tile);
  const RankedTile tile(job.from, job.n, number, job.pass);
  const DigitNews<tile_size> news{job.news, number};
  news.announce(tile.digit_count);
  tile.write_in_order(job.to, [&] {
    const unsigned start = number == 0 ? sum_before_thread<threads>(job.totals[threadIdx.x]) : 0;
    return news.settle(start, tile.digit_count);
  });
}

template <class T> struct OneSweep : InSweeps {
  explicit OneSweep(const Lengths& lengths) : InSweeps(lengths, {sweep, threads, tile_size}) {}
};

const auto registered = add_rung<Sort, OneSweep>({
    .name = "cuda-5-one-sweep",
    .idea = "count all digits at once, and look back for each tile's places",
    .techniques = {Technique::kernel_fusion, Technique::inter_block_synchronization, Technique::precompute},
    .kernels = {"sweep", "count_all_digits"},
});

}  // namespace
}  // namespace dwarfbench::sort
