// What the rungs share: a thread's photon, the tallies in device memory, and the copies.
#pragma once

#include "common/gpu/buffer.cuh"
#include "common/gpu/launch.cuh"
#include "dwarfs/monte_carlo/math.cuh"
#include "dwarfs/monte_carlo/photon/transport.hpp"
#include "dwarfs/monte_carlo/scramble.hpp"

namespace dwarfbench::photon {

using monte_carlo::FastMath;
using monte_carlo::LibraryMath;

// A photon on its way. Its random numbers follow from its number and its count of events, and nothing else.
template <class T, class Math> class Walk {
 public:
  __device__ Walk(const Scene<T>& scene, Index number)
      : photon_(Photon<T, Math>::launched(scene)), bulk_(scene.media[0].bulk), number_(number) {}

  __device__ bool has_ended() const { return photon_.weight == 0; }

  template <class Tally> __device__ void take_event(const Scene<T>& scene, Tally& tally) {
    std::uint32_t words[4] = {static_cast<std::uint32_t>(number_), static_cast<std::uint32_t>(number_ >> 32),
                              events_++, 0};
    monte_carlo::scramble(words, scene.seed);
    const Dice dice{words[0], words[1], words[2], words[3]};
    const T distance = photon_.flight(bulk_, dice);
    if (photon_.would_leave(bulk_, distance)) {
      photon_.meet_boundary(scene, layer_, dice, tally);
      bulk_ = scene.media[layer_].bulk;
    } else {
      tally.add(photon_.collide(scene, bulk_, distance, dice));
    }
    if (photon_.is_spent(events_)) photon_.judge(events_, dice, tally);
  }

 private:
  Photon<T, Math> photon_;
  Bulk<T> bulk_;
  Index number_;
  std::uint32_t events_ = 0;
  int layer_ = 0;
};

struct GlobalTallies {
  Index* weights;

  __device__ void add(int tally, unsigned long long weight) const {
    atomicAdd(reinterpret_cast<unsigned long long*>(weights + tally), weight);
  }
  __device__ void add(Deposit deposit) const { add(deposit.tally, deposit.weight); }
};

template <class T> __global__ void start_tallies(const Scene<T> scene, GlobalTallies tallies) {
  const Index tally = global_thread();
  if (tally < scene.tallies()) tallies.weights[tally] = tally == specular ? scene.specular_weight() : 0;
}

template <class T> class OnDevice : public GpuVariant<PhotonTransport, T> {
 public:
  explicit OnDevice(const Experiment& experiment) : experiment_(experiment) {}

  void upload(const Tissue& in) override {
    media_.upload(media_of<T>(in));
    scene_ = {experiment_, in, media_.data()};
  }
  void run(cudaStream_t stream) override {
    const GlobalTallies tallies{weights_.data()};
    start_tallies<<<blocks_for(weights_.size(), 256), 256, 0, stream>>>(scene_, tallies);
    launch(scene_, tallies, stream);
  }
  void download(Tallies& out) override { weights_.download(out.weights); }
  std::vector<DeviceBytes> outputs() override { return {weights_.bytes()}; }

 private:
  virtual void launch(const Scene<T>& scene, GlobalTallies tallies, cudaStream_t stream) = 0;

  const Experiment& experiment_;
  DeviceBuffer<Medium<T>> media_{experiment_.layers};
  DeviceBuffer<Index> weights_{experiment_.tallies()};
  Scene<T> scene_;
};

}  // namespace dwarfbench::photon
