#include "dwarfs/spectral/fft/fft.hpp"

#include <charconv>

#include "common/base/text.hpp"
#include "common/workload/workload.hpp"
#include "dwarfs/spectral/fft/fft_check.hpp"
#include "dwarfs/spectral/fft/partition.hpp"
#include "inputs/data/elements.hpp"
#include "inputs/generators/philox.hpp"

namespace dwarfbench::fft {
namespace {

constexpr std::size_t most_axes = 3;
constexpr Index longest_axis = 2147483647;
constexpr double most_elements = 0x1p56;  // so that counts of bytes fit in an Index

std::vector<Index> parse_shape(const std::string& text) {
  const std::vector<std::string> pieces = split(lower_case(text), 'x');
  if (text.empty() || pieces.size() > most_axes) {
    throw InputError(
        cat("shape must have one to three lengths, as in 4096 or 512x512x512, not '", text, "'"));
  }
  std::vector<Index> extents;
  for (const std::string& piece : pieces) {
    Index extent = 0;
    const char* last = piece.data() + piece.size();
    const auto [end, error] = std::from_chars(piece.data(), last, extent);
    if (error != std::errc() || end != last || extent < 1 || extent > longest_axis) {
      throw InputError(cat("each length in shape must be an integer from 1 to ", longest_axis,
                           ", as in 4096 or 512x512x512, but '", text, "' has '", piece, "'"));
    }
    extents.push_back(extent);
  }
  return extents;
}

std::string shape_text(const std::vector<Index>& extents) {
  std::vector<std::string> pieces(extents.size());
  std::ranges::transform(extents, pieces.begin(), to_text<Index>);
  return join(pieces, "x");
}

Dimensions stored_dimensions(const Dataset& file) {
  const std::vector<Index>& stored = file.entry("x").shape;
  if (stored.size() < 3 || stored.size() > most_axes + 2 || stored.back() != 2) {
    file.fail(
        cat("'x' must have the shape (batch, one to three lengths, 2), where the last dimension holds the "
            "real and the imaginary part, but its shape is ",
            shape_text(stored)));
  }
  if (std::ranges::min(stored) < 1) file.fail(cat("'x' is empty: its shape is ", shape_text(stored)));
  if (std::ranges::max(stored) > longest_axis) file.fail(cat("'x' has a dimension beyond ", longest_axis));
  return {{stored.begin() + 1, stored.end() - 1}, stored.front()};
}

Dimensions dimensions_of(const Request& request) {
  const Values& params = request.params;
  Dimensions shape = request.files.empty()
                         ? Dimensions{parse_shape(params.text("shape")), params.integer("batch")}
                         : stored_dimensions(request.files.front());
  shape.inverse = params.text("direction") == "inverse";
  auto elements = static_cast<double>(shape.batch);
  for (const Index extent : shape.extents) elements *= static_cast<double>(extent);
  if (elements > most_elements) {
    throw InputError(cat("shape=", shape_text(shape.extents), " batch=", shape.batch, " has ", elements,
                         " points, more than any memory holds"));
  }
  return shape;
}

template <class T> Work work_of(const Dimensions& shape) {
  const auto elements = static_cast<double>(shape.elements());
  const double flops = 5 * elements * std::log2(static_cast<double>(shape.points()));
  return {.flops = flops, .bytes = 4 * elements * sizeof(T), .items = flops};
}

template <class T> struct Problem {
  Dimensions shape;  // of the whole batch
  const Group& group;
  Partition partition;
  Signal<T> operands;

  // x, y and a CPU variant's scratch. On several ranks it has its own x and y, and two more arrays for slabs.
  static double bytes_needed(const Request& request) {
    const Dimensions shape = dimensions_of(request);
    const Group& group = *request.group;
    const Partition partition(shape, group);
    const Index own = partition.own_points().size();
    const Index transposed = group.share(partition.layer_points()).size() * partition.layers();
    const Index points = partition.cuts_transforms() ? 3 * own + 4 * std::max(own, transposed)
                                                     : (group.size() > 1 ? 5 : 3) * own;
    return static_cast<double>(points) * 2 * sizeof(T) + Check<T>::bytes_needed(shape, group);
  }

  explicit Problem(Request& request)
      : shape(dimensions_of(request)), group(*request.group), partition(shape, group) {
    const Range reals{2 * partition.own_points().begin, 2 * partition.own_points().end};
    if (request.files.empty()) {
      const RandomStream random{request.seed, 0};
      operands.x = Array<T>::from(reals.size(), [&](Index i) { return random.centred(reals.begin + i); });
    } else {
      const Dataset& file = request.files.front();
      operands.x = partition.cuts_transforms() ? flattened(file, "x").read<T>("x", reals)
                                               : file.read<T>("x", partition.own_layers());
      request.params = {{"shape", shape_text(shape.extents)},
                        {"batch", shape.batch},
                        {"direction", request.params.text("direction")}};
    }
  }

  Spectrum<T> make_output() const {
    return {Array<T>(operands.x.size()), partition.own_shape().array_shape(),
            partition.cuts_transforms() ? shape.array_shape() : std::vector<Index>()};
  }
  Work work() const { return work_of<T>(shape); }

  Dataset to_dataset() const {
    Dataset dataset;
    dataset.borrow("x", operands.x, partition.own_shape().array_shape());
    return dataset;
  }

  // The norm says nothing of order or sign, so two elements follow: y[1] tells the directions apart.
  Values summarize(const Signal<T>& /*in*/, const Spectrum<T>& out) const {
    const Range owned = partition.own_points();
    const auto part = [&](Index element, Index which) {
      const Index i = std::min(element, shape.elements() - 1);
      return group.sum_of(owned.contains(i) ? out.y[2 * (i - owned.begin) + which] : 0);
    };
    return {{"norm2_y", norm2_of(out.y, group)},
            {"y0_re", part(0, 0)},
            {"y0_im", part(0, 1)},
            {"y1_re", part(1, 0)},
            {"y1_im", part(1, 1)}};
  }
};

// A size's batch belongs to its shape: beside another shape it could ask for terabytes.
void settle(Values& params, const Values& given) {
  if (!given.has("shape")) return;
  params.set("shape", shape_text(parse_shape(given.text("shape"))));
  if (!given.has("batch")) params.set("batch", Index{1});
}

// The prime factors, largest first, of the nearest count that has none beyond 7.
std::vector<Index> small_factors_near(Index count) {
  for (Index distance = 0;; ++distance) {
    for (Index rest : {count + distance, count - distance}) {
      std::vector<Index> factors;
      for (const Index prime : {7, 5, 3, 2}) {
        for (; rest % prime == 0; rest /= prime) factors.push_back(prime);
      }
      if (rest == 1) return factors;
    }
  }
}

// A batch gets more transforms. A single transform of several axes gets longer ones, the shortest first.
void grow(Values& params, int ranks) {
  std::vector<Index> extents = parse_shape(params.text("shape"));
  if (params.integer("batch") > 1 || std::ranges::count_if(extents, [](Index n) { return n > 1; }) < 2)
    return params.set("batch", params.integer("batch") * ranks);
  for (const Index factor : small_factors_near(ranks))
    *std::ranges::min_element(extents, {}, [](Index n) { return std::pair(n == 1, n); }) *= factor;
  params.set("shape", shape_text(extents));
}

const auto registered = add_workload<Fft, Problem, Check>({
    .dwarf = "spectral",
    .about = "complex fast Fourier transforms of any length, in one to three dimensions",
    .rate_unit = "GFLOP/s",
    .params = {{.name = "shape",
                .help = "the lengths of one transform, as in 4096, 4096x4096 or 512x512x512",
                .fallback = std::string("4096"),
                .generator = true},
               {.name = "batch", .help = "how many transforms; 1 where only shape is set", .generator = true},
               {.name = "direction",
                .help = "forward has exp(-2 pi i j k / n); neither is scaled",
                .fallback = std::string("forward"),
                .choices = {"forward", "inverse"}}},
    .sizes = {.tiny = "shape=512 batch=17",
              .small = "shape=4096 batch=512",
              .medium = "shape=4096 batch=8192",
              .large = "shape=4096 batch=32768"},
    .awkward = {"shape=1 batch=3",
                "shape=2 batch=131",
                "shape=1024 batch=5 direction=inverse",
                "shape=2048 batch=2",
                "shape=4096 batch=3",
                "shape=8192",
                "shape=16384",
                "shape=32768 direction=inverse",
                "shape=4x8x16 batch=3",
                "shape=32x1x64",
                "shape=2048x2",
                "shape=512x3",
                "shape=1024x5",
                "shape=840 batch=19 direction=inverse",
                "shape=15x14x9 batch=2",
                "shape=6000",
                "shape=1009 batch=3",
                "shape=37x67x11 direction=inverse",
                "shape=131x2",
                "shape=2039",
                "shape=2827",
                "shape=2053x3 direction=inverse",
                "shape=4106 batch=2",
                "shape=8209",
                "shape=65536 batch=2",
                "shape=131072 direction=inverse",
                "shape=257 batch=11 direction=inverse",
                "shape=2x256x256"},
    .settle = settle,
    .grow = grow,
    .scaling_sizes = Sizes{.tiny = "shape=13x10x18 batch=1",
                           .small = "shape=128x128x128 batch=1",
                           .medium = "shape=256x256x256 batch=1",
                           .large = "shape=512x512x512 batch=1"},
});

}  // namespace
}  // namespace dwarfbench::fft
