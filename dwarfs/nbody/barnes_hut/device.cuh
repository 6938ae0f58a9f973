// What the rungs share: each step builds the tree anew on the GPU. A rung supplies the walk.
#pragma once

#include "common/gpu/rsqrt.cuh"
#include "dwarfs/nbody/barnes_hut/builder.hpp"
#include "dwarfs/nbody/stepper.cuh"

namespace dwarfbench::barnes_hut {

// From build_on_gpu.cuh.
template <class T> Index scratch_bytes_for(Index n);
template <class T> void build_on_gpu(const Builder<T>& builder, DeviceBytes scratch, cudaStream_t stream);

// A node as one body sees it.
template <class T> struct Sighting {
  Vec3<T> apart;
  T squared;

  __device__ Sighting(Vec3<T> target, Vec3<T> centre) : apart(centre - target), squared(apart.squared()) {}

  __device__ bool is_far(const Node<T>& node) const { return squared > node.radius_squared; }
};

// mass / distance^3, from the softened square.
template <class T> __device__ T weight_of(T mass, T squared) {
  const T inverse = fast_rsqrt(squared);
  return mass * (inverse * inverse * inverse);
}

// Without a branch, which would cost more than it skips. A weight that is not wanted may be infinite.
template <class T> __device__ void add_if(bool wanted, Vec3<T>& sum, Vec3<T> apart, T weight) {
  sum += apart * (wanted ? weight : 0);
}

template <class T> class OnDevice : public Stepper<BarnesHut, T> {
  using Base = Stepper<BarnesHut, T>;

 public:
  explicit OnDevice(const TreeSimulation& simulation)
      : Base(simulation),
        memory_(simulation),
        scratch_(scratch_bytes_for<T>(simulation.n)),
        previous_position_(simulation.n) {}

  void download(LastStep<T>& out) override {
    Base::download(out);
    previous_position_.download(out.previous_position);
  }
  std::vector<DeviceBytes> outputs() override {
    std::vector<DeviceBytes> all = Base::outputs();
    all.push_back(previous_position_.bytes());
    return all;
  }

 private:
  virtual void walk(const Tree<T>& tree, const Vec3<T>* position, Vec3<T>* acceleration,
                    cudaStream_t stream) = 0;

  void accelerate(const PointMasses<T>& bodies, Vec3<T>* acceleration, cudaStream_t stream) override {
    CUDA_CHECK(cudaMemcpyAsync(previous_position_.data(), bodies.position, previous_position_.bytes().size(),
                               cudaMemcpyDeviceToDevice, stream));
    const Builder<T> builder = memory_.builder(bodies);
    build_on_gpu(builder, scratch_.bytes(), stream);
    walk(builder.tree(), bodies.position, acceleration, stream);
  }

  TreeMemory<T, DeviceBuffer> memory_;
  DeviceBuffer<std::byte> scratch_;
  DeviceBuffer<Vec3<T>> previous_position_;
};

}  // namespace dwarfbench::barnes_hut
