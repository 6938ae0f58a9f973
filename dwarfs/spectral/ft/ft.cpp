#include "dwarfs/spectral/ft/ft.hpp"

#include <omp.h>

#include <array>
#include <map>

#include "common/base/text.hpp"
#include "common/workload/workload.hpp"
#include "dwarfs/spectral/ft/ft_check.hpp"
#include "inputs/generators/nas.hpp"

namespace dwarfbench::ft {
namespace {

constexpr std::uint64_t published_state = 314159265;
constexpr Index longest_axis = 4096;

struct NasClass {
  Index nx;
  Index ny;
  Index nz;
  Index steps;
};

NasClass class_named(const std::string& name) {
  const std::map<std::string, NasClass> classes = {{"S", {64, 64, 64, 6}},
                                                   {"W", {128, 128, 32, 6}},
                                                   {"A", {256, 256, 128, 6}},
                                                   {"B", {512, 256, 256, 20}},
                                                   {"C", {512, 512, 512, 20}}};
  return classes.at(name);
}

std::array<Index, 3> stored_lengths(const Dataset& file) {
  const std::vector<Index>& stored = file.entry("u").shape;
  if (stored.size() != 4 || stored.back() != 2) {
    file.fail(
        cat("'u' must have the shape (nz, ny, nx, 2), where the last dimension holds the real and the "
            "imaginary part, but the file holds ",
            file.describe()));
  }
  if (std::ranges::min(stored) < 1 || std::ranges::max(stored) > longest_axis)
    file.fail(
        cat("each length of 'u' must be from 1 to ", longest_axis, ", but the file holds ", file.describe()));
  return {stored[2], stored[1], stored[0]};
}

std::array<Index, 3> lengths_of(const Request& request) {
  if (!request.files.empty()) return stored_lengths(request.files.front());
  const Values& params = request.params;
  if (params.text("class") == "custom")
    return {params.integer("nx"), params.integer("ny"), params.integer("nz")};
  const NasClass named = class_named(params.text("class"));
  return {named.nx, named.ny, named.nz};
}

Box box_of(const Request& request) {
  const auto [nx, ny, nz] = lengths_of(request);
  return {static_cast<int>(nx), static_cast<int>(ny), static_cast<int>(nz),
          static_cast<int>(request.params.integer("steps")), request.params.real("alpha")};
}

Array<double> consecutive_numbers(NasRandom start, Index count) {
  constexpr Index piece = 4096;
  Array<double> numbers(count);
#pragma omp parallel for schedule(static)
  for (Index first = 0; first < count; first += piece) {
    NasRandom random = start.after(first);
    for (Index i = first; i < std::min(count, first + piece); ++i) numbers[i] = random.next();
  }
  return numbers;
}

template <class T> struct Problem {
  Box shape;
  Initial operands;

  // The input, the output, and a spectrum: the check's, and later a CPU variant's. FFTW plans on two arrays
  // of its own, and each thread of the reference has two planes.
  static double bytes_needed(const Request& request) {
    const Box box = box_of(request);
    const Index planes = 2 * std::min(box.nz, omp_get_max_threads());
    return 16 * static_cast<double>(4 * box.points() + planes * box.plane()) + Check<T>::bytes_needed(box);
  }

  explicit Problem(Request& request) : shape(box_of(request)) {
    if (request.files.empty()) {
      operands.u =
          consecutive_numbers(NasRandom::from_seed(request.seed, published_state), 2 * shape.points());
    } else {
      operands.u = request.files.front().read<double>("u");
      request.params.set("nx", Index{shape.nx});
      request.params.set("ny", Index{shape.ny});
      request.params.set("nz", Index{shape.nz});
    }
  }

  Solution make_output() const {
    return {Array<double>(operands.u.size()), Array<double>(2 * shape.steps), shape.array_shape()};
  }

  Work work() const {
    const auto points = static_cast<double>(shape.points());
    const int transforms = shape.steps + 1;
    const double flops = points * (5 * std::log2(points) * transforms + 2 * shape.steps);
    return {.flops = flops, .bytes = 32 * points * transforms, .items = flops};
  }

  Dataset to_dataset() const {
    Dataset dataset;
    dataset.borrow("u", operands.u, shape.array_shape());
    return dataset;
  }

  Values summarize(const Initial& /*in*/, const Solution& out) const {
    const double* last = out.checksums.end() - 2;
    return {{"checksum_real", last[0]}, {"checksum_imag", last[1]}};
  }
};

// A length makes the class custom, and a published class brings its count of steps.
void settle(Values& params, const Values& given) {
  if (!given.has("class") && (given.has("nx") || given.has("ny") || given.has("nz")))
    params.set("class", std::string("custom"));
  if (params.text("class") != "custom" && !given.has("steps"))
    params.set("steps", class_named(params.text("class")).steps);
}

Param length(const std::string& axis) {
  return {.name = "n" + axis,
          .help = cat("points along ", axis, "; setting it makes the class custom"),
          .fallback = Index{64},
          .most = longest_axis,
          .generator = true,
          .only_with = "class=custom"};
}

const auto registered = add_workload<Ft, Problem, Check>({
    .dwarf = "spectral",
    .about = "NAS FT: the heat equation in a periodic box, by 3-D Fourier transforms",
    .rate_unit = "GFLOP/s",
    .params =
        {{.name = "class",
          .help = "the NAS class, from 64 x 64 x 64 to 512 x 512 x 512",
          .fallback = std::string("S"),
          .choices = {"S", "W", "A", "B", "C", "custom"},
          .generator = true},
         length("x"),
         length("y"),
         length("z"),
         {.name = "steps", .help = "time steps; 20 in classes B and C", .fallback = Index{6}, .most = 1000},
         {.name = "alpha", .help = "the diffusivity", .fallback = 1e-6, .least = 0, .most = 1}},
    .sizes = {.tiny = "class=custom nx=13 ny=10 nz=32",
              .small = "class=W",
              .medium = "class=A",
              .large = "class=B"},
    .awkward = {"nx=1 ny=1 nz=1 steps=2", "nx=1 ny=1 nz=64", "nx=37 ny=1 nz=16 steps=1",
                "nx=6 ny=15 nz=11 alpha=0.001", "nx=6 ny=7 nz=128 alpha=0 steps=7",
                "nx=5 ny=5 nz=256 alpha=1", "nx=2 ny=9 nz=512 steps=2", "nx=11 ny=1 nz=1024 steps=2",
                "nx=1 ny=3 nz=4096 steps=2", "nx=2 ny=1031 nz=3 steps=2", "nx=4 ny=2 nz=16 steps=1000",
                "nx=512 ny=256 nz=3 steps=2"},
    .settle = settle,
});

}  // namespace
}  // namespace dwarfbench::ft
