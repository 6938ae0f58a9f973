// Each list in an order that avoids bank conflicts.
//
// Shared memory serves a 16-byte load eight lanes at a time, in one cycle only if their slots differ
// modulo 8. Random slots often collide. But a list may be in any order: here a lane's k-th entry
// is, wherever it has one to give, a slot equal to k + lane modulo 8. The kernel of the run is the same. In
// Nsight Compute, watch the wavefronts for each shared load fall towards 4.

#include "dwarfs/nbody/md/brick_lists.cuh"

namespace dwarfbench::md {
namespace {

constexpr int bank_groups = 8;
static_assert(bank_groups == Slices<Slot>::round_size && bank_groups == padding_slots);

// A round has one place for each group of banks. A group with more entries than there are rounds sends the
// rest to places that other groups left free, from the end, so that the lanes' conflicts fall together.
__global__ void order_by_bank(Index slices, Slices<Slot> from, Slices<Slot> to) {
  const Index slice = global_thread() / warp_size;
  if (slice >= slices) return;
  const Range rounds = from.rounds_of(slice);
  const int length = rounds.size() * bank_groups;
  for (int k = 0; k < length; ++k) to.entry(rounds, k) = (k + lane_id()) % bank_groups;  // padding

  int free = length - 1;
  for (const bool places_the_rest : {false, true}) {
    int taken[bank_groups] = {};
    for (int k = 0; k < length; ++k) {
      const Slot slot = from.entry(rounds, k);
      if (slot < padding_slots) break;
      const int round = taken[slot % bank_groups]++;
      if (round < rounds.size() && !places_the_rest) {
        to.entry(rounds, round * bank_groups + (slot + warp_size - lane_id()) % bank_groups) = slot;
      } else if (round >= rounds.size() && places_the_rest) {
        while (to.entry(rounds, free) >= padding_slots) --free;
        to.entry(rounds, free) = slot;
      }
    }
  }
}

template <class T> struct Banks : BrickLists<T> {
  using BrickLists<T>::BrickLists;

  void build_lists() override {
    BrickLists<T>::build_lists();
    SliceBuffers<Slot>& lists = this->lists;
    const Index slices = lists.offsets.size() - 1;
    DeviceBuffer<Packet<Slot>> ordered(lists.packets.size());
    ordered.zero(nullptr);
    order_by_bank<<<blocks_for(slices * warp_size, threads), threads>>>(
        slices, lists.view(), {lists.offsets.data(), ordered.data()});
    lists.packets = std::move(ordered);
  }
};

const auto registered = add_rung<Md, Banks>({
    .name = "cuda-6-banks",
    .idea = "each list in an order that keeps the lanes in different banks of shared memory",
    .techniques = {Technique::precompute, Technique::dedicated_memories},
    .kernels = {"block_per_brick"},
    .tunables = BrickLists<float>::tunables(),
});

}  // namespace
}  // namespace dwarfbench::md
