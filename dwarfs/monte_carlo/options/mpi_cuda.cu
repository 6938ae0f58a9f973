// The disjoint streams of streams.hpp, with the top rung's kernel on each rank.

#include "common/mpi/on_gpu.cuh"
#include "dwarfs/monte_carlo/options/streams.hpp"

namespace dwarfbench::options {
namespace {

template <class T> using OnRanks = DisjointStreams<T, OnGpu, price_on_gpu<T>>;

const auto registered = add_distributed<Options, OnRanks>({
    .name = "mpi-cuda",
    .idea = "disjoint streams of paths, and one reduction",
    .kernels = {"paths_in_pairs", "average_batches"},
});

}  // namespace
}  // namespace dwarfbench::options
