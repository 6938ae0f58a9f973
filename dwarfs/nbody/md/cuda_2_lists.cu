// Neighbour lists.
//
// The 27 cells hold more than six times the volume of the sphere that matters, and the search through them is
// repeated every step. Here it is made once, for a sphere that is wider by the skin, and its result serves
// until an atom has moved by half of that. The kernels are in row_lists.cuh. In Nsight Compute, watch load
// requests fall sevenfold, while the sectors for each stay near 32.

#include "dwarfs/nbody/md/row_lists.cuh"

namespace dwarfbench::md {
namespace {

template <class T> struct Lists : RowLists<T> {
  explicit Lists(const System<T>& system) : RowLists<T>(system, Order::given) {}
};

const auto registered = add_rung<Md, Lists>({
    .name = "cuda-2-lists",
    .idea = "a list of neighbours for each atom, built once for many steps",
    .techniques = {Technique::precompute, Technique::reduce_redundant_work},
    .kernels = {"thread_per_list"},
});

}  // namespace
}  // namespace dwarfbench::md
