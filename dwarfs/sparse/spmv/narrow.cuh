// Narrow slices on the GPU, for cuda-8-narrow and for kernels that do more than multiply.
#pragma once

#include "dwarfs/sparse/spmv/device.cuh"
#include "dwarfs/sparse/spmv/narrow.hpp"

namespace dwarfbench::spmv {

// A step is one entry from each of a slice's rows.
template <class T, class Offset> struct NarrowView {
  Index rows;
  const Index* first_steps;
  const Column* bases;
  const Offset* offsets;
  const T* values;

  // A warp takes the 32 rows of a slice.
  __device__ T row_times(Index row, const T* x) const {
    const Index first = first_steps[row / warp_size];
    const auto steps = static_cast<int>(first_steps[row / warp_size + 1] - first);
    const Column* base = bases + first;
    const Offset* offset = offsets + (first * warp_size + lane_id());
    const T* value = values + (first * warp_size + lane_id());

    T sum = 0;
#pragma unroll 8
    for (int j = 0; j < steps; ++j, ++base, offset += warp_size, value += warp_size) {
      sum += __ldcs(value) * x[__ldg(base) + __ldcs(offset)];
    }
    return sum;
  }
};

// Throws Skip where the padding would be too much.
template <class T> class NarrowOnDevice {
 public:
  // Shorter offsets mean more steps where columns are scattered, so the width with fewer bytes is taken.
  explicit NarrowOnDevice(const Csr<T>& a) : rows_(a.owned.size()) {
    const Array<Index> with_one_byte = plan_steps<std::uint8_t, warp_size>(a);
    const Array<Index> with_two_bytes = plan_steps<std::uint16_t, warp_size>(a);
    one_byte_ = with_one_byte.end()[-1] * (sizeof(T) + 1) <= with_two_bytes.end()[-1] * (sizeof(T) + 2);
    one_byte_ ? fill<std::uint8_t>(a, with_one_byte) : fill<std::uint16_t>(a, with_two_bytes);
  }

  // Calls use(view), with the NarrowView of the width that was taken.
  template <class Use> auto with_view(Use use) const {
    return one_byte_ ? use(view<std::uint8_t>()) : use(view<std::uint16_t>());
  }

 private:
  template <class Offset> void fill(const Csr<T>& a, const Array<Index>& first_steps) {
    require_little_padding("narrow slices", first_steps.end()[-1] * warp_size, a.stored());
    const NarrowSteps<T, Offset, warp_size> host(a, first_steps);
    first_steps_ = DeviceBuffer<Index>(first_steps);
    bases_ = DeviceBuffer<Column>(host.bases);
    offsets_ = DeviceBuffer<std::byte>(std::as_bytes(std::span(host.offsets)));
    values_ = DeviceBuffer<T>(host.values);
  }

  template <class Offset> NarrowView<T, Offset> view() const {
    return {rows_, first_steps_.data(), bases_.data(), reinterpret_cast<const Offset*>(offsets_.data()),
            values_.data()};
  }

  Index rows_;
  bool one_byte_;
  DeviceBuffer<Index> first_steps_;
  DeviceBuffer<Column> bases_;
  DeviceBuffer<std::byte> offsets_;
  DeviceBuffer<T> values_;
};

}  // namespace dwarfbench::spmv
