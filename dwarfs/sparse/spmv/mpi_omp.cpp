// Row blocks (row_blocks.hpp), with the reference's kernel on each rank.

#include "common/mpi/on_host.hpp"
#include "dwarfs/sparse/host_matrix.hpp"
#include "dwarfs/sparse/spmv/row_blocks.hpp"

namespace dwarfbench::spmv {
namespace {

template <class T> using Variant = RowBlocks<T, OnHost, sparse::HostMatrix<T>>;

const auto registered = add_distributed<Spmv, Variant>({
    .name = "mpi-omp",
    .idea = "row blocks, exchanging only the entries of x that are needed",
    .techniques = {Technique::load_balancing, Technique::prefetching},
    .beats_model = "narrow slices have column numbers of one byte, and the model counts four",
});

}  // namespace
}  // namespace dwarfbench::spmv
