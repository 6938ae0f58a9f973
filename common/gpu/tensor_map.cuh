// The tensor memory accelerator (TMA, from sm_90): one thread orders the copy of a whole box of a matrix, and
// the copy engine works out the addresses, and puts zeros for what lies beyond the edge.
#pragma once

#include <cuda.h>

#include "common/base/errors.hpp"
#include "common/gpu/dense.cuh"
#include "common/gpu/mbarrier.cuh"

namespace dwarfbench {

// A box in shared memory, of up to 256 each way.
template <class T, int Rows, int Cols> struct alignas(128) PlainBox {
  using Element = T;
  static constexpr int rows = Rows, cols = Cols;
  static constexpr auto swizzle = CU_TENSOR_MAP_SWIZZLE_NONE;
  T at[Rows][Cols];
};

// One with rows of 128 bytes. The 16-byte packets of row r are permuted by an exclusive or with r mod 8, so
// a column of packets is spread over all the banks.
template <class T, int Rows> struct alignas(1024) SwizzledBox {
  using Element = T;
  static constexpr int rows = Rows, cols = 128 / sizeof(T);
  static constexpr auto swizzle = CU_TENSOR_MAP_SWIZZLE_128B;
  T stored[Rows][cols];

  __device__ T operator()(int row, int col) const { return stored[row][col ^ (row % 8 * Packet<T>::size)]; }
};

// Describes a matrix to the copy engine. A kernel takes it as a __grid_constant__ parameter.
template <class Box> struct TensorMap {
  using T = typename Box::Element;
  CUtensorMap map;

  TensorMap(DenseView<const T> matrix) {
    if (!is_packet_aligned(matrix))
      throw std::invalid_argument("a tensor map needs rows aligned to 16 bytes");
    const cuuint64_t extent[] = {static_cast<cuuint64_t>(matrix.cols), static_cast<cuuint64_t>(matrix.rows)};
    const cuuint64_t pitch_bytes[] = {matrix.pitch * sizeof(T)};
    const cuuint32_t box[] = {Box::cols, Box::rows};
    const cuuint32_t strides[] = {1, 1};
    const auto type = sizeof(T) == 2   ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                      : sizeof(T) == 4 ? CU_TENSOR_MAP_DATA_TYPE_UINT32
                                       : CU_TENSOR_MAP_DATA_TYPE_UINT64;
    const CUresult status = encoder()(&map, type, 2, const_cast<T*>(matrix.data), extent, pitch_bytes, box,
                                      strides, CU_TENSOR_MAP_INTERLEAVE_NONE, Box::swizzle,
                                      CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    if (status != CUDA_SUCCESS)
      throw std::runtime_error(cat("cuTensorMapEncodeTiled failed with ", static_cast<int>(status)));
  }

#if __CUDA_ARCH__ >= 900
  // Starts copying the box with that corner. Its bytes count at `landed` as they arrive.
  __device__ void copy(Box& box, int row, int col, Mbarrier& landed) const {
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
        "[%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(&box)),
        "l"(&map), "r"(col), "r"(row), "r"(shared_address(&landed))
        : "memory");
  }
#endif

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  // The same, with one read for all the blocks of a cluster. Each gets the box, and the count, in its own
  // shared memory.
  __device__ void multicast(Box& box, int row, int col, Mbarrier& landed, int blocks) const {
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster "
        "[%0], [%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(&box)),
        "l"(&map), "r"(col), "r"(row), "r"(shared_address(&landed)),
        "h"(static_cast<unsigned short>((1 << blocks) - 1))
        : "memory");
  }
#endif

 private:
  // It is looked up, not linked, so that the program starts on a machine without a driver.
  static auto* encoder() {
    void* function = nullptr;
#if CUDART_VERSION >= 12050
    CUDA_CHECK(
        cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, cudaEnableDefault));
#else
    CUDA_CHECK(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &function, cudaEnableDefault));
#endif
    if (function == nullptr) throw Skip("the driver has no tensor maps");
    return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
  }
};

}  // namespace dwarfbench
