// cusparseSpMV on CSR, with 32-bit indices: past 2^31 entries, cuSPARSE 12.6 fails with 64-bit ones too.
// Setup preprocesses the matrix for each algorithm, tries them, and keeps the faster.
#pragma once

#include <cusparse.h>

#include "common/gpu/buffer.cuh"
#include "common/gpu/stream.cuh"
#include "dwarfs/sparse/narrow_offsets.hpp"

#define CUSPARSE_CHECK(call) DWARFBENCH_CHECK_WITH(cusparseGetErrorString, call)

namespace dwarfbench::sparse {

template <class T> class CusparseMatrix {
  static constexpr cudaDataType type = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;
  static constexpr cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  static constexpr T one = 1;
  static constexpr T zero = 0;

  // Preprocessing is kept in the matrix's descriptor, so each algorithm has its own.
  struct Plan {
    cusparseSpMVAlg_t algorithm;
    const char* name;
    Handle<cusparseSpMatDescr_t, cusparseDestroySpMat> matrix;
    DeviceBuffer<std::byte> workspace;
  };

 public:
  // Setup tries the algorithms on these two vectors, and overwrites them.
  CusparseMatrix(const Csr<T>& a, DeviceBuffer<T>& x, DeviceBuffer<T>& y)
      : row_offsets_(narrow_offsets(a, "cuSPARSE")), columns_(a.columns), values_(a.values) {
    CUSPARSE_CHECK(cusparseCreate(library_.out()));
    CUSPARSE_CHECK(cusparseCreateDnVec(x_vector_.out(), x.size(), x.data(), type));
    CUSPARSE_CHECK(cusparseCreateDnVec(y_vector_.out(), y.size(), y.data(), type));
    x.zero(nullptr);

    double best_s = 0;
    for (Plan& plan : plans_) {
      prepare(plan, a);
      const double seconds = median_seconds([&](cudaStream_t stream) { multiply(plan, stream); }, 3);
      CUSPARSE_CHECK(cusparseSetStream(library_, nullptr));  // that stream is gone
      if (best_ == nullptr || seconds < best_s) best_ = &plan, best_s = seconds;
    }
  }

  void multiply(T* x, T* y, cudaStream_t stream) {
    CUSPARSE_CHECK(cusparseDnVecSetValues(x_vector_, x));
    CUSPARSE_CHECK(cusparseDnVecSetValues(y_vector_, y));
    multiply(*best_, stream);
  }
  std::string note() const { return cat("cuSPARSE was fastest with ", best_->name); }

 private:
  void prepare(Plan& plan, const Pattern& a) {
    constexpr cusparseIndexType_t index = CUSPARSE_INDEX_32I;
    CUSPARSE_CHECK(cusparseCreateCsr(plan.matrix.out(), a.owned.size(), a.cols, values_.size(),
                                     row_offsets_.data(), columns_.data(), values_.data(), index, index,
                                     CUSPARSE_INDEX_BASE_ZERO, type));
    std::size_t bytes = 0;
    CUSPARSE_CHECK(cusparseSpMV_bufferSize(library_, plain, &one, plan.matrix, x_vector_, &zero, y_vector_,
                                           type, plan.algorithm, &bytes));
    plan.workspace = DeviceBuffer<std::byte>(bytes);
#if CUDART_VERSION >= 12040
    CUSPARSE_CHECK(cusparseSpMV_preprocess(library_, plain, &one, plan.matrix, x_vector_, &zero, y_vector_,
                                           type, plan.algorithm, plan.workspace.data()));
#endif
  }

  void multiply(const Plan& plan, cudaStream_t stream) {
    CUSPARSE_CHECK(cusparseSetStream(library_, stream));
    CUSPARSE_CHECK(cusparseSpMV(library_, plain, &one, plan.matrix, x_vector_, &zero, y_vector_, type,
                                plan.algorithm, plan.workspace.data()));
  }

  DeviceBuffer<Column> row_offsets_, columns_;
  DeviceBuffer<T> values_;
  Handle<cusparseHandle_t, cusparseDestroy> library_;
  Handle<cusparseDnVecDescr_t, cusparseDestroyDnVec> x_vector_, y_vector_;
  Plan plans_[2] = {{CUSPARSE_SPMV_CSR_ALG1, "CSR_ALG1"}, {CUSPARSE_SPMV_CSR_ALG2, "CSR_ALG2"}};
  const Plan* best_ = nullptr;
};

inline std::string cusparse_version() { return library_version(cusparseGetProperty); }

}  // namespace dwarfbench::sparse
