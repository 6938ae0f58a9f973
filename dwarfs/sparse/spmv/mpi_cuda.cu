// Row blocks (row_blocks.hpp), each in the first of narrow slices, sliced ELL, panels and merge path that
// suits it.

#include "common/gpu/launch.cuh"
#include "common/mpi/on_gpu.cuh"
#include "dwarfs/sparse/spmv/multiply.hpp"
#include "dwarfs/sparse/spmv/row_blocks.hpp"

namespace dwarfbench::spmv {
namespace {

constexpr int threads = 256;

template <class T> __global__ void gather_border(const T* from, const Column* places, Index count, T* to) {
  if (const Index k = global_thread(); k < count) to[k] = from[places[k]];
}

// Panels pay only on a large matrix with hubs.
bool suits_panels(const Pattern& a) {
  constexpr Index fewest_entries = 1 << 23;
  constexpr Index hub_factor = 64;  // times the mean length
  Index longest = 0;
  for (Index row = 0; row < a.owned.size(); ++row) longest = std::max(longest, a.entries_of(row).size());
  return a.stored() >= fewest_entries && longest > hub_factor * a.stored() / a.owned.size();
}

template <class T> class BestFormat {
 public:
  explicit BestFormat(const Csr<T>& a) {
    if (takes(a, make_narrow_matrix<T>, "narrow slices") || takes(a, make_sliced_matrix<T>, "sliced ELL") ||
        (suits_panels(a) && takes(a, make_panel_matrix<T>, "panels")))
      return;
    matrix_ = make_merge_path_matrix(a);
  }

  const char* format() const { return format_; }
  void multiply(const T* x, T* y, cudaStream_t stream) const { matrix_->multiply(x, y, stream); }

  static void gather(const T* from, const Column* places, Index count, T* to, cudaStream_t stream) {
    gather_border<<<blocks_for(count, threads), threads, 0, stream>>>(from, places, count, to);
  }

 private:
  bool takes(const Csr<T>& a, std::unique_ptr<DeviceMatrix<T>> (*make)(const Csr<T>&), const char* format) {
    try {
      matrix_ = make(a);
    } catch (const Skip&) {
      return false;
    }
    format_ = format;
    return true;
  }

  std::unique_ptr<DeviceMatrix<T>> matrix_;
  const char* format_ = "CSR by merge path";
};

template <class T> using Variant = RowBlocks<T, OnGpu, BestFormat<T>>;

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
