#include "dwarfs/dense/kmeans/kmeans.hpp"

#include "common/base/text.hpp"
#include "common/workload/workload.hpp"
#include "dwarfs/dense/kmeans/kmeans_check.hpp"
#include "inputs/data/matrices.hpp"
#include "inputs/generators/dense.hpp"

namespace dwarfbench::kmeans {
namespace {

constexpr Index most_in_a_side = std::numeric_limits<Label>::max();

// A list of values is a list of points on a line.
bool is_list(const Dataset& file) {
  return file.entries().size() == 1 && file.entries()[0].shape.size() == 1;
}

Spec spec_of(const Request& request) {
  const Values& params = request.params;
  const auto with = [&](Index n, Index dimensions) {
    return Spec{n, dimensions, params.integer("clusters"), params.integer("iterations")};
  };
  if (request.files.empty()) return with(params.integer("n"), params.integer("dimensions"));

  const Dataset& file = request.files[0];
  const auto read_shape = [&] {
    if (is_list(file)) return with(file.entries()[0].shape[0], 1);
    const DenseSource source = DenseSource::find(request.files, {"points"})[0];
    return with(source.rows(), source.cols());
  };
  const Spec spec = read_shape();
  if (spec.n == 0) file.fail("the file holds no points");
  if (std::max(spec.n, spec.dimensions) > most_in_a_side)
    file.fail(cat("the points are ", spec.n, " x ", spec.dimensions, "; the limit is ", most_in_a_side));
  return spec;
}

// Cubes of side 2, around centres in another such cube.
template <class T> Dense<T> generate(const Spec& spec, std::uint64_t seed) {
  constexpr Index blobs = 100;
  const Dense<double> centres = random_dense<double>(blobs, spec.dimensions, {0, blobs}, {seed, 0});
  const auto blob =
      Array<Label>::from(spec.n, [&](Index i) { return RandomStream{seed, 1}.bits(i) % blobs; });
  return generate_dense<T>(spec.n, spec.dimensions, {0, spec.n}, [&](Index i, Index col) {
    return centres.view()(blob[i], col) + RandomStream{seed, 2}.centred(i * spec.dimensions + col);
  });
}

template <class T> Dense<T> read(const Spec& spec, const std::vector<Dataset>& files) {
  const Dataset& file = files[0];
  Dense<T> points = is_list(file) ? Dense<T>(spec.n, 1, {0, spec.n}, file.read<T>(file.entries()[0].name))
                                  : DenseSource::find(files, {"points"})[0].read<T>({0, spec.n});
  constexpr double most = std::is_same_v<T, float> ? 1e12 : 1e100;
  const double largest = max_over(points.values.size(), [&](Index i) { return std::abs(points.values[i]); });
  if (largest > most || (largest > 0 && largest < 1 / most)) {
    file.fail(cat("the largest coordinate is ", significant(largest, 3), ", and squared distances in ",
                  precision_name<T>, " need it between ", 1 / most, " and ", most, "; scale the points"));
  }
  return points;
}

template <class T> struct Problem {
  Spec shape;
  Dense<T> operands;

  static double bytes_needed(const Request& request) {
    const Spec spec = spec_of(request);
    const auto n = static_cast<double>(spec.n);
    const double path = static_cast<double>(spec.iterations + 1) * static_cast<double>(spec.set_size());
    return (n * static_cast<double>(spec.dimensions) + path) * sizeof(T) + n * sizeof(Label) +
           Check<T>::bytes_needed(spec);
  }

  explicit Problem(Request& request)
      : shape(spec_of(request)),
        operands(request.files.empty() ? generate<T>(shape, request.seed) : read<T>(shape, request.files)) {
    request.params = {{"n", shape.n},
                      {"dimensions", shape.dimensions},
                      {"clusters", shape.clusters},
                      {"iterations", shape.iterations}};
  }

  Clustering<T> make_output() const {
    return {shape, Array<Label>(shape.n), Array<T>((shape.iterations + 1) * shape.set_size())};
  }

  Work work() const {
    const double coordinates_read =
        static_cast<double>(operands.values.size()) * static_cast<double>(shape.iterations);
    const double flops = 2 * coordinates_read * static_cast<double>(shape.clusters);
    return {.flops = flops,
            .bytes = coordinates_read * sizeof(T) + static_cast<double>(shape.n) * sizeof(Label),
            .items = flops};
  }

  Dataset to_dataset() const {
    Dataset dataset;
    borrow_dense(dataset, "points", operands);
    return dataset;
  }

  // The output may be a wrong one, with labels that name no cluster.
  Values summarize(const Dense<T>& points, const Clustering<T>& out) const {
    const Range clusters{0, shape.clusters};
    const DenseView<const T> centroids = out.before(shape.iterations);
    const double inertia = sum_over(shape.n, [&](Index i) {
      if (!clusters.contains(out.labels[i])) return std::numeric_limits<double>::quiet_NaN();
      double squares = 0;
      for (Index col = 0; col < shape.dimensions; ++col) {
        const double step = static_cast<double>(points.view()(i, col)) - centroids(out.labels[i], col);
        squares += step * step;
      }
      return squares;
    });
    std::vector<Index> sizes(shape.clusters);
    for (const Label label : out.labels) {
      if (clusters.contains(label)) ++sizes[label];
    }
    return {{"inertia", inertia},
            {"largest_cluster", std::ranges::max(sizes)},
            {"empty_clusters", Index{std::ranges::count(sizes, 0)}}};
  }
};

const auto registered = add_workload<Kmeans, Problem, Check>({
    .dwarf = "dense",
    .about = "k-means clustering, by Lloyd's algorithm",
    .rate_unit = "GFLOP/s",
    .params = {{.name = "n", .help = "points", .generator = true},
               {.name = "dimensions", .help = "coordinates of a point", .generator = true},
               {.name = "clusters", .help = "centroids", .most = 1 << 30},
               {.name = "iterations",
                .help = "assignments, each followed by an update",
                .fallback = Index{10}}},
    .sizes = {.tiny = "n=1531 dimensions=7 clusters=5",
              .small = "n=131072 dimensions=32 clusters=64",
              .medium = "n=4194304 dimensions=32 clusters=64",
              .large = "n=16777216 dimensions=32 clusters=64"},
    .awkward =
        {"n=1 dimensions=1 clusters=1 iterations=1", "n=5 dimensions=3 clusters=9",
         "n=4096 dimensions=32 clusters=64", "n=3001 dimensions=33 clusters=65 iterations=3",
         "n=2003 dimensions=2 clusters=300 iterations=4", "n=2003 dimensions=30 clusters=500 iterations=2",
         "n=1009 dimensions=130 clusters=70 iterations=2", "n=67 dimensions=2051 clusters=3 iterations=2",
         "n=1001 dimensions=5 clusters=6500 iterations=2", "n=150001 dimensions=3 clusters=2 iterations=2"},
    .reads_tables = true,
});

}  // namespace
}  // namespace dwarfbench::kmeans
