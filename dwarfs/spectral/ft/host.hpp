// What the CPU variants share: the spectrum, and the loop over the steps.
#pragma once

#include "common/cpu/simd.hpp"
#include "dwarfs/spectral/ft/evolution.hpp"

namespace dwarfbench::ft {

class OnHost : public CpuVariant<Ft, double> {
 public:
  explicit OnHost(const Box& box) : box(box), spectrum(2 * box.points(), 0), tables_(Decay::tables(box)) {}

  void run(const Initial& in, Solution& out) final {
    transform_forward(in.u);
    for (int step = 0; step < box.steps; ++step) {
      advance(Decay::of_step(box, tables_.data(), step), out.field);
      Point checksum{};
      for (int j = 1; j <= checksum_points; ++j)
        checksum = checksum + as_complex(out.field.data())[checksum_place(box, j)];
      as_complex(out.checksums.data())[step] = checksum;
    }
  }

 protected:
  // Row y of plane z of the spectrum, decayed, into row y of `plane`.
  void evolve_row(const Decay& decay, int z, int y, double* plane) const {
    const Point* from = as_complex(spectrum.data()) + z * box.plane() + y * box.nx;
    Point* to = as_complex(plane) + y * box.nx;
    const double of_row = decay.z[z] * decay.y[y];
    with_best_isa([&](auto) {
      for (int x = 0; x < box.nx; ++x) to[x] = from[x].scaled(of_row * decay.x[x]);
    });
  }

  const Box& box;
  Array<double> spectrum;

 private:
  virtual void transform_forward(const Array<double>& u) = 0;
  virtual void advance(const Decay& decay, Array<double>& field) = 0;

  std::vector<double> tables_;
};

}  // namespace dwarfbench::ft
