// Sums that two cells share.
//
// The relay keeps the FP64 pipe busy, so only less arithmetic can help. All four neighbours have one
// coefficient, and may be added in any order. The southern and eastern neighbours of a cell are the western
// and northern ones of the cell diagonally below it:
//
//     x a        x needs a + b, and so does y.
//     b y
//
// So a stage keeps a row of those sums in place of its northern row, and a cell costs four operations, not
// five. In Nsight Compute, watch the FP64 instructions fall by a fifth.

#include "dwarfs/grid/heat/relayed.cuh"

namespace dwarfbench::heat {
namespace {

struct Diagonals {
  using Row = hotspot::WideRow<double>;
  Row above;  // for each cell of the northern row, the sum of its southern and eastern neighbours
  Row here;

  __device__ Row advance(const hotspot::Rule<double>& rule, const Row& south, const Row& /*source*/) {
    const double east = __shfl_down_sync(all_lanes, here[0], 1);
    const double above_west = __shfl_up_sync(all_lanes, above[Row::size - 1], 1);
    Row below;
    Row next;
#pragma unroll
    for (int e = 0; e < Row::size; ++e) {
      below[e] = south[e] + (e + 1 < Row::size ? here[e + 1] : east);
      const double around = below[e] + (e > 0 ? above[e - 1] : above_west);
      next[e] = fma(rule.horizontal, around, rule.centre * here[e]);
    }
    above = below;
    here = south;
    return next;
  }
};

template <class> using Rung = Relayed<Diagonals>;

const auto registered = add_rung<Heat, Rung>({
    .name = "cuda-9-diagonals",
    .idea = "cells on a diagonal share the sum of two neighbours",
    .techniques = {Technique::reduce_redundant_work},
    .kernels = {"relay_strips", "mirror_ring", "deep_strips"},
    .beats_model = "it takes several steps in each pass over memory, and the model counts one",
});

}  // namespace
}  // namespace dwarfbench::heat
