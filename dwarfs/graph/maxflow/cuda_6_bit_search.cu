// For grids: a warp searches a whole tile in its registers, with a bit for each pixel.
//
// The searches now take most of the time, at a barrier across the grid for each level. But a search needs to
// know only whether a slot has room. So a lane keeps a row of a tile as one word for each direction, and a
// level is two shifts and two shuffles. Tiles then compare their rims, and those that a neighbour offers a
// shorter path search again. In Nsight Systems, see the search shrink to the length of a few discharges.

#include <array>

#include "dwarfs/graph/maxflow/persistent.cuh"
#include "dwarfs/graph/maxflow/tiles.cuh"

namespace dwarfbench::maxflow {
namespace {

constexpr int search_warps = 8;
constexpr int last = tile_side - 1;

// Bit x is about the pixel in column x.
struct Row {
  unsigned room[directions];
  unsigned deficit;
  unsigned excess;
};

using Rim = std::array<std::array<Height, tile_side>, directions>;  // the heights along a tile's edges
using Heights = Height[tile_side][tile_side + 1];

__device__ Row pack_rows(const Preflow<int>& state, const Tiles& tiles, int tile) {
  Row own{};
#pragma unroll 8
  for (int y = 0; y < tile_side; ++y) {
    const Vertex v = tiles.pixel(tile, y, lane_id(), state.vertices);
    const Room room = v >= 0 ? Room::load(state.room + Index{directions} * v) : Room{};
    const int excess = v >= 0 ? state.excess[v] : 0;
    Row row{.deficit = __ballot_sync(all_lanes, excess < 0), .excess = __ballot_sync(all_lanes, excess > 0)};
    for (int d = 0; d < directions; ++d) row.room[d] = __ballot_sync(all_lanes, room[d] > 0);
    if (lane_id() == y) own = row;
  }
  return own;
}

// The heights that the neighbouring tiles offer to this lane's pixel on each edge.
struct Offers {
  Height from[directions];

  __device__ Height first_after(Height level, Height cut_off) const {
    Height first = cut_off;
    for (const Height offer : from) first = min(first, offer > level ? offer : cut_off);
    for (int distance = 1; distance < warp_size; distance *= 2)
      first = min(first, __shfl_xor_sync(all_lanes, first, distance));
    return first;
  }

  __device__ unsigned pixels_at(Height level) const {
    const unsigned top = __ballot_sync(all_lanes, from[up] == level);
    const unsigned bottom = __ballot_sync(all_lanes, from[down] == level);
    return (lane_id() == 0 ? top : 0) | (lane_id() == last ? bottom : 0) | (from[left] == level ? 1U : 0) |
           (from[right] == level ? 1U << last : 0);
  }
};

// A slot that has room leads to a pixel, so the tile beyond it exists. Its rim may be falling meanwhile.
__device__ Offers read_offers(const Row& row, const Rim* rims, int tile, int across, Height cut_off) {
  const unsigned has_room[directions] = {__shfl_sync(all_lanes, row.room[up], 0) >> lane_id(), row.room[left],
                                         row.room[right] >> last,
                                         __shfl_sync(all_lanes, row.room[down], last) >> lane_id()};
  const int beyond[directions] = {tile - across, tile - 1, tile + 1, tile + across};
  Offers offers;
  for (int d = 0; d < directions; ++d)
    offers.from[d] = (has_room[d] & 1) != 0 ? __ldcg(&rims[beyond[d]][down - d][lane_id()]) + 1 : cut_off;
  return offers;
}

// Returns the pixels of this lane's row that were reached. Only their heights are written.
__device__ unsigned search_tile(const Row& row, const Offers& offers, Height cut_off, Heights& heights) {
  const unsigned room_up = lane_id() > 0 ? row.room[up] : 0;
  const unsigned room_down = lane_id() < last ? row.room[down] : 0;
  unsigned frontier = row.deficit;
  unsigned reached = frontier;
  for (Height level = 0;;) {
    level = __any_sync(all_lanes, frontier != 0) ? level + 1 : offers.first_after(level, cut_off);
    if (level >= cut_off || __all_sync(all_lanes, reached == ~0U)) return reached;
    frontier = ((frontier << 1 & row.room[left]) | (frontier >> 1 & row.room[right]) |
                (__shfl_up_sync(all_lanes, frontier, 1) & room_up) |
                (__shfl_down_sync(all_lanes, frontier, 1) & room_down) | offers.pixels_at(level)) &
               ~reached;
    reached |= frontier;
    for (unsigned bits = frontier; bits != 0; bits &= bits - 1) heights[lane_id()][__ffs(bits) - 1] = level;
  }
}

// Searches a tile, and writes its heights and its rim.
__device__ void relabel_tile(const Preflow<int>& state, const Tiles& tiles, int tile, const Row& row,
                             const Offers& offers, Rim& rim, Findings* findings) {
  __shared__ Heights of_warps[search_warps];
  Heights& heights = of_warps[threadIdx.x / warp_size];
  const int lane = lane_id();
  for (int x = 0; x < tile_side; ++x) heights[lane][x] = (row.deficit >> x & 1) != 0 ? 0 : state.cut_off();
  const unsigned reached = search_tile(row, offers, state.cut_off(), heights);
  __syncwarp();
  rim[up][lane] = heights[0][lane];
  rim[left][lane] = heights[lane][0];
  rim[right][lane] = heights[lane][last];
  rim[down][lane] = heights[last][lane];
  for (int y = 0; y < tile_side; ++y) {
    if (const Vertex v = tiles.pixel(tile, y, lane, state.vertices); v >= 0)
      state.heights[v] = heights[y][lane];
  }
  __syncwarp();  // all have read, so the next tile may write
  const bool active = __any_sync(all_lanes, (reached & row.excess) != 0);
  if (lane == 0) tiles.active[tile] = active;
  if (lane == 0 && active) findings->any_active = 1;
}

__global__ void __launch_bounds__(search_warps* warp_size, 4)
    search_bits(Preflow<int> state, Tiles tiles, Row* rows, Rim* rims, Findings* findings) {
  const int first = static_cast<int>(global_thread() / warp_size);
  const int warps = static_cast<int>(grid_threads() / warp_size);
  const Height cut_off = state.cut_off();
  for (int tile = first; tile < tiles.count(); tile += warps) {
    Row& row = rows[Index{tile} * tile_side + lane_id()];
    if (tiles.changed[tile]) row = pack_rows(state, tiles, tile);
    relabel_tile(state, tiles, tile, Row(row), {cut_off, cut_off, cut_off, cut_off}, rims[tile], findings);
    tiles.changed[tile] = false;
  }

  // The depth is the last pass in which a tile searched again. A quick warp may raise it before a slow one
  // has looked, but only if both are to go on.
  for (int pass = 1;; ++pass) {
    wait_for_grid();
    if (__ldcg(&findings->depth) < pass - 1) return;
    for (int tile = first; tile < tiles.count(); tile += warps) {
      const Row row = rows[Index{tile} * tile_side + lane_id()];
      const Offers offers = read_offers(row, rims, tile, tiles.across, cut_off);
      bool shorter = false;
      for (int d = 0; d < directions; ++d) shorter |= offers.from[d] < rims[tile][d][lane_id()];
      if (!__any_sync(all_lanes, shorter)) continue;
      relabel_tile(state, tiles, tile, row, offers, rims[tile], findings);
      if (lane_id() == 0) findings->depth = pass;
    }
  }
}

struct BitSearch : Tiled {
  explicit BitSearch(const Network<int>& network) : Tiled(network, 4) {}

  void search(Findings* findings, cudaStream_t stream) override {
    launch_resident(search_bits, ceil_div(tiles.count(), search_warps), search_warps * warp_size, stream,
                    state, tiles, rows.data(), rims.data(), findings);
  }

  DeviceBuffer<Row> rows{Index{tiles.count()} * tile_side};
  DeviceBuffer<Rim> rims{tiles.count()};
};

template <class T> using Rung = BitSearch;

const auto registered = add_rung<Maxflow, Rung, std::int32_t>({
    .name = "cuda-6-bit-search",
    .idea = "for grids: a warp searches a tile in its registers, a bit a pixel",
    .techniques = {Technique::compress_data, Technique::warp_centric_programming, Technique::warp_functions},
    .kernels = {"discharge_tiles", "search_bits"},
});

}  // namespace
}  // namespace dwarfbench::maxflow
