// A stored factor for each mode, and a pass for each axis.
//
// One step's decay is computed once for every mode. A step multiplies the spectrum by it in place, and writes
// a copy for the inverse transform, whose three passes are fft's. Nothing here is short of arithmetic: in
// Nsight Compute, add up the DRAM traffic, which by count is 152 bytes a point and step.

#include "dwarfs/spectral/ft/planned.cuh"

namespace dwarfbench::ft {
namespace {

constexpr int threads = 256;

__global__ void store_factors(Box box, double* factors) {
  const Index i = global_thread();
  if (i >= box.points()) return;
  factors[i] = exp(decay_rate(box, i % box.nx, box.nx) + decay_rate(box, i / box.nx % box.ny, box.ny) +
                   decay_rate(box, i / box.plane(), box.nz));
}

__global__ void evolve_in_place(Index points, const double* factors, double scale, Point* spectrum,
                                Point* evolved) {
  const Index i = global_thread();
  if (i >= points) return;
  const Point decayed = spectrum[i].scaled(factors[i]);
  spectrum[i] = decayed;
  evolved[i] = decayed.scaled(scale);
}

template <class T> struct Stored : Planned {
  explicit Stored(const Box& box)
      : Planned(box, plan_by_axes), factors(box.points()), blocks(blocks_for(box.points(), threads)) {
    store_factors<<<blocks, threads>>>(box, factors.data());
  }

  void advance(int /*step*/, cudaStream_t stream) override {
    evolve_in_place<<<blocks, threads, 0, stream>>>(box.points(), factors.data(), 1.0 / box.points(),
                                                    as_complex(spectrum.data()), as_complex(evolved.data()));
    inverse(evolved.data(), field.data(), stream);
  }

  DeviceBuffer<double> factors;
  unsigned blocks;
};

const auto registered = add_rung<Ft, Stored>({
    .name = "cuda-1-stored",
    .idea = "a stored factor for each mode, and a pass for each axis",
    .techniques = {Technique::precompute},
    .kernels = {"evolve_in_place", "power_of_two_pass", "add_up_checksum"},
});

}  // namespace
}  // namespace dwarfbench::ft
