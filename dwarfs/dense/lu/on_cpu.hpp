// The factorization of `omp`, for the hybrid rung to call.
#pragma once

#include "dwarfs/dense/gemm/multiply.hpp"

namespace dwarfbench::lu {

// Factors a matrix that lies by columns, and has at least as many rows as columns.
template <class T> void factor_on_cpu(DenseView<T> columns, Index* pivots, gemm::CpuMultiplier<T>& multiply);

}  // namespace dwarfbench::lu
