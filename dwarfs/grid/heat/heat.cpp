#include "dwarfs/grid/heat/heat.hpp"

#include "common/sync/schedule_params.hpp"
#include "common/workload/workload.hpp"
#include "dwarfs/grid/heat/heat_check.hpp"
#include "dwarfs/grid/heat/heat_waves.hpp"
#include "inputs/data/matrices.hpp"

namespace dwarfbench::heat {
namespace {

DenseSource source_of(const Request& request) { return DenseSource::find(request.files, {"temperature"})[0]; }

Plate plate_of(const Request& request) {
  const Values& params = request.params;
  return {request.files.empty() ? schedule_of(params, params.integer("n"), params.integer("n"))
                                : schedule_of(params, source_of(request)),
          params.real("diffusion")};
}

template <class T> struct Problem {
  Plate shape;
  Start operands;

  // The start, the output and a variant's second grid; and two grids for the check.
  static double bytes_needed(const Request& request) {
    return 5 * sizeof(T) * plate_of(request).schedule.cells();
  }

  explicit Problem(Request& request) : shape(plate_of(request)) {
    if (request.files.empty()) {
      operands.waves = random_waves(shape.schedule.cols, request.seed);
      operands.temperature = waves_after(shape, operands.waves, 0);
    } else {
      operands.temperature = source_of(request).read<T>({0, shape.schedule.rows});
      note_sides(request.params, shape.schedule);
    }
  }

  FinalState make_output() const {
    return {{shape.schedule.rows, shape.schedule.cols, operands.temperature.owned}};
  }

  // A step reads and writes the temperature, with four additions and two multiplications.
  Work work() const {
    const double updates = shape.schedule.cells() * shape.schedule.steps;
    return {.flops = 6 * updates, .bytes = 2 * sizeof(T) * updates, .items = updates};
  }

  Dataset to_dataset() const {
    Dataset dataset;
    borrow_dense(dataset, "temperature", operands.temperature);
    return dataset;
  }

  Values summarize(const Start& /*in*/, const FinalState& out) const {
    const Array<T>& cells = out.temperature.values;
    return {{"sum", sum_of(cells, one_process)},
            {"min", -max_over(cells.size(), [&](Index i) { return -cells[i]; })},
            {"max", max_over(cells.size(), [&](Index i) { return cells[i]; })}};
  }
};

template <class T> using Check = CellCheck;

const auto registered = add_workload<Heat, Problem, Check>({
    .dwarf = "grid",
    .about = "heat spreading through a plate, by six mechanisms of synchronization",
    .rate_unit = "Gcell/s",
    .params = {side_param(),
               steps_param(),
               {.name = "diffusion",
                .help = "diffusivity x time step / cell side^2; a step is unstable past 0.25",
                .fallback = 0.2,
                .least = 0,
                .most = 0.25},
               block_param()},
    .sizes = {.tiny = "n=67 steps=13",
              .small = "n=1024 steps=120",
              .medium = "n=2048 steps=1000",
              .large = "n=4096 steps=1000"},
    .awkward = {"n=1 steps=9", "n=2 steps=1", "n=3 steps=16 block=16x16", "n=113 steps=8 block=16x8",
                "n=128 steps=2 diffusion=0.25", "n=227 steps=23 block=128x2", "n=613 steps=9 block=16x8",
                "n=19 steps=1001", "n=161 steps=31", "n=352 steps=24"},
    .reads_tables = true,
});

}  // namespace
}  // namespace dwarfbench::heat
