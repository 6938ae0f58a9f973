// A matrix on the GPU, in the first of narrow slices, sliced ELL, panels and merge path that suits it. It can
// be a block of rows for SharedProduct.
#pragma once

#include "common/gpu/launch.cuh"
#include "dwarfs/sparse/spmv/multiply.hpp"

namespace dwarfbench::sparse {
namespace {

template <class T> __global__ void gather_border(const T* from, const Column* places, Index count, T* to) {
  if (const Index k = global_thread(); k < count) to[k] = from[places[k]];
}

// Panels pay only on a large matrix with hubs.
inline bool suits_panels(const Pattern& a) {
  constexpr Index fewest_entries = 1 << 23;
  constexpr Index hub_factor = 64;  // times the mean length
  Index longest = 0;
  for (Index row = 0; row < a.owned.size(); ++row) longest = std::max(longest, a.entries_of(row).size());
  return a.stored() >= fewest_entries && longest > hub_factor * a.stored() / a.owned.size();
}

template <class T> class BestFormat {
 public:
  explicit BestFormat(const Csr<T>& a, bool try_narrow = true) {
    if ((try_narrow && takes(a, spmv::make_narrow_matrix<T>, "narrow slices")) ||
        takes(a, spmv::make_sliced_matrix<T>, "sliced ELL") ||
        (suits_panels(a) && takes(a, spmv::make_panel_matrix<T>, "panels")))
      return;
    matrix_ = spmv::make_merge_path_matrix(a);
  }

  const char* format() const { return format_; }
  void multiply(const T* x, T* y, cudaStream_t stream) const { matrix_->multiply(x, y, stream); }

  static void gather(const T* from, const Column* places, Index count, T* to, cudaStream_t stream) {
    constexpr int threads = 256;
    gather_border<<<blocks_for(count, threads), threads, 0, stream>>>(from, places, count, to);
  }

 private:
  bool takes(const Csr<T>& a, std::unique_ptr<spmv::DeviceMatrix<T>> (*make)(const Csr<T>&),
             const char* format) {
    try {
      matrix_ = make(a);
    } catch (const Skip&) {
      return false;
    }
    format_ = format;
    return true;
  }

  std::unique_ptr<spmv::DeviceMatrix<T>> matrix_;
  const char* format_ = "CSR by merge path";
};

}  // namespace
}  // namespace dwarfbench::sparse
