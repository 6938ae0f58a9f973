// The atoms sorted by cell.
//
// In a liquid, atoms that are neighbours in memory are not neighbours in space, so each position that a warp
// gathers comes from L2 or beyond and is used once. Once they are sorted, a block's atoms share most of their
// neighbours. The kernel is the same. In Nsight Compute, watch the L1 hit rate rise.

#include "dwarfs/nbody/md/row_lists.cuh"

namespace dwarfbench::md {
namespace {

template <class T> struct Sorted : RowLists<T> {
  explicit Sorted(const System<T>& system) : RowLists<T>(system, Order::by_cell) {}
};

const auto registered = add_rung<Md, Sorted>({
    .name = "cuda-3-sorted",
    .idea = "the atoms sorted by cell, so that neighbours in space are neighbours in memory",
    .techniques = {Technique::spatial_blocking},
    .kernels = {"thread_per_list"},
});

}  // namespace
}  // namespace dwarfbench::md
