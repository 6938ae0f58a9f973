// A vector lane a photon, refilled when its photon ends, and a set of tallies for each thread.

#include <omp.h>

#include <atomic>

#include "dwarfs/monte_carlo/photon/transport.hpp"
#include "dwarfs/monte_carlo/scramble_lanes.hpp"
#include "dwarfs/monte_carlo/series.hpp"

namespace dwarfbench::photon {
namespace {

struct OwnTallies {
  Index* weights;

  void add(Deposit deposit) const { weights[deposit.tally] += deposit.weight; }
};

// Photons that advance together. All are taken to collide, in a loop that vectorizes; the few that meet a
// boundary instead, or are spent, are then put right one by one.
template <class T> class Bundle {
 public:
  Bundle(const Scene<T>& scene, OwnTallies tallies, std::atomic<Index>& launched)
      : scene_(scene), tallies_(tallies), launched_(launched) {
    for (int lane = 0; lane < width; ++lane) start(lane, 0);
    for (int lane = width - 1; lane >= 0; --lane) refill(lane);
  }

  template <class Unit> void run() {
    while (active_ > 0) {
      const int lanes = (active_ + 15) & ~15;  // whole vectors
      for (int lane = 0; lane < lanes; ++lane) {
        bits_[0][lane] = number_[lane];
        bits_[1][lane] = number_[lane] >> 32;
        bits_[2][lane] = events_[lane]++;
        bits_[3][lane] = 0;
      }
      monte_carlo::scramble_lanes<Unit>(bits_, lanes, scene_.seed);
      before_ = now_;
      collide(lanes);

      int unusual[width];
      int count = 0;
      for (int lane = 0; lane < active_; ++lane) {
        tallies_.add({tally_[lane], lost_[lane]});
        unusual[count] = lane;
        count += leaves_[lane] | spent_[lane];
      }
      while (count > 0) put_right(unusual[--count]);
    }
  }

 private:
  using Packet = Photon<T, monte_carlo::SeriesMath<T>>;
  static constexpr int width = 64;
  static constexpr Index claim = 256;  // photons that a thread takes at once

  struct Packets {
    T x[width], y[width], z[width], ux[width], uy[width], uz[width];
    std::uint32_t weight[width];

    Packet get(int i) const { return {x[i], y[i], z[i], ux[i], uy[i], uz[i], weight[i]}; }
    void set(int i, const Packet& p) {
      x[i] = p.x, y[i] = p.y, z[i] = p.z;
      ux[i] = p.ux, uy[i] = p.uy, uz[i] = p.uz;
      weight[i] = p.weight;
    }
  };

  struct Bulks {
    T half_path[width], top[width], thickness[width], isotropy[width], sense[width];
    std::uint32_t absorbed[width];

    Bulk<T> get(int i) const {
      return {half_path[i], top[i], thickness[i], isotropy[i], sense[i], absorbed[i]};
    }
    void set(int i, const Bulk<T>& b) {
      half_path[i] = b.half_path, top[i] = b.top, thickness[i] = b.thickness;
      isotropy[i] = b.isotropy, sense[i] = b.sense, absorbed[i] = b.absorbed;
    }
  };

  Dice dice_of(int lane) const {
    const auto word = [&](int i) { return static_cast<std::uint32_t>(bits_[i][lane]); };
    return {word(0), word(1), word(2), word(3)};
  }

  void collide(int lanes) {
    const Scene<T> scene = scene_;
    for (int lane = 0; lane < lanes; ++lane) {
      Packet photon = before_.get(lane);
      const Bulk<T> bulk = bulks_.get(lane);
      const Dice dice = dice_of(lane);
      const T distance = Packet::flight(bulk, dice);
      const int leaves = photon.would_leave(bulk, distance);
      const Deposit deposit = photon.collide(scene, bulk, distance, dice);
      now_.set(lane, photon);
      tally_[lane] = deposit.tally;
      lost_[lane] = deposit.weight * (1 - leaves);
      leaves_[lane] = leaves;
      spent_[lane] = photon.is_spent(events_[lane]);
    }
  }

  void put_right(int lane) {
    Packet photon = (leaves_[lane] != 0 ? before_ : now_).get(lane);
    int layer = layer_[lane];
    if (leaves_[lane] != 0) photon.meet_boundary(scene_, layer, dice_of(lane), tallies_);
    if (photon.is_spent(events_[lane])) photon.judge(events_[lane], dice_of(lane), tallies_);
    if (photon.weight > 0) {
      place(lane, photon, layer);
    } else {
      refill(lane);
    }
  }

  // When no photon is left, the last lane moves into the gap. It has been seen to, as lanes go from the top.
  void refill(int lane) {
    if (claimed_.size() <= 0) {
      const Index first = launched_.fetch_add(claim, std::memory_order_relaxed);
      claimed_ = {first, std::min(first + claim, scene_.photons)};
    }
    if (claimed_.size() > 0) {
      start(lane, claimed_.begin++);
      return;
    }
    const int last = --active_;
    place(lane, now_.get(last), layer_[last]);
    number_[lane] = number_[last];
    events_[lane] = events_[last];
  }

  void start(int lane, Index number) {
    place(lane, Packet::launched(scene_), 0);
    number_[lane] = number;
    events_[lane] = 0;
  }

  void place(int lane, const Packet& photon, int layer) {
    now_.set(lane, photon);
    layer_[lane] = layer;
    bulks_.set(lane, scene_.media[layer].bulk);
  }

  alignas(64) std::uint64_t bits_[4][width];
  Packets before_;
  Packets now_;
  Bulks bulks_;
  std::uint64_t number_[width];
  std::uint32_t events_[width];
  int layer_[width];
  int tally_[width];
  std::uint32_t lost_[width];
  int leaves_[width];
  int spent_[width];

  const Scene<T>& scene_;
  OwnTallies tallies_;
  std::atomic<Index>& launched_;
  Range claimed_;
  int active_ = width;
};

template <class T> class Omp : public CpuVariant<PhotonTransport, T> {
 public:
  explicit Omp(const Experiment& experiment) : experiment_(experiment), own_(threads_ * pitch_) {}

  void run(const Tissue& in, Tallies& out) override {
    const std::vector<Medium<T>> media = media_of<T>(in);
    const Scene<T> scene(experiment_, in, media.data());
    std::atomic<Index> launched = 0;
#pragma omp parallel num_threads(threads_)
    {
      const OwnTallies tallies{&own_[omp_get_thread_num() * pitch_]};
      std::fill_n(tallies.weights, pitch_, 0);
      with_best_isa([&]<class Unit>(Unit) { Bundle<T>(scene, tallies, launched).template run<Unit>(); });
#pragma omp barrier
#pragma omp for schedule(static)
      for (int tally = 0; tally < scene.tallies(); ++tally) {
        Index sum = tally == specular ? scene.specular_weight() : 0;
        for (int thread = 0; thread < omp_get_num_threads(); ++thread) sum += own_[thread * pitch_ + tally];
        out.weights[tally] = sum;
      }
    }
  }

 private:
  const Experiment& experiment_;
  int threads_ = omp_get_max_threads();
  Index pitch_ = round_up(experiment_.tallies(), 16);  // so that no two threads share a cache line
  Array<Index> own_;
};

const auto registered = add_reference<PhotonTransport, Omp>({
    .name = "omp",
    .idea = "a vector lane a photon, refilled when it ends, and tallies for each thread",
});

}  // namespace
}  // namespace dwarfbench::photon
