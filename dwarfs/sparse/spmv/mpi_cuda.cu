// Row blocks (row_blocks.hpp), each in the first of narrow slices, sliced ELL, panels and merge path that
// suits it.

#include "common/mpi/on_gpu.cuh"
#include "dwarfs/sparse/best_format.cuh"
#include "dwarfs/sparse/spmv/row_blocks.hpp"

namespace dwarfbench::spmv {
namespace {

template <class T> using Variant = RowBlocks<T, OnGpu, sparse::BestFormat<T>>;

const auto registered = add_distributed<Spmv, Variant>({
    .name = "mpi-cuda",
    .idea = "row blocks, exchanging only the entries of x that are needed",
    .techniques = {Technique::sparse_matrix_formats, Technique::compress_data, Technique::load_balancing},
    .kernels = {"gather_border", "narrow_slices", "warp_per_slice", "multiply_tiles", "permute",
                "merge_tiles", "add_carries"},
    .beats_model =
        "narrow slices and panels have column numbers of one or two bytes, and the model counts four",
});

}  // namespace
}  // namespace dwarfbench::spmv
