// CSR, or narrow slices where those take fewer bytes, with the rows shared out by their count of entries.
//
// Memory is the limit, so each thread reads one contiguous part of the matrix, and asks for it well ahead.

#include <omp.h>

#include "common/cpu/simd.hpp"
#include "dwarfs/sparse/spmv/multiply.hpp"
#include "dwarfs/sparse/spmv/narrow.hpp"
#include "dwarfs/sparse/spmv/spmv.hpp"
#include "dwarfs/sparse/thread_sum.hpp"

namespace dwarfbench::spmv {
namespace {

constexpr int lanes = 8;      // rows of a narrow slice
constexpr Index ahead = 512;  // entries

// The first row at which rows and entries together reach `cost`.
Index row_at_cost(const Index* row_offsets, Index rows, Index cost) {
  Range candidates{0, rows};
  while (candidates.size() > 0) {
    const Index middle = candidates.begin + candidates.size() / 2;
    candidates = middle + row_offsets[middle] < cost ? Range{middle + 1, candidates.end}
                                                     : Range{candidates.begin, middle};
  }
  return candidates.begin;
}

// This thread's rows, or likewise its slices.
Range own_rows(const Index* row_offsets, Index rows) {
  const Range cost = share_of(rows + row_offsets[rows], omp_get_thread_num(), omp_get_num_threads());
  return {row_at_cost(row_offsets, rows, cost.begin), row_at_cost(row_offsets, rows, cost.end)};
}

template <bool WithDot, class T> double multiply_rows(CsrView<T> a, Range rows, const T* x, T* y) {
  constexpr int chains = 4;  // independent sums, so that no addition waits for the last
  double dot = 0;
  for (Index row = rows.begin; row < rows.end; ++row) {
    T sums[chains] = {};
    Index i = a.row_offsets[row];
    const Index end = a.row_offsets[row + 1];
    for (; i + chains <= end; i += chains) {
      __builtin_prefetch(a.values + i + ahead);
      __builtin_prefetch(a.columns + i + ahead);
      for (int c = 0; c < chains; ++c) sums[c] += a.values[i + c] * x[a.columns[i + c]];
    }
    for (; i < end; ++i) sums[0] += a.values[i] * x[a.columns[i]];
    y[row] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    if (WithDot) dot += double{x[row]} * y[row];
  }
  return dot;
}

template <class T>
void multiply_slice(const NarrowSteps<T, std::uint8_t, lanes>& a, Range steps, const T* x, std::span<T> y) {
  constexpr int into_l2 = 2;
  T sums[lanes] = {};
  for (Index step = steps.begin; step < steps.end; ++step) {
    const T* values = &a.values[step * lanes];
    const std::uint8_t* offsets = &a.offsets[step * lanes];
    const T* near = x + a.bases[step];
    __builtin_prefetch(values + ahead, 0, into_l2);
    __builtin_prefetch(offsets + ahead, 0, into_l2);
    for (int lane = 0; lane < lanes; ++lane) sums[lane] += values[lane] * near[offsets[lane]];
  }
  for (int lane = 0; lane < lanes; ++lane) {
    if (lane < std::ssize(y)) y[lane] = sums[lane];
  }
}

template <class T> struct Reference : CpuVariant<Spmv, T> {
  explicit Reference(const Csr<T>& matrix) : a(matrix) {}
  void run(const Source<T>& in, Image<T>& out) override { a.multiply(in.x.data(), out.y.data()); }

  CpuMatrix<T> a;
};

const auto registered = add_reference<Spmv, Reference>({
    .name = "omp",
    .idea = "CSR or narrow slices, with equal counts of entries for all threads",
    .techniques = {Technique::load_balancing, Technique::prefetching, Technique::loop_unrolling,
                   Technique::compress_data},
    .beats_model = "narrow slices have column numbers of one byte, and the model counts four",
});

}  // namespace

template <class T> void multiply_on_cpu(CsrView<T> a, const T* x, T* y) {
#pragma omp parallel
  {
    const Range rows = own_rows(a.row_offsets, a.rows);
    with_best_isa([=](auto) { multiply_rows<false>(a, rows, x, y); });
  }
}

template <class T> struct CpuMatrix<T>::Narrow {
  NarrowSteps<T, std::uint8_t, lanes> steps;
  Array<Index> first_steps;

  Narrow(const Csr<T>& a, Array<Index> plan) : steps(a, plan), first_steps(std::move(plan)) {}
};

template <class T> CpuMatrix<T>::CpuMatrix(const Csr<T>& a) : csr_(a.view()) {
  Array<Index> plan = plan_steps<std::uint8_t, lanes>(a);
  constexpr Index step_bytes = sizeof(Column) + lanes * (1 + sizeof(T));
  constexpr Index entry_bytes = sizeof(Column) + sizeof(T);
  if (plan.end()[-1] * step_bytes < a.stored() * entry_bytes)
    narrow_ = std::make_unique<Narrow>(a, std::move(plan));
}

template <class T> CpuMatrix<T>::~CpuMatrix() = default;

template <class T> template <bool WithDot> double CpuMatrix<T>::multiply_own_rows(const T* x, T* y) const {
  if (!narrow_) {
    const Range rows = own_rows(csr_.row_offsets, csr_.rows);
    return with_best_isa([=, a = csr_](auto) { return multiply_rows<WithDot>(a, rows, x, y); });
  }
  // On a Xeon with AVX-512, one stream of addresses keeps too few misses in flight, so a thread takes turns
  // among several. On an EPYC with AVX2, several are slower than one.
  const int streams = best_isa() == Isa::avx512 ? 4 : 1;
  const Array<Index>& first_steps = narrow_->first_steps;
  const Range own = own_rows(first_steps.data(), first_steps.size() - 1);
  const Index length = ceil_div(own.size(), streams);
  return with_best_isa([&](auto) {
    double dot = 0;
    for (Index turn = 0; turn < length; ++turn) {
      for (Index slice = own.begin + turn; slice < own.end; slice += length) {
        const Range rows{slice * lanes, std::min((slice + 1) * lanes, csr_.rows)};
        multiply_slice(narrow_->steps, {first_steps[slice], first_steps[slice + 1]}, x,
                       {y + rows.begin, y + rows.end});
        for (Index row = rows.begin; WithDot && row < rows.end; ++row) dot += double{x[row]} * y[row];
      }
    }
    return dot;
  });
}

template <class T> void CpuMatrix<T>::multiply(const T* x, T* y) const {
#pragma omp parallel
  multiply_own_rows<false>(x, y);
}

template <class T> double CpuMatrix<T>::multiply_and_dot(const T* x, T* y) const {
  return sparse::sum_over_threads([&] { return multiply_own_rows<true>(x, y); });
}

template void multiply_on_cpu(CsrView<float>, const float*, float*);
template void multiply_on_cpu(CsrView<double>, const double*, double*);
template class CpuMatrix<float>;
template class CpuMatrix<double>;

}  // namespace dwarfbench::spmv
