// The rows of a strip on their way through a block: in from memory, from warp to warp, and out again.
#pragma once

#include "common/gpu/async_copy.cuh"
#include "dwarfs/grid/hotspot/device.cuh"

namespace dwarfbench::hotspot {

// The steps that one warp takes, and also the rows in a batch.
inline constexpr int leg = 4;

// An odd count of packets puts neighbouring lanes on different banks of shared memory.
inline constexpr int lane_packets = 3;
template <class T> using WideRow = Packet<T, lane_packets * Packet<T>::size>;

// Batches of rows in shared memory. A batch stays in its slot, and is overwritten as it advances. In tick t,
// batch t is fetched, warp w works on batch t - 1 - w, and batch t - 1 - Warps is stored. Without `Powered`,
// the belt carries the temperature alone.
template <class T, int Warps, bool Powered> class Belt {
  using Row = WideRow<T>;
  using Batch = Row[leg][warp_size];

  // A warp's result lies `leg` rows, or one batch, above its input. So each warp reads the power two batches
  // behind the warp before, and the power has to stay longer.
  static constexpr int temperature_slots = Warps + 2;
  static constexpr int power_slots = Powered ? 2 * Warps : 0;

 public:
  static constexpr int steps = Warps * leg;
  static constexpr int inner_cols = warp_size * Row::size - 2 * steps;
  static constexpr int extra_rows = 2 * steps + (Warps + 1) * leg;  // the halo, and the time on the belt
  static constexpr int shared_bytes = (temperature_slots + power_slots) * sizeof(Batch);
  static_assert(steps <= gpu_margin && leg % Warps == 0);

  __device__ Belt(const Pass<T>& pass, int height) : pass_(pass) {
    const Corner corner = tile_corner(pass.to.cols, height, inner_cols);
    const Index top = pass.rows.begin + corner.row;
    rows_ = static_cast<int>(min(Index{height}, pass.rows.end - top));
    cols_ = static_cast<int>(min(Index{inner_cols}, pass.to.cols - corner.col));
    temperature_ = &pass.from(top + warp_ - steps, corner.col + lane_col());
    power_ = &pass.power(top + warp_ - steps, corner.col + lane_col());
    output_ = &pass.to(top + warp_ - extra_rows, corner.col + lane_col());
  }

  __device__ int ticks() const { return static_cast<int>(ceil_div(rows_ + extra_rows, leg)); }

  // The whole block calls this. Each warp fetches whole rows.
  __device__ void start_tick(int tick) {
    wait_for_copies<0>();
    __syncthreads();  // the newest batch has arrived, and every warp has finished with its last one
    tick_ = tick;
#pragma unroll
    for (int i = 0; i < leg; i += Warps) {
      if (tick * leg + i + warp_ >= rows_ + 2 * steps) break;
      fetch(temperatures(0)[i + warp_], temperature_);
      if constexpr (Powered) fetch(powers(0)[i + warp_], power_);
      temperature_ += Warps * pass_.from.pitch;
      power_ += Warps * pass_.power.pitch;
    }
    commit_copies();
  }

  // Each warp stores whole rows, less their halo: a negative column is a huge unsigned one. The last packet
  // of a row may reach into the margin.
  __device__ void store_finished() {
#pragma unroll
    for (int i = 0; i < leg; i += Warps) {
      const int row = tick_ * leg + i + warp_ - extra_rows;
      const T* from = reinterpret_cast<const T*>(temperatures(Warps + 1)[i + warp_]) + steps + lane_col();
      const unsigned cols = row >= 0 && row < rows_ ? cols_ : 0;
#pragma unroll
      for (int p = 0; p < lane_packets; ++p) {
        const auto cells = Packet<T>::load(from + p * sweep);
        if (static_cast<unsigned>(lane_col() + p * sweep) < cols) cells.store_global(output_ + p * sweep);
      }
      output_ += Warps * pass_.to.pitch;
    }
  }

  // This lane's cells in row i of its warp's batch.
  __device__ Row& temperature(int i) const { return temperatures(1 + warp_)[i][lane_id()]; }
  __device__ const Row& power(int i) const { return powers(1 + 2 * warp_)[i][lane_id()]; }

 private:
  // The batch that was fetched `age` ticks ago. Before the first one arrives, its slot holds rubbish that
  // reaches no result.
  __device__ Batch& temperatures(int age) const { return slot<temperature_slots>(0, age); }
  __device__ Batch& powers(int age) const { return slot<power_slots>(temperature_slots, age); }
  template <unsigned Slots> __device__ Batch& slot(int first, int age) const {
    return dynamic_shared<Batch>()[first + (tick_ + Slots - age) % Slots];
  }

  // To and from memory, neighbouring lanes move neighbouring packets, so a row takes several sweeps. Columns
  // count from the strip's first own one.
  static constexpr int sweep = warp_size * Packet<T>::size;
  __device__ static int lane_col() { return lane_id() * Packet<T>::size - steps; }

  // The last strip may run on through the margin into the rows below, which reach no result.
  __device__ static void fetch(Row* to, const T* from) {
#pragma unroll
    for (int p = 0; p < lane_packets; ++p) {
      copy_async(reinterpret_cast<Packet<T>*>(to) + p * warp_size + lane_id(),
                 reinterpret_cast<const Packet<T>*>(from + p * sweep));
    }
  }

  const Pass<T>& pass_;
  // The shuffle shows the compiler that all lanes hold one value, and so take the same branches.
  const int warp_ = __shfl_sync(all_lanes, threadIdx.x / warp_size, 0);
  const T* temperature_;
  const T* power_;
  T* output_;
  int rows_;
  int cols_;
  int tick_ = 0;
};

}  // namespace dwarfbench::hotspot
