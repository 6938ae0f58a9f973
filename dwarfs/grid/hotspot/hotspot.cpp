#include "dwarfs/grid/hotspot/hotspot.hpp"

#include "common/base/text.hpp"
#include "common/workload/workload.hpp"
#include "dwarfs/grid/hotspot/hotspot_check.hpp"
#include "inputs/data/matrices.hpp"
#include "inputs/generators/dense.hpp"

namespace dwarfbench::hotspot {
namespace {

// Rodinia's constants, in SI units, and the time step of its CUDA version.
constexpr double chip_side = 0.016;
constexpr double thickness = 0.0005;
constexpr double conductivity = 100;
constexpr double heat_capacity = 0.5 * 1.75e6;  // of a cubic metre, with the model's fitting factor
constexpr double rodinia_time_step = 0.001 * heat_capacity * thickness / 3.0e6;
constexpr double generated_cell_side = chip_side / 512;
constexpr Index longest_side = Index{1} << 29;

struct Geometry {
  Index rows;
  Index cols;
  double cell_height = generated_cell_side;
  double cell_width = generated_cell_side;
  double time_step = rodinia_time_step;

  double cells() const { return static_cast<double>(rows) * static_cast<double>(cols); }

  // Each is the time step over the cell's heat capacity, and but for `gain`, over a thermal resistance.
  Coefficients coefficients() const {
    const double gain = time_step / (heat_capacity * thickness * cell_width * cell_height);
    return {.gain = gain,
            .horizontal = gain * 2 * conductivity * thickness * cell_height / cell_width,
            .vertical = gain * 2 * conductivity * thickness * cell_width / cell_height,
            .cooling = gain * conductivity * cell_width * cell_height / thickness};
  }
};

std::vector<DenseSource> sources_of(const Request& request) {
  return DenseSource::find(request.files, {"temperature", "power"});
}

// A file that does not say otherwise covers Rodinia's chip, however many cells it has.
Geometry geometry_of(const Request& request) {
  const Values& params = request.params;
  if (request.files.empty()) {
    return {.rows = params.integer(params.has("rows") ? "rows" : "n"),
            .cols = params.integer("n"),
            .cell_width = generated_cell_side * (params.has("aspect") ? params.real("aspect") : 1)};
  }

  const auto sources = sources_of(request);
  const Index rows = sources[0].rows();
  const Index cols = sources[0].cols();
  const Dataset& file = sources[0].file();
  if (sources[1].rows() != rows || sources[1].cols() != cols) {
    sources[1].file().fail(cat("the power grid is ", sources[1].rows(), " x ", sources[1].cols(),
                               ", but the temperature grid is ", rows, " x ", cols));
  }
  if (std::max(rows, cols) > longest_side)
    file.fail(cat("a side of the grid can have ", longest_side, " cells at most"));
  const auto stated = [&](const char* name, double otherwise) {
    return file.attributes.has(name) ? file.positive_real(name) : otherwise;
  };
  const Geometry geometry{rows, cols, stated("cell_height", chip_side / static_cast<double>(rows)),
                          stated("cell_width", chip_side / static_cast<double>(cols)),
                          stated("time_step", rodinia_time_step)};
  if (const double outflow = geometry.coefficients().outflow(); !(outflow <= 1)) {
    file.fail(cat("the time step is unstable on this ", rows, " x ", cols, " grid: a cell would give up ",
                  significant(outflow, 3),
                  " times its heat in one step; an HDF5 file can set a shorter time_step"));
  }
  return geometry;
}

// A chessboard of hot and cool blocks. The hot ones gain about a kelvin a step, a thousand times what a real
// chip does, so that every step moves them by far more than rounding.
template <class T> Fields<T> generate(const Geometry& geometry, Range owned, std::uint64_t seed) {
  constexpr Index block = 64;
  const double kelvin_a_step = 1 / geometry.coefficients().gain;
  const Index cols = geometry.cols;
  return {generate_dense<T>(geometry.rows, cols, owned,
                            [=](Index row, Index col) {
                              return 333 + 10 * RandomStream{seed, 0}.centred(row * cols + col);
                            }),
          generate_dense<T>(geometry.rows, cols, owned, [=](Index row, Index col) {
            const bool hot = (row / block + col / block) % 2 == 0;
            return kelvin_a_step * (hot ? 1 : 0.01) * (0.5 + RandomStream{seed, 1}.unit(row * cols + col));
          })};
}

template <class T> struct Problem {
  Geometry geometry;
  Chip shape;
  Fields<T> operands;
  const Group& group;

  // The two fields, the output and a variant's second grid, or a rank's four; and two grids of doubles for
  // the check.
  static double bytes_needed(const Request& request) {
    const Geometry geometry = geometry_of(request);
    const int grids = request.group->size() > 1 ? 7 : 4;
    return static_cast<double>(request.group->share(geometry.rows).size() * geometry.cols) *
           (grids * sizeof(T) + 2 * sizeof(double));
  }

  explicit Problem(Request& request)
      : geometry(geometry_of(request)),
        shape{geometry.rows, geometry.cols, request.params.integer("steps"), geometry.coefficients()},
        group(*request.group) {
    const Range owned = group.share(shape.rows);
    if (request.files.empty()) {
      operands = generate<T>(geometry, owned, request.seed);
    } else {
      const auto sources = sources_of(request);
      operands = {sources[0].read<T>(owned), sources[1].read<T>(owned)};
      request.params.set("n", shape.cols);
      if (shape.rows != shape.cols) request.params.set("rows", shape.rows);
    }
  }

  FinalState<T> make_output() const { return {{shape.rows, shape.cols, operands.temperature.owned}}; }

  // A step reads the temperature and the power and writes the temperature, with two additions and three
  // multiply-adds.
  Work work() const {
    const double updates = geometry.cells() * static_cast<double>(shape.steps);
    return {.flops = 8 * updates, .bytes = 3 * sizeof(T) * updates, .items = updates};
  }

  Dataset to_dataset() const {
    Dataset dataset;
    borrow_dense(dataset, "temperature", operands.temperature);
    borrow_dense(dataset, "power", operands.power);
    dataset.attributes = {{"cell_height", geometry.cell_height},
                          {"cell_width", geometry.cell_width},
                          {"time_step", geometry.time_step}};
    return dataset;
  }

  Values summarize(const Fields<T>& /*in*/, const FinalState<T>& out) const {
    const Array<T>& cells = out.temperature.values;
    return {{"sum", sum_of(cells, group)},
            {"min", -group.max_of(max_over(cells.size(), [&](Index i) { return -cells[i]; }))},
            {"max", group.max_of(max_over(cells.size(), [&](Index i) { return cells[i]; }))}};
  }
};

void settle(Values& params, const Values& given) {
  for (const char* optional : {"rows", "aspect"}) {
    if (!given.has(optional)) params.erase(optional);
  }
}

// Each rank gets a band as large as the whole chip was.
void grow(Values& params, int ranks) {
  if (ranks > 1) params.set("rows", ranks * params.integer(params.has("rows") ? "rows" : "n"));
}

const auto registered = add_workload<Hotspot, Problem, Check>({
    .dwarf = "grid",
    .about = "the temperature of a chip, by a five-point stencil",
    .rate_unit = "Gcell/s",
    .params = {{.name = "n", .help = "cells along a side", .most = longest_side, .generator = true},
               {.name = "rows",
                .help = "for a grid that is not square; default: n",
                .most = longest_side,
                .generator = true},
               {.name = "aspect",
                .help = "a cell's width over its height",
                .fallback = 1.0,
                .most = 100,
                .generator = true},
               {.name = "steps", .help = "time steps"}},
    .sizes = {.tiny = "n=67 steps=13",
              .small = "n=1024 steps=120",
              .medium = "n=4096 steps=240",
              .large = "n=8192 steps=240"},
    .awkward = {"n=1 steps=9", "n=2 steps=1", "n=3 rows=211 steps=16", "n=241 rows=1 steps=15",
                "n=113 steps=8", "n=113 aspect=2 steps=8", "n=128 steps=2", "n=1031 rows=263 steps=23",
                "n=31 steps=600", "n=353 rows=37 aspect=2 steps=31", "n=704 rows=19 steps=40",
                "n=1 steps=17"},
    .files = 2,
    .reads_tables = true,
    .settle = settle,
    .grow = grow,
});

}  // namespace
}  // namespace dwarfbench::hotspot
