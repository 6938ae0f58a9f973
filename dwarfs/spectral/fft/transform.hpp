// The best transforms of this workload, for others to call. Plan once; each call of the result transforms the
// whole batch. `in` and `out` are distinct, contiguous arrays of (real, imaginary) pairs, aligned to a pair.
// Calls on one object share its scratch memory, so they must not overlap.
#pragma once

#include <functional>

#include "dwarfs/spectral/fft/fft.hpp"

namespace dwarfbench::fft {

template <class T> using CpuTransform = std::function<void(const T* in, T* out)>;
template <class T> using GpuTransform = std::function<void(const T* in, T* out, cudaStream_t stream)>;

template <class T> CpuTransform<T> plan_on_cpu(const Dimensions& shape);
template <class T> GpuTransform<T> plan_on_gpu(const Dimensions& shape);

// For a thread of a team, which needs a plan of its own.
template <class T> CpuTransform<T> plan_on_one_core(const Dimensions& shape);

// Transforms the columns of a row-major matrix, in one pass, which may be in place. That suits columns of up
// to a few thousand points.
template <class T> CpuTransform<T> plan_columns_on_cpu(Index rows, Index cols, bool inverse);

}  // namespace dwarfbench::fft
