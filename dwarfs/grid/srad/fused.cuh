// A step in one kernel, which also gathers the statistics for the next.
#pragma once

#include "dwarfs/grid/srad/device.cuh"

namespace dwarfbench::srad {
namespace {

// Three sums of squares take turns: a step reads one, adds to the second, and clears the third.
template <class T> struct FusedStep : Step<T> {
  const double* squares;
  double* next_squares;
  double* spare;

  __device__ Diffusivity<T> diffusivity() const { return Diffusivity<T>(*squares * this->per_pixel); }

  // Every thread of the block must call it, with the sum over the pixels that it wrote.
  template <int Threads> __device__ void report(T own_squares) const {
    add_to_sum<Threads>(next_squares, own_squares);
    if (global_thread() == 0) *spare = 0;
  }
};

// The nearest of 0 to extent - 1.
template <class Integer> __device__ Integer clamped(Integer i, Integer extent) {
  return max(Integer{0}, min(i, extent - 1));
}

template <class T> class OneKernel : public OnDevice<T> {
 public:
  using OnDevice<T>::OnDevice;

 private:
  virtual void launch(const FusedStep<T>& step, cudaStream_t stream) = 0;

  void advance(const Step<T>& step, cudaStream_t stream) override {
    if (step.number == 0) {
      sums_.zero(stream);
      sum_squares<<<column_blocks(step.from), column_threads, 0, stream>>>(step.from, sums_.data());
    }
    const auto sum = [&](int ahead) { return sums_.data() + (step.number + ahead) % 3; };
    launch({step, sum(0), sum(1), sum(2)}, stream);
  }

  DeviceBuffer<double> sums_{3};
};

}  // namespace
}  // namespace dwarfbench::srad
