// A thread a batch and a vector lane a path, with the same counter-based numbers as the top rungs.

#include "dwarfs/monte_carlo/options/price.hpp"
#include "dwarfs/monte_carlo/options/random.hpp"
#include "dwarfs/monte_carlo/scramble_lanes.hpp"
#include "dwarfs/monte_carlo/series.hpp"

namespace dwarfbench::options {
namespace {

// Paths that advance together. Each loop over them is short and simple, so the compiler vectorizes it and the
// processor overlaps its iterations.
template <class T, bool Asian, class Unit> class Bundle {
 public:
  static constexpr int width = 64;

  Bundle(const Terms<T>& terms, int count) : terms_(terms), count_(count) {}

  void draw(std::uint64_t seed, Index option, Index first_path, int draw) {
    alignas(64) std::uint64_t bits[4][width];
    for (int lane = 0; lane < lanes(); ++lane) {
      bits[0][lane] = first_path + lane;
      bits[1][lane] = first_path >> 32;
      bits[2][lane] = draw;
      bits[3][lane] = option;
    }
    scramble_lanes<Unit>(bits, lanes(), seed);
    for (int lane = 0; lane < lanes(); ++lane) {
      std::uint32_t words[4];
      for (int i = 0; i < 4; ++i) words[i] = static_cast<std::uint32_t>(bits[i][lane]);
      const Draw<T> shocks = normals<Math>(words, terms_.deviation);
      for (int i = 0; i < Draw<T>::size; ++i) shocks_[i][lane] = shocks.normal[i];
    }
  }

  void step(int shock) {
    advance([&](auto& path, int lane) { path.step(terms_, shocks_[shock][lane], Asian); });
  }

  void two_short_steps(int shock) {
    advance([&](auto& path, int lane) {
      path.two_short_steps(terms_, shocks_[shock][lane], shocks_[shock + 1][lane]);
    });
  }

  Payoffs payoffs() const {
    Payoffs each[width];
    for (int lane = 0; lane < lanes(); ++lane) each[lane] = path_in(lane).payoffs(terms_, Asian);
    Payoffs sum{};
    for (int lane = 0; lane < count_; ++lane) sum += each[lane];
    return sum;
  }

 private:
  using Math = SeriesMath<T>;

  int lanes() const { return (count_ + 15) & ~15; }  // whole vectors
  Path<T, Math> path_in(int lane) const {
    return {log_price_[lane], sum_of_logs_[lane], sum_of_prices_[lane]};
  }

  template <class Move> void advance(Move move) {
    for (int lane = 0; lane < lanes(); ++lane) {
      Path<T, Math> path = path_in(lane);
      move(path, lane);
      log_price_[lane] = path.log_price;
      sum_of_logs_[lane] = path.sum_of_logs;
      sum_of_prices_[lane] = path.sum_of_prices;
    }
  }

  alignas(64) T shocks_[Draw<T>::size][width];
  T log_price_[width] = {};
  T sum_of_logs_[width] = {};
  T sum_of_prices_[width] = {};
  Terms<T> terms_;
  int count_;
};

template <bool Asian, class Unit, class T> Payoffs simulate_batch(const Job<T>& job, Index slot) {
  constexpr Index width = Bundle<T, Asian, Unit>::width;
  const Simulation::Batch batch = job.batch_in(slot);
  const bool in_pairs = Asian && job.terms[batch.option].has_short_steps();
  Payoffs sum{};
  for (Index first = 0; first < batch.paths.size(); first += width) {
    Bundle<T, Asian, Unit> bundle(job.terms[batch.option], std::min(width, batch.paths.size() - first));
    for (int step = 0; step < job.steps; ++step) {
      if (step % Draw<T>::size == 0)
        bundle.draw(job.seed, batch.option, batch.paths.begin + first, step / Draw<T>::size);
      if (in_pairs && step + 1 < job.steps) {
        bundle.two_short_steps(step++ % Draw<T>::size);
      } else {
        bundle.step(step % Draw<T>::size);
      }
    }
    sum += bundle.payoffs();
  }
  return sum;
}

template <class T> struct Omp : CpuVariant<Options, T> {
  explicit Omp(const Simulation& simulation) : simulation(simulation) {}

  void run(const Portfolio& in, Valuation& out) override {
    const auto terms = terms_of<T>(in.options, simulation.steps);
    price_on_cpu(Job<T>{simulation, in.seed, terms.data(), out.sums.data(), out.prices.data()});
    out.generator = philox_by_path;
  }

  const Simulation& simulation;
};

const auto registered = add_reference<Options, Omp>({
    .name = "omp",
    .idea = "a thread a batch and a vector lane a path, with polynomial maths",
});

}  // namespace

template <class T> void price_on_cpu(const Job<T>& job) {
  const Index batches = job.owned.size();
#pragma omp parallel
  {
#pragma omp for schedule(guided)
    for (Index slot = 0; slot < job.slots(); ++slot) {
      job.sums[slot] = with_best_isa([&]<class Unit>(Unit) {
        return job.asian ? simulate_batch<true, Unit>(job, slot) : simulate_batch<false, Unit>(job, slot);
      });
    }
#pragma omp for schedule(static)
    for (Index option = 0; option < job.options; ++option) {
      Payoffs total{};
      for (Index batch = 0; batch < batches; ++batch) total += job.sums[option * batches + batch];
      job.set_price(option, total);
    }
  }
}

template void price_on_cpu(const Job<float>&);
template void price_on_cpu(const Job<double>&);

}  // namespace dwarfbench::options
