// The residual network, which every variant builds during setup, and the steps before and after the pushing.
//
// The source and the sink may have an arc for every vertex, which no one thread could serve. So their arcs
// become two numbers at the other end, its supply and its demand, and its excess starts as their difference.
// A negative excess is a deficit. Push-relabel then runs twice:
//
//   1. Excess moves to deficits, until none that is left can reach one. That gives the cut, but a preflow.
//   2. On the source's side, the supplies become the deficits, and take the stranded excess back.
//
// A vertex's height is at most its distance to a deficit, along slots that have room. A height of `vertices`
// says that it is cut off.
#pragma once

#include "dwarfs/graph/maxflow/maxflow.hpp"

namespace dwarfbench::maxflow {

using Slot = std::int32_t;  // one direction between two neighbours, whether or not an arc goes that way
using ArcId = std::int32_t;
using Height = std::int32_t;
inline constexpr ArcId no_arc = -1;

// In a grid, vertex v has the slots 4 v + direction. The opposite of a direction is 3 less it.
enum Direction { up, left, right, down, directions };

template <class T> struct Terminals {
  T supply;
  T demand;
};

// Where a vertex's results go.
struct Places {
  Vertex vertex;
  ArcId from_source;
  ArcId to_sink;
};

// The vertices keep their order, but for the source and the sink, which come last and have no neighbours.
template <class T> struct Residual {
  explicit Residual(const Network<T>& network);

  Vertex vertices;
  Vertex width = 0;  // of the grid that the vertices form, row by row; 0 if they form none
  Array<Slot> offsets;
  Array<Vertex> heads;  // beyond a grid's border, the tail itself
  Array<Slot> opposites;
  Array<T> capacities;
  Array<ArcId> arcs;  // for each slot
  Array<Terminals<T>> terminals;
  Array<Places> places;
};

// A run's memory, on the host or the device. The flow must be zeroed before it is written.
template <class T> struct Preflow {
  Vertex vertices;
  const Slot* offsets;
  const Vertex* heads;
  const Slot* opposites;
  const T* capacities;
  const ArcId* arcs;
  const Terminals<T>* terminals;
  const Places* places;

  T* room;  // for each slot
  T* excess;
  Height* heights;

  T* flow;
  Side* side;

  DWARFBENCH_HOST_DEVICE Height cut_off() const { return vertices; }

  DWARFBENCH_HOST_DEVICE void start(Index v) const { excess[v] = terminals[v].supply - terminals[v].demand; }

  // Between the two phases, with exact heights. The sink's side is out of reach from now on. It becomes all
  // deficits, so that no search wanders through it.
  DWARFBENCH_HOST_DEVICE void turn_back(Index v) const {
    const bool stranded = heights[v] == cut_off();
    side[places[v].vertex] = stranded ? source_side : sink_side;
    if (places[v].to_sink != no_arc)
      flow[places[v].to_sink] = terminals[v].demand + (stranded ? 0 : excess[v]);
    excess[v] = stranded ? excess[v] - terminals[v].supply : -1;
  }

  DWARFBENCH_HOST_DEVICE void write_supply(Index v) const {
    if (places[v].from_source == no_arc) return;
    flow[places[v].from_source] = side[places[v].vertex] == source_side ? -excess[v] : terminals[v].supply;
  }

  // Of two antiparallel arcs, one carries nothing.
  DWARFBENCH_HOST_DEVICE void write_flow(Index slot) const {
    if (room[slot] < capacities[slot]) flow[arcs[slot]] = capacities[slot] - room[slot];
  }
};

}  // namespace dwarfbench::maxflow
