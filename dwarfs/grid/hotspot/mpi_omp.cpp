// The bands of halos.hpp, with the reference's kernel on each.

#include "common/mpi/on_host.hpp"
#include "dwarfs/grid/hotspot/halos.hpp"

namespace dwarfbench::hotspot {
namespace {

template <class T> struct Local {
  static int depth() { return 16; }
  static constexpr int margin = 0;
  static void advance(const Pass<T>& pass, cudaStream_t /*stream*/) { advance_on_cpu(pass); }
};

template <class T> using OnRanks = Bands<T, OnHost, Local<T>>;

const auto registered = add_distributed<Hotspot, OnRanks>({
    .name = "mpi-omp",
    .idea = "bands of rows, whose halos travel while the interior advances",
    .beats_model = "it takes several steps in each pass over memory, and the model counts one",
});

}  // namespace
}  // namespace dwarfbench::hotspot
