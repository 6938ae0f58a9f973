// libFuzzer's entry point for the text readers; fuzz.sh builds and runs it. DWARFBENCH_FUZZ_FORMAT names the
// reader, and without it the format is detected. A file must be refused by name, or give sound data.

#include <cmath>
#include <cstdlib>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "inputs/data/bodies.hpp"
#include "inputs/data/entries.hpp"
#include "inputs/data/graph.hpp"
#include "inputs/data/matrices.hpp"
#include "inputs/readers/read.hpp"

namespace dwarfbench {
namespace {

constexpr const char* file_name = "fuzzed";

// A workload estimates its memory before it builds anything of the size that a header claims.
constexpr Index largest_side = 200;

void require(bool holds) {
  if (!holds) std::abort();
}

template <class Action> void refused_by_name_or(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    require(std::string_view(error.what()).starts_with(file_name));
  }
}

void use_as_sparse(const Dataset& file) {
  const EntryCounts counts = count_entries(file);
  if (std::max(counts.rows, counts.cols) > largest_side) return;
  const Csr<float> a = read_csr<float>(file, {0, counts.rows});
  for (Index i = 0; i < a.stored(); ++i)
    require(a.columns[i] >= 0 && a.columns[i] < counts.cols && std::isfinite(a.values[i]));
}

void use_as_graph(const Dataset& file, bool undirected) {
  const WeightedGraph<double> graph = read_graph(file, {.undirected = undirected, .weighted = true});
  for (Index i = 0; i < graph.arcs(); ++i) {
    require(graph.neighbours[i] >= 0 && graph.neighbours[i] < graph.vertices());
    require(graph.weights[i] >= 0 && std::isfinite(graph.weights[i]));
  }
}

void use_as_dense(const std::vector<Dataset>& files) {
  const DenseSource source = DenseSource::find(files, {"a"}).at(0);
  if (std::max(source.rows(), source.cols()) > largest_side) return;
  const Dense<float> dense = source.read<float>({0, source.rows()});
  for (const float value : dense.values) require(std::isfinite(value));
}

void use_as_bodies(const Dataset& file) {
  const Bodies<float> bodies = read_bodies<float>(file, {0, count_bodies(file)});
  for (const float mass : bodies.mass) require(mass >= 0 && std::isfinite(mass));
}

void read_and_use(std::string bytes) {
  static const std::string format = environment("DWARFBENCH_FUZZ_FORMAT");
  const bool either = bytes.size() % 2 == 0;
  const auto files = read_text(std::move(bytes), file_name, {.format = format, .wants_table = either}).parts;
  refused_by_name_or([&] { use_as_sparse(files[0]); });
  refused_by_name_or([&] { use_as_graph(files[0], either); });
  refused_by_name_or([&] { use_as_dense(files); });
  refused_by_name_or([&] { use_as_bodies(files[0]); });
}

}  // namespace
}  // namespace dwarfbench

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  dwarfbench::refused_by_name_or([&] { dwarfbench::read_and_use({bytes, size}); });
  return 0;
}
