// What the GPU variants share: the buffers and their copies.
#pragma once

#include "common/gpu/buffer.cuh"
#include "dwarfs/monte_carlo/math.cuh"
#include "dwarfs/monte_carlo/options/random.hpp"
#include "dwarfs/monte_carlo/options/sums.cuh"

namespace dwarfbench::options {

template <class T, Generator Source> class OnDevice : public GpuVariant<Options, T> {
 public:
  explicit OnDevice(const Simulation& simulation)
      : terms_(simulation.options),
        sums_(simulation.slots()),
        prices_(simulation.options),
        job_{simulation, 0, terms_.data(), sums_.data(), prices_.data()} {}

  void upload(const Portfolio& in) override {
    terms_.upload(terms_of<T>(in.options, job_.steps));
    job_.seed = in.seed;
  }
  void run(cudaStream_t stream) override { price(job_, stream); }
  void download(Valuation& out) override {
    sums_.download(out.sums);
    prices_.download(out.prices);
    out.generator = Source;
  }
  std::vector<DeviceBytes> outputs() override { return {sums_.bytes(), prices_.bytes()}; }

 private:
  virtual void price(const Job<T>& job, cudaStream_t stream) = 0;

  DeviceBuffer<Terms<T>> terms_;
  DeviceBuffer<Payoffs> sums_;
  DeviceBuffer<Payoffs> prices_;
  Job<T> job_;
};

// The payoffs of one path, whose standard normal numbers come from draw(0), draw(1) and so on.
template <class Math, class T, class Source>
__device__ Payoffs follow_path(const Job<T>& job, Index option, Source draw) {
  const Terms<T> terms = job.terms[option];
  Path<T, Math> path;
  const auto take = [&](const Draw<T> numbers, int count) {
    for (int i = 0; i < Draw<T>::size; ++i) {
      if (i < count) path.step(terms, terms.deviation * numbers.normal[i], job.asian);
    }
  };
  const int whole_draws = job.steps / Draw<T>::size;
#pragma unroll 4
  for (int d = 0; d < whole_draws; ++d) take(draw(d), Draw<T>::size);
  if (const int rest = job.steps % Draw<T>::size; rest > 0) take(draw(whole_draws), rest);
  return path.payoffs(terms, job.asian);
}

// One draw of a path's normal numbers, from where it is and nothing else.
template <class Math, class T>
__device__ Draw<T> counter_draw(const Job<T>& job, Index option, Index path, int draw, T deviation = 1) {
  std::uint32_t words[4] = {static_cast<std::uint32_t>(path), static_cast<std::uint32_t>(path >> 32),
                            static_cast<std::uint32_t>(draw), static_cast<std::uint32_t>(option)};
  scramble(words, job.seed);
  return normals<Math>(words, deviation);
}

}  // namespace dwarfbench::options
