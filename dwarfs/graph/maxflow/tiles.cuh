// Discharging a grid tile by tile, in shared memory.
//
// Tiles are coloured like a chessboard, and so are the pixels in a tile. One colour works at a time, while
// its neighbours stand still. So a pixel can push and relabel until its excess is gone, and a tile can take
// many such steps without news from outside.
#pragma once

#include "common/gpu/packet.cuh"
#include "dwarfs/graph/maxflow/device.cuh"

namespace dwarfbench::maxflow {

inline constexpr int tile_side = warp_size;
inline constexpr int tile_threads = tile_side * tile_side / 2;
inline constexpr int steps_in_a_turn = tile_side;  // enough to cross the tile

using Room = Packet<int, directions>;

struct Tiles {
  int width;  // in pixels
  int across;
  int rows;
  bool* active;   // for each tile: it may have an active pixel
  bool* changed;  // for each tile: its room or excess has been written

  __host__ __device__ int count() const { return across * rows; }
  __device__ int of_pixel(Vertex v) const { return v / width / tile_side * across + v % width / tile_side; }

  // The pixel at (y, x) from a tile's corner, or -1 outside the image.
  __device__ Vertex pixel(int tile, int y, int x, Vertex vertices) const {
    const Index row = tile / across * tile_side + y;
    const int col = tile % across * tile_side + x;
    const Index v = row * width + col;
    return row >= 0 && col >= 0 && col < width && v < vertices ? static_cast<Vertex>(v) : -1;
  }
};

// A tile with a border of one cell. There, the room and the excess are what has been pushed out of the tile.
struct SharedTile {
  static constexpr int pitch = tile_side + 2;
  Room room[pitch * pitch];
  int excess[pitch * pitch];
  Height heights[pitch * pitch];

  __device__ static int cell(int y, int x) { return (y + 1) * pitch + x + 1; }
  __device__ static constexpr int step(int direction) {
    return direction == up ? -pitch : direction == left ? -1 : direction == right ? 1 : pitch;
  }

  __device__ bool is_active(int at, Height cut_off) const { return excess[at] > 0 && heights[at] < cut_off; }

  __device__ void discharge(int at, Height cut_off) {
    Room own = room[at];
    int remaining = excess[at];
    Height around[directions];
    for (int d = 0; d < directions; ++d) around[d] = heights[at + step(d)];
    int sent[directions] = {};
    Height lowest;
    do {
      lowest = cut_off - 1;
      for (int d = 0; d < directions; ++d) lowest = min(lowest, own[d] > 0 ? around[d] : cut_off);
      if (lowest == cut_off - 1) break;
      for (int d = 0; d < directions; ++d) {
        const int amount = around[d] == lowest ? min(remaining, own[d]) : 0;
        remaining -= amount;
        own[d] -= amount;
        sent[d] += amount;
      }
    } while (remaining > 0);
    room[at] = own;
    excess[at] = remaining;
    heights[at] = lowest + 1;
    for (int d = 0; d < directions; ++d) {
      if (sent[d] == 0) continue;
      atomicAdd(&room[at + step(d)][down - d], sent[d]);  // not contended, but one instruction
      atomicAdd(&excess[at + step(d)], sent[d]);
    }
  }
};

// A block for each tile of one colour. A thread has two pixels, one above the other, and so one of each
// colour.
static __global__ void __launch_bounds__(tile_threads, 2)
    discharge_tiles(Preflow<int> state, Tiles tiles, int colour) {
  const int pairs = (tiles.across + 1) / 2;
  const int tile_row = blockIdx.x / pairs;
  const int tile_col = blockIdx.x % pairs * 2 + (tile_row + colour) % 2;
  const int tile = tile_row * tiles.across + tile_col;
  if (tile_col >= tiles.across || !tiles.active[tile]) return;

  __shared__ SharedTile shared;
  Room* const room = reinterpret_cast<Room*>(state.room);
  const int x = lane_id();
  const int warp = threadIdx.x / warp_size;
  Vertex pixels[2];
  int cells[2];
#pragma unroll
  for (int k = 0; k < 2; ++k) {
    const int y = 2 * warp + (x + k) % 2;
    const Vertex v = pixels[k] = tiles.pixel(tile, y, x, state.vertices);
    cells[k] = SharedTile::cell(y, x);
    shared.room[cells[k]] = v >= 0 ? room[v] : Room{};
    shared.excess[cells[k]] = v >= 0 ? state.excess[v] : 0;
    shared.heights[cells[k]] = v >= 0 ? state.heights[v] : state.cut_off();
  }

  // The first four warps each see to the border in one direction.
  const int border_y = warp == up ? -1 : warp == down ? tile_side : x;
  const int border_x = warp == left ? -1 : warp == right ? tile_side : x;
  const int border = SharedTile::cell(border_y, border_x);
  const Vertex outside = warp < directions ? tiles.pixel(tile, border_y, border_x, state.vertices) : -1;
  if (warp < directions) {
    shared.room[border] = {};
    shared.excess[border] = 0;
    shared.heights[border] = outside >= 0 ? state.heights[outside] : state.cut_off();
  }
  __syncthreads();

  bool busy = true;
  for (int step = 0; step < steps_in_a_turn && busy; step += 2) {
    if (shared.is_active(cells[0], state.cut_off())) shared.discharge(cells[0], state.cut_off());
    __syncthreads();
    const bool works = shared.is_active(cells[1], state.cut_off());
    if (works) shared.discharge(cells[1], state.cut_off());
    busy = __syncthreads_or(works);  // if none did, none has passed excess to the first colour
  }

#pragma unroll
  for (int k = 0; k < 2; ++k) {
    if (pixels[k] < 0) continue;
    room[pixels[k]] = shared.room[cells[k]];
    state.excess[pixels[k]] = shared.excess[cells[k]];
    state.heights[pixels[k]] = shared.heights[cells[k]];
  }
  if (outside >= 0 && shared.excess[border] > 0) {
    atomicAdd(&room[outside][down - warp], shared.excess[border]);
    atomicAdd(&state.excess[outside], shared.excess[border]);  // a corner hears from two tiles
    tiles.active[tiles.of_pixel(outside)] = tiles.changed[tiles.of_pixel(outside)] = true;
  }
  if (threadIdx.x == 0) {
    tiles.active[tile] = busy;
    tiles.changed[tile] = true;
  }
}

// What a search tells the host.
struct Findings {
  int any_active;
  int depth;  // about the length of the longest path, in tiles
};

class Tiled : public PushRelabel<int> {
 public:
  // A sweep is a turn for both colours. The dearer a search is, the more sweeps should follow it.
  Tiled(const Network<int>& network, int least_sweeps) : PushRelabel(network), least_sweeps_(least_sweeps) {
    if (width == 0) throw Skip("the network is not a grid, numbered row by row, of four neighbours a vertex");
    tiles = {width, static_cast<int>(ceil_div(width, tile_side)),
             static_cast<int>(ceil_div(ceil_div(state.vertices, width), tile_side))};
    flags_ = DeviceBuffer<bool>(2 * tiles.count());
    tiles.active = flags_.data();
    tiles.changed = flags_.data() + tiles.count();
  }

 protected:
  // Makes the heights exact, and marks the active tiles.
  virtual void search(Findings* findings, cudaStream_t stream) = 0;

  Tiles tiles;

 private:
  void drain(cudaStream_t stream) override {
    CUDA_CHECK(cudaMemsetAsync(tiles.changed, true, tiles.count(), stream));
    for (int sweeps = least_sweeps_;;) {
      findings_.zero(stream);
      search(findings_.data(), stream);
      // These are queued before the findings are known. If no tile is active, they do nothing.
      for (int half = 0; half < 2 * sweeps; ++half)
        discharge_tiles<<<(tiles.across + 1) / 2 * tiles.rows, tile_threads, 0, stream>>>(state, tiles,
                                                                                          half % 2);
      const Findings findings = host_.fetch(findings_.data(), stream);
      if (findings.any_active == 0) break;
      sweeps = std::max(least_sweeps_, findings.depth / 4);
    }
  }

  int least_sweeps_;
  DeviceBuffer<bool> flags_;
  DeviceBuffer<Findings> findings_{1};
  HostCopy<Findings> host_;
};

}  // namespace dwarfbench::maxflow
