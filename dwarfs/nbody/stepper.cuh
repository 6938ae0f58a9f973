// A simulation on the GPU: the bodies, their copies and the time step. A rung supplies the accelerations.
#pragma once

#include "common/gpu/buffer.cuh"
#include "common/gpu/launch.cuh"
#include "common/workload/variant.hpp"
#include "dwarfs/nbody/simulation.hpp"

namespace dwarfbench::nbody {

template <class T> struct Motion {
  Vec3<T>* position;
  Vec3<T>* velocity;
};

// Symplectic Euler: the position moves by the new velocity. `from` and `to` may be the same.
template <class T>
__global__ void kick_and_drift(Index n, T dt, const Vec3<T>* acceleration, Motion<T> from, Motion<T> to) {
  const Index i = global_thread();
  if (i >= n) return;
  const Vec3<T> velocity = from.velocity[i] + acceleration[i] * dt;
  to.velocity[i] = velocity;
  to.position[i] = from.position[i] + velocity * dt;
}

template <class W, class T> class Stepper : public GpuVariant<W, T> {
 public:
  explicit Stepper(const Simulation& simulation) : simulation_(simulation) {}

  void upload(const Bodies<T>& in) override {
    start_position_.upload(in.position);
    start_velocity_.upload(in.velocity);
    mass_.upload(in.mass);
  }
  void run(cudaStream_t stream) override {
    constexpr int threads = 256;
    const auto [n, steps, dt, softening] = simulation_;
    Motion<T> from{start_position_.data(), start_velocity_.data()};
    const Motion<T> to{position_.data(), velocity_.data()};
    for (Index step = 0; step < steps; ++step, from = to) {
      accelerate({n, from.position, mass_.data(), static_cast<T>(softening * softening)},
                 acceleration_.data(), stream);
      kick_and_drift<T>
          <<<blocks_for(n, threads), threads, 0, stream>>>(n, dt, acceleration_.data(), from, to);
    }
  }
  void download(typename W::template Output<T>& out) override {
    position_.download(out.position);
    velocity_.download(out.velocity);
    acceleration_.download(out.acceleration);
  }
  std::vector<DeviceBytes> outputs() override {
    return {position_.bytes(), velocity_.bytes(), acceleration_.bytes()};
  }

 private:
  virtual void accelerate(const PointMasses<T>& bodies, Vec3<T>* acceleration, cudaStream_t stream) = 0;

  const Simulation& simulation_;
  DeviceBuffer<Vec3<T>> start_position_{simulation_.n};
  DeviceBuffer<Vec3<T>> start_velocity_{simulation_.n};
  DeviceBuffer<T> mass_{simulation_.n};
  DeviceBuffer<Vec3<T>> position_{simulation_.n};
  DeviceBuffer<Vec3<T>> velocity_{simulation_.n};
  DeviceBuffer<Vec3<T>> acceleration_{simulation_.n};
};

}  // namespace dwarfbench::nbody
