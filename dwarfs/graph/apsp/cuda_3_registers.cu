// Blocked in registers: a thread keeps 8 x 8 lengths, and a tile has 128 pivots.
//
// With a thread for each pair, an update loads two operands from shared memory. Here sixteen operands serve
// 64 updates, as in a matrix product; the kernels are in in_registers.cuh. In Nsight Compute, see the
// wavefronts of shared memory fall, and the arithmetic pipes become the limit.

#include "dwarfs/graph/apsp/in_registers.cuh"

namespace dwarfbench::apsp {
namespace {

template <class T> using Rung = OnDevice<InRegisters<Plain>, T>;

const auto registered = add_rung<Apsp, Rung>({
    .name = "cuda-3-registers",
    .idea = "128 pivots at a time, with 8 x 8 lengths in each thread's registers",
    .techniques = {Technique::register_blocking, Technique::varying_work_per_thread,
                   Technique::vectorization},
    .kernels = {"relax_in_registers", "close_in_registers"},
});

}  // namespace
}  // namespace dwarfbench::apsp
