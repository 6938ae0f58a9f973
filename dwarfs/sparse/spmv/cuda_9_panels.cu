// Columns in panels, whose part of x stays in shared memory.
//
// Merge path is balanced, but where columns are scattered each entry fetches a whole sector of x from L2, and
// that, not the matrix, sets the pace. Here a block works within one panel of columns and has that part of x
// in shared memory, so a column number also needs only two bytes. The price is an atomic addition for each
// panel that a row touches. To keep those few and close together, columns and rows are renumbered by their
// count of entries: in a power-law matrix most entries then fall in the first panels. Every run permutes x
// and y. In Nsight Compute, watch the sectors read from L2 fall.

#include "common/gpu/async_copy.cuh"
#include "common/gpu/packet.cuh"
#include "dwarfs/sparse/spmv/device.cuh"
#include "dwarfs/sparse/spmv/panels.hpp"

namespace dwarfbench::spmv {
namespace {

constexpr int threads = 1024;  // a panel leaves room for one block on a multiprocessor
constexpr int in_flight = 4;   // loads of each thread
constexpr int gather_threads = 256;
constexpr Index most_panel_bytes = 192 << 10;  // the matrix streams through what is left to L1

// Several waves of tiles even out the load, but a tile must be worth the loading of its panel.
constexpr Index waves = 8;
constexpr Index least_tile_entries = 49152;

static_assert(Panels<float>::lanes == warp_size && most_panel_bytes / sizeof(float) <= 1 << 16);

template <class T> struct PanelsView {
  const Tile* tiles;
  const Index* first_steps;
  const Column* piece_rows;
  const std::uint16_t* offsets;
  const T* values;
};

template <class T>
__device__ T piece_times_panel(const std::uint16_t* offsets, const T* values, int steps, const T* panel) {
  T sum = 0;
  for (; steps > 0; steps -= in_flight, offsets += in_flight * warp_size, values += in_flight * warp_size) {
    T value[in_flight];
    unsigned offset[in_flight];
#pragma unroll
    for (int j = 0; j < in_flight; ++j) {
      value[j] = j < steps ? __ldcs(values + j * warp_size) : 0;
      offset[j] = j < steps ? __ldcs(offsets + j * warp_size) : 0;
    }
#pragma unroll
    for (int j = 0; j < in_flight; ++j) sum += value[j] * panel[offset[j]];
  }
  return sum;
}

// x and y are in the order of the ranks.
template <class T>
__global__ void __launch_bounds__(threads) multiply_tiles(PanelsView<T> a, const T* x, T* y) {
  // The last panels' tiles have the shortest pieces, and take longest, so they start first.
  const Tile tile = a.tiles[gridDim.x - 1 - blockIdx.x];
  T* panel = dynamic_shared<T>();
  for (int j = threadIdx.x * Packet<T>::size; j < tile.columns.size(); j += threads * Packet<T>::size) {
    copy_async(reinterpret_cast<Packet<T>*>(panel + j),
               reinterpret_cast<const Packet<T>*>(x + tile.columns.begin + j));
  }
  commit_copies();

  // A warp takes a slice at a time, and looks up the next while it does.
  constexpr int warps = threads / warp_size;
  const auto steps_of = [&](Index slice) {
    return slice < tile.slices.end ? Range{a.first_steps[slice], a.first_steps[slice + 1]} : Range{};
  };
  Index slice = tile.slices.begin + threadIdx.x / warp_size;
  Range next = steps_of(slice);
  wait_for_copies<0>();
  __syncthreads();

  for (; slice < tile.slices.end; slice += warps) {
    const Index first = next.begin * warp_size + lane_id();
    const auto steps = static_cast<int>(next.size());
    next = steps_of(slice + warps);
    const Column row = __ldcs(a.piece_rows + slice * warp_size + lane_id());
    const T sum = piece_times_panel(a.offsets + first, a.values + first, steps, panel);
    if (row != unranked) atomicAdd(y + row, sum);
  }
}

// to[i] = from[places[i]], or zero where there is no such place.
template <class T>
__global__ void permute(Index count, const Column* __restrict__ places, const T* __restrict__ from, T* to) {
  const Index first = Index{blockIdx.x} * gather_threads * in_flight + threadIdx.x;
  T value[in_flight];
#pragma unroll
  for (int j = 0; j < in_flight; ++j) {
    const Index i = first + j * gather_threads;
    const Column place = i < count ? __ldcs(places + i) : unranked;
    value[j] = place != unranked ? from[place] : 0;
  }
#pragma unroll
  for (int j = 0; j < in_flight; ++j) {
    if (const Index i = first + j * gather_threads; i < count) to[i] = value[j];
  }
}

template <class T>
void gather(const DeviceBuffer<Column>& places, const T* from, T* to, cudaStream_t stream) {
  permute<<<blocks_for(places.size(), gather_threads * in_flight), gather_threads, 0, stream>>>(
      places.size(), places.data(), from, to);
}

template <class T> class InPanels : public DeviceMatrix<T> {
 public:
  explicit InPanels(const Csr<T>& a)
      : panel_bytes_(std::min(most_panel_bytes, current_gpu().shared_bytes_per_block)) {
    allow_shared_memory(multiply_tiles<T>, panel_bytes_);
    const auto width = static_cast<int>(panel_bytes_ / sizeof(T));
    const Index tile_entries =
        std::max(least_tile_entries, a.stored() / (waves * current_gpu().multiprocessors));
    const Panels<T> host(a, width, tile_entries);

    ranked_x_ = DeviceBuffer<T>(round_up(host.columns.size(), Packet<T>::size));
    ranked_x_.zero(nullptr);  // the last packet may reach past the columns
    ranked_y_ = DeviceBuffer<T>(host.rows.size());
    columns_in_order_ = DeviceBuffer<Column>(host.columns.in_order);
    row_ranks_ = DeviceBuffer<Column>(host.rows.rank_of);
    tiles_ = DeviceBuffer<Tile>(host.tiles);
    first_steps_ = DeviceBuffer<Index>(host.first_steps);
    piece_rows_ = DeviceBuffer<Column>(host.piece_rows);
    offsets_ = DeviceBuffer<std::uint16_t>(host.offsets);
    values_ = DeviceBuffer<T>(host.values);
  }

  void multiply(const T* x, T* y, cudaStream_t stream) override {
    if (tiles_.size() > 0) {
      gather(columns_in_order_, x, ranked_x_.data(), stream);
      ranked_y_.zero(stream);
      const PanelsView<T> a{tiles_.data(), first_steps_.data(), piece_rows_.data(), offsets_.data(),
                            values_.data()};
      multiply_tiles<<<blocks_for(tiles_.size(), 1), threads, panel_bytes_, stream>>>(a, ranked_x_.data(),
                                                                                      ranked_y_.data());
    }
    gather(row_ranks_, ranked_y_.data(), y, stream);
  }

 private:
  Index panel_bytes_;
  DeviceBuffer<Tile> tiles_;
  DeviceBuffer<Index> first_steps_;
  DeviceBuffer<Column> columns_in_order_, row_ranks_, piece_rows_;
  DeviceBuffer<std::uint16_t> offsets_;
  DeviceBuffer<T> values_, ranked_x_, ranked_y_;
};

template <class T> using Rung = OnDevice<InPanels, T>;

const auto registered = add_rung<Spmv, Rung>({
    .name = "cuda-9-panels",
    .idea = "columns in panels, whose part of x stays in shared memory",
    .techniques = {Technique::spatial_blocking, Technique::dedicated_memories, Technique::compress_data,
                   Technique::sparse_matrix_formats},
    .kernels = {"multiply_tiles", "permute"},
    .beats_model = "its column numbers have two bytes, and the model counts four",
});

}  // namespace

template <class T> std::unique_ptr<DeviceMatrix<T>> make_panel_matrix(const Csr<T>& a) {
  return std::make_unique<InPanels<T>>(a);
}

template std::unique_ptr<DeviceMatrix<float>> make_panel_matrix(const Csr<float>&);
template std::unique_ptr<DeviceMatrix<double>> make_panel_matrix(const Csr<double>&);

}  // namespace dwarfbench::spmv
