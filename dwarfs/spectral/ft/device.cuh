// What the GPU variants share: the arrays, the loop over the steps, and the evolution as a kernel of its own.
#pragma once

#include "common/gpu/block.cuh"
#include "common/gpu/buffer.cuh"
#include "dwarfs/spectral/ft/evolution.hpp"

namespace dwarfbench::ft {

// One block, with a thread for each point.
template <int Threads>
__global__ void __launch_bounds__(Threads) add_up_checksum(Box box, const Point* field, Point* checksum) {
  const Point own = field[checksum_place(box, threadIdx.x + 1)];
  const Point sum{block_total<Threads>(own.re), block_total<Threads>(own.im)};
  if (threadIdx.x == 0) *checksum = sum;
}

// A thread has several points of a plane, and loads them all before it stores any. blockIdx.y is the plane.
template <int Threads, int Points>
__global__ void evolve_by_tables(Box box, Decay decay, const Point* spectrum, Point* evolved) {
  const Index plane_start = blockIdx.y * box.plane();
  const unsigned first = blockIdx.x * Threads * Points + threadIdx.x;
  const unsigned nx = box.nx;
  Point v[Points];
#pragma unroll
  for (int i = 0; i < Points; ++i) {
    if (first + i * Threads < box.plane()) v[i] = spectrum[plane_start + first + i * Threads];
  }
#pragma unroll
  for (int i = 0; i < Points; ++i) {
    const unsigned place = first + i * Threads;
    if (place < box.plane())
      evolved[plane_start + place] =
          v[i].scaled(decay.z[blockIdx.y] * decay.y[place / nx] * decay.x[place % nx]);
  }
}

// No step waits for the host: the checksums stay on the card until the download.
class OnDevice : public GpuVariant<Ft, double> {
 public:
  explicit OnDevice(const Box& box)
      : box(box),
        u(2 * box.points()),
        spectrum(u.size()),
        field(u.size()),
        checksums_(2 * box.steps),
        tables_(Decay::tables(box)) {}

  void upload(const Initial& in) override { u.upload(in.u); }
  void run(cudaStream_t stream) override {
    transform_forward(stream);
    for (int step = 0; step < box.steps; ++step) {
      advance(step, stream);
      add_up_checksum<checksum_points><<<1, checksum_points, 0, stream>>>(
          box, as_complex(field.data()), as_complex(checksums_.data()) + step);
    }
  }
  void download(Solution& out) override {
    field.download(out.field);
    checksums_.download(out.checksums);
  }
  std::vector<DeviceBytes> outputs() override { return {field.bytes(), checksums_.bytes()}; }

 protected:
  Decay decay(int step) const { return Decay::of_step(box, tables_.data(), step); }

  void evolve(int step, double* evolved, cudaStream_t stream) const {
    constexpr int threads = 256;
    constexpr int points = 2;
    evolve_by_tables<threads, points>
        <<<dim3(blocks_for(box.plane(), threads * points), box.nz), threads, 0, stream>>>(
            box, decay(step), as_complex(spectrum.data()), as_complex(evolved));
  }

  const Box& box;
  DeviceBuffer<double> u;
  DeviceBuffer<double> spectrum;
  DeviceBuffer<double> field;

 private:
  virtual void transform_forward(cudaStream_t stream) = 0;  // from u to the spectrum
  virtual void advance(int step, cudaStream_t stream) = 0;  // from the spectrum to the field

  DeviceBuffer<double> checksums_;
  DeviceBuffer<double> tables_;
};

}  // namespace dwarfbench::ft
