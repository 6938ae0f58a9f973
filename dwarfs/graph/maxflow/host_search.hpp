// Global relabelling on the CPU: a parallel breadth-first search, back from the deficits.
#pragma once

#include <omp.h>

#include "dwarfs/graph/maxflow/links.hpp"

namespace dwarfbench::maxflow {

class HostSearch {
 public:
  // Makes all heights exact, and calls activate() on any thread for each vertex reached that has excess.
  // Returns the count of vertices reached, less the deficits.
  template <class T, class Links, class Activate>
  Index run(const Preflow<T>& state, const Links& links, Activate activate) {
    Index reached = 0;
#pragma omp parallel num_threads(parts_.size()) reduction(+ : reached) if (state.vertices > 4096)
    {
      const auto finder = [&](Height level) {
        std::vector<Vertex>& own = parts_[omp_get_thread_num()].of(level);
        own.clear();
        return [&](Vertex v) {
          own.push_back(v);
          ++reached;
          if (state.excess[v] > 0) activate(v);
        };
      };
      find_first_level(state, links, finder(1));
      for (Height level = 1; find_next_level(state, links, level, finder(level + 1)); ++level) {
#pragma omp barrier
      }
    }
    return reached;
  }

 private:
  // What one thread has found of two levels in turn.
  struct Part {
    struct alignas(128) Level {  // others read one while the other grows
      std::vector<Vertex> vertices;
    } levels[2];

    std::vector<Vertex>& of(Height level) { return levels[level % 2].vertices; }
  };

  // Deficits are many, so they are not listed: each other vertex looks for one.
  template <class T, class Links, class Found>
  static void find_first_level(const Preflow<T>& state, const Links& links, Found found) {
#pragma omp for schedule(static)
    for (Vertex v = 0; v < state.vertices; ++v) {
      bool near = false;
      if (state.excess[v] >= 0)
        links.slots_of(
            v, [&](Slot slot, Vertex head, Slot) { near |= state.excess[head] < 0 && state.room[slot] > 0; });
      state.heights[v] = state.excess[v] < 0 ? 0 : near ? 1 : state.cut_off();
      if (near) found(v);
    }
  }

  // Threads share the parts out evenly and in order, so each stays near the memory that it has just read.
  // False if `level` is empty.
  template <class T, class Links, class Found>
  bool find_next_level(const Preflow<T>& state, const Links& links, Height level, Found found) {
    const int team = omp_get_num_threads();
    Index size = 0;
    for (int part = 0; part < team; ++part) size += std::ssize(parts_[part].of(level));
    Range share = share_of(size, omp_get_thread_num(), team);
    for (int part = 0; part < team; ++part) {
      const std::span<const Vertex> list = parts_[part].of(level);
      const Range own = overlap(share, {0, std::ssize(list)});
      for (Index i = own.begin; i < own.end; ++i) {
        if (i + turns_ahead < own.end) links.prefetch(state, list[i + turns_ahead]);
        links.slots_of(list[i], [&](Slot, Vertex head, Slot opposite) {
          const std::atomic_ref height(state.heights[head]);
          if (height.load(std::memory_order_relaxed) == state.cut_off() && state.room[opposite] > 0 &&
              height.exchange(level + 1, std::memory_order_relaxed) == state.cut_off())
            found(head);
        });
      }
      share = {share.begin - std::ssize(list), share.end - std::ssize(list)};
    }
    return size > 0;
  }

  std::vector<Part> parts_ = std::vector<Part>(omp_get_max_threads());
};

}  // namespace dwarfbench::maxflow
