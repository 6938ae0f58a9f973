#include "dwarfs/grid/srad/srad.hpp"

#include <omp.h>

#include "common/base/text.hpp"
#include "common/workload/workload.hpp"
#include "dwarfs/grid/srad/srad_check.hpp"
#include "inputs/data/matrices.hpp"
#include "inputs/generators/dense.hpp"

namespace dwarfbench::srad {
namespace {

constexpr Index longest_side = Index{1} << 29;

DenseSource source_of(const Request& request) { return DenseSource::find(request.files, {"image"}).front(); }

Filter filter_of(const Request& request) {
  const Values& params = request.params;
  Filter filter{.steps = params.integer("steps"), .lambda = params.real("lambda")};
  if (request.files.empty()) {
    filter.rows = params.integer(params.has("rows") ? "rows" : "n");
    filter.cols = params.integer("n");
    return filter;
  }
  const DenseSource source = source_of(request);
  filter.rows = source.rows();
  filter.cols = source.cols();
  if (std::max(filter.rows, filter.cols) > longest_side)
    source.file().fail(cat("a side of the image can have ", longest_side, " pixels at most"));
  return filter;
}

// Bright discs on a dark ground, under speckle: noise in proportion to the brightness.
template <class T> Dense<T> generate(const Filter& filter, double contrast, std::uint64_t seed) {
  constexpr Index spacing = 96;
  constexpr Index radius = 36;
  constexpr double middle = 128;
  return generate_dense<T>(filter.rows, filter.cols, {0, filter.rows}, [=](Index row, Index col) {
    const Index down = row % spacing - spacing / 2;
    const Index across = col % spacing - spacing / 2;
    const double clean = down * down + across * across < radius * radius ? 170 : 70;
    const double speckled = std::floor(clean * (0.5 + RandomStream{seed, 0}.unit(row * filter.cols + col)));
    return middle + contrast * (speckled - middle);
  });
}

// The file's own maximum becomes white.
template <class T> Dense<T> read_image(const DenseSource& source) {
  const Dataset& file = source.file();
  const double brightest = file.attributes.has("max_value") ? file.positive_real("max_value") : white;
  const Dense<double> stored = source.read<double>({0, source.rows()});
  const double* stray = std::ranges::find_if(stored.values, [=](double x) { return x < 0 || x > brightest; });
  if (stray != stored.values.end()) {
    const Index i = stray - stored.values.begin();
    file.fail(cat("the pixel in row ", i / stored.cols, " and column ", i % stored.cols, " is ",
                  significant(*stray, 9), ", but grey levels run from 0 to ", brightest,
                  *stray < 0 ? "" : "; an HDF5 file can set another max_value"));
  }
  return generate_dense<T>(stored.rows, stored.cols, stored.owned, [&](Index row, Index col) {
    const double level = stored.view()(row, col);
    return brightest == white ? level : level / brightest * white;
  });
}

template <class T> struct Problem {
  Filter shape;
  Image<T> operands;
  const Group& group;

  // The input and the output, and two images of doubles for the check. A thread keeps eight rows.
  static double bytes_needed(const Request& request) {
    const Filter filter = filter_of(request);
    const Index kept_rows = 8 * std::min<Index>(filter.rows, omp_get_max_threads());
    return filter.pixels() * 2 * (sizeof(T) + sizeof(double)) +
           static_cast<double>(kept_rows * filter.cols) * sizeof(T);
  }

  explicit Problem(Request& request) : shape(filter_of(request)), group(*request.group) {
    Values& params = request.params;
    if (request.files.empty()) {
      operands.grey = generate<T>(shape, params.has("contrast") ? params.real("contrast") : 1, request.seed);
    } else {
      operands.grey = read_image<T>(source_of(request));
      params.set("n", shape.cols);
      if (shape.rows != shape.cols) params.set("rows", shape.rows);
    }
  }

  Image<T> make_output() const { return {{shape.rows, shape.cols, {0, shape.rows}}}; }

  // A pixel's coefficient takes 25 operations, its update 8, and its part in the statistics 2.
  Work work() const {
    const double updates = shape.pixels() * static_cast<double>(shape.steps);
    return {.flops = 35 * updates, .bytes = 2 * sizeof(T) * updates, .items = updates};
  }

  Dataset to_dataset() const {
    Dataset dataset;
    borrow_dense(dataset, "image", operands.grey);
    return dataset;
  }

  Values summarize(const Image<T>& /*in*/, const Image<T>& out) const {
    const Array<T>& grey = out.grey.values;
    return {{"sum", sum_of(grey, group)},
            {"min", -max_over(grey.size(), [&](Index i) { return -grey[i]; })},
            {"max", max_over(grey.size(), [&](Index i) { return grey[i]; })}};
  }
};

void settle(Values& params, const Values& given) {
  for (const char* optional : {"rows", "contrast"}) {
    if (!given.has(optional)) params.erase(optional);
  }
}

const auto registered = add_workload<Srad, Problem, Check>({
    .dwarf = "grid",
    .about = "an image freed of speckle, by anisotropic diffusion",
    .rate_unit = "Gpixel/s",
    .params = {{.name = "n", .help = "pixels along a side", .most = longest_side, .generator = true},
               {.name = "rows",
                .help = "for an image that is not square; default: n",
                .most = longest_side,
                .generator = true},
               {.name = "contrast",
                .help = "of the generated image; 0 makes it constant",
                .fallback = 1.0,
                .least = 0,
                .most = 1,
                .generator = true},
               {.name = "steps", .help = "steps of diffusion"},
               {.name = "lambda", .help = "the length of a step", .fallback = 0.5, .least = 0, .most = 1}},
    .sizes = {.tiny = "n=67 steps=13",
              .small = "n=1024 steps=100",
              .medium = "n=4096 steps=100",
              .large = "n=8192 steps=100"},
    .awkward = {"n=1 steps=3", "n=2 steps=1", "n=3 rows=211 steps=16", "n=241 rows=1 steps=15",
                "n=120 rows=64 steps=2", "n=121 rows=65 steps=4", "n=122 rows=33 lambda=1", "n=1031 rows=263",
                "n=7 steps=600", "n=130 contrast=0", "n=130 contrast=1e-6", "n=130 contrast=1e-14",
                "n=9 lambda=0"},
    .reads_tables = true,
    .output_is_image = true,
    .settle = settle,
});

}  // namespace
}  // namespace dwarfbench::srad
