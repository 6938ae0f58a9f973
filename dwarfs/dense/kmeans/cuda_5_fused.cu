// Assignment fused with the update.
//
// Two kernels each read all the points, and an atomic addition in shared memory is a loop that lanes with the
// same cluster take in turn. Here a warp brings 32 points on chip, labels them, and adds them to sums that no
// other warp touches (fused.cuh). It reads them as they lie in the file, so the transposed copy goes too. In
// Nsight Compute, watch an iteration's DRAM bytes halve.

#include "dwarfs/dense/kmeans/fused.cuh"

namespace dwarfbench::kmeans {
namespace {

// A lane for each point.
template <class T> struct ByDistance {
  static constexpr int packet = Packet<T>::size, width = 8 * packet;
  Table<T> table;

  static Index extra_bytes(const Plan& /*plan*/) { return 0; }
  __device__ ByDistance(const Table<T>& table, void* /*extra*/) : table(table) {}

  __device__ void operator()(const Batch<T>& batch, Label* labels) const {
    Nearest<T> nearest;
    for (int first = 0; first < table.clusters; first += width) {
      T squares[width] = {};
      for (int col = 0; col < table.dimensions; col += packet) {
        const auto x = Packet<T>::load(&batch(lane_id(), col));
#pragma unroll
        for (int l = 0; l < packet; ++l) {
          const auto c = Packet<T, width>::load(&table(col + l, first));
#pragma unroll
          for (int j = 0; j < width; ++j) squares[j] += (x[l] - c[j]) * (x[l] - c[j]);
        }
      }
#pragma unroll
      for (int j = 0; j < width; ++j) {
        if (first + j < table.clusters) nearest.offer(squares[j], first + j);
      }
    }
    labels[lane_id()] = nearest.label;
  }
};

template <class T> using Rung = Fused<T, ByDistance<T>>;

const auto registered = add_rung<Kmeans, Rung>({
    .name = "cuda-5-fused",
    .idea = "one pass: a warp labels 32 points and adds them to sums of its own",
    .techniques = {Technique::kernel_fusion, Technique::warp_centric_programming, Technique::prefetching,
                   Technique::reduce_atomics},
    .kernels = {"fused_pass", "move_centroids"},
});

}  // namespace
}  // namespace dwarfbench::kmeans
