// Row blocks (across_ranks.hpp), with the reference's loops on each rank.

#include "common/mpi/on_host.hpp"
#include "dwarfs/sparse/cg/across_ranks.hpp"
#include "dwarfs/sparse/cg/on_cpu.hpp"
#include "dwarfs/sparse/host_matrix.hpp"

namespace dwarfbench::cg {
namespace {

template <class T> using Variant = AcrossRanks<T, OnHost, sparse::HostMatrix<T>, CpuPasses<T>>;

const auto registered = add_distributed<Cg, Variant>({
    .name = "mpi-omp",
    .idea = "row blocks, with one exchange and two sums an iteration",
    .techniques = {Technique::kernel_fusion, Technique::compress_data},
    .beats_model = narrow_beats_model,
});

}  // namespace
}  // namespace dwarfbench::cg
