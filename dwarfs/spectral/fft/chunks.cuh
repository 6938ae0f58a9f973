// Rung 7's way to run a plan, for the later rungs, which bring kernels of their own.
#pragma once

#include "dwarfs/spectral/fft/tile.cuh"

namespace dwarfbench::fft {

// How long a pass may be, and the step for each.
template <class T> struct Method {
  RadixLimits limits;
  Step<T> (*make_step)(const Tile<T>&);
};

// From rungs 8 and 9. Each falls back on the rung before.
template <class T> Method<T> cluster_method();
template <class T> Step<T> cluster_or_any_step(const Tile<T>& tile);
template <class T> Method<T> rader_method();

using BoundTransform = std::function<void(cudaStream_t)>;

// The result keeps both arrays' addresses, and a reference to the shape.
template <class T>
BoundTransform plan_in_chunks(const Dimensions& shape, const Complex<T>* in, Complex<T>* out,
                              Method<T> method, const Tuning& tuning);

inline std::vector<Tunable> chunk_tunables() { return {{"chunk_kb", {8192, 4096}}, {"branches", {4, 5, 6}}}; }

template <class T> class InChunks : public OnDevice<T> {
 public:
  InChunks(const Dimensions& shape, const Tuning& tuning, Method<T> method)
      : OnDevice<T>(shape), transform_(plan_in_chunks(shape, this->in(), this->out(), method, tuning)) {}

  void run(cudaStream_t stream) override { transform_(stream); }

 private:
  BoundTransform transform_;
};

}  // namespace dwarfbench::fft
