#include "dwarfs/sparse/matrix_input.hpp"

#include "common/base/text.hpp"
#include "common/mpi/ghosts.hpp"
#include "dwarfs/sparse/entry.hpp"
#include "inputs/data/entries.hpp"
#include "inputs/data/matrices.hpp"
#include "inputs/generators/patterns.hpp"
#include "inputs/generators/philox.hpp"

namespace dwarfbench::sparse {
namespace {

Pattern generate_pattern(const Request& request, Range owned) {
  const Values& params = request.params;
  const std::string& kind = params.text("matrix");
  if (kind == "kronecker")
    return kronecker_pattern(static_cast<int>(params.integer("scale")), request.seed, owned, *request.group);
  if (kind == "banded") return banded_pattern(params.integer("n"), params.integer("bandwidth"), owned);
  if (kind == "uniform")
    return uniform_pattern(params.integer("n"), params.integer("degree"), request.seed, owned);
  return stencil27_pattern(params.integer("n"), owned);
}

// Symmetric, and with the whole diagonal: after a graph's edges comes a loop at each vertex.
Pattern symmetric_pattern(const Request& request, Index rows) {
  const Values& params = request.params;
  const Range owned = request.group->share(rows);
  const auto with_loops = [&](Index edges, auto edge) {
    const auto edge_or_loop = [&](Index i) {
      return i < edges ? edge(i) : Edge{static_cast<Column>(i - edges), static_cast<Column>(i - edges)};
    };
    return undirected_pattern(rows, edges + rows, edge_or_loop, owned, *request.group);
  };
  if (params.text("matrix") == "kronecker") {
    const Kronecker graph(static_cast<int>(params.integer("scale")), request.seed);
    return with_loops(graph.edges(), [&](Index i) { return graph.edge(i); });
  }
  if (params.text("matrix") != "uniform") return generate_pattern(request, owned);
  const RandomStream random{request.seed, 2};
  return with_loops(rows * params.integer("degree") / 2, [&](Index i) {
    return Edge{static_cast<Column>(random.bits(i, 0) % rows), static_cast<Column>(random.bits(i, 1) % rows)};
  });
}

// Entries (i, j) and (j, i) draw the same number from [-1, 1).
template <class T> Csr<T> with_random_values(Pattern pattern, std::uint64_t seed, double diagonal_boost) {
  const RandomStream random{seed, 0};
  return with_values<T>(std::move(pattern), [=](Index row, Index col) {
    return random.centred(unordered_pair(row, col)) + (row == col ? diagonal_boost : 0);
  });
}

}  // namespace

MatrixSize matrix_size(const Request& request) {
  if (!request.files.empty()) {
    const Dataset& file = request.files[0];
    const auto [rows, cols, entries] = count_entries(file, *request.group);
    if (std::max(rows, cols) > most_columns) {
      file.fail(cat("the matrix is ", rows, " x ", cols, "; the limit is ", most_columns, " either way"));
    }
    return {static_cast<double>(rows), static_cast<double>(cols), static_cast<double>(entries),
            static_cast<double>(cols)};
  }

  const Values& params = request.params;
  const std::string& kind = params.text("matrix");
  const double n = kind == "kronecker" ? std::exp2(params.real("scale")) : params.real("n");
  if (n > most_columns) throw InputError(cat("that is ", n, " rows, and the limit is ", most_columns));
  if (kind == "kronecker") return {n, n, 32 * n, n};
  if (kind == "banded")
    return {n, n, n * std::min(n, 2 * params.real("bandwidth") + 1), params.real("bandwidth")};
  if (kind == "uniform") return {n, n, n * params.real("degree"), n};
  if (n * n * n > most_columns)
    throw InputError(cat("matrix=stencil27 has n^3 rows, so n can be 1290 at most, not ", n));
  return {n * n * n, n * n * n, 27 * n * n * n, n * n + n + 1};
}

double matrix_bytes(const Request& request, std::size_t value_size) {
  const MatrixSize size = matrix_size(request);
  const double ranks = request.group->size();
  const auto entry_bytes = static_cast<double>(value_size + sizeof(Column));
  const double while_reading = request.files.empty() ? 0 : 40;
  const double share = size.entries * (2 * entry_bytes + while_reading) / ranks;
  if (ranks == 1) return share;
  const double ghosts = std::min({size.cols - size.cols / ranks, size.entries / ranks, 2 * size.reach});
  return share + (size.entries / ranks + 2 * ghosts) * entry_bytes + Ghosts::bytes_for(size.cols);
}

template <class T> Csr<T> make_matrix(const Request& request) {
  const Range owned = request.group->share(static_cast<Index>(matrix_size(request).rows));
  if (!request.files.empty()) return read_csr<T>(request.files[0], owned, *request.group);

  // The stencil's diagonal outweighs its 26 others.
  return with_random_values<T>(generate_pattern(request, owned), request.seed,
                               request.params.text("matrix") == "stencil27" ? 28 : 0);
}

template <class T> Csr<T> make_definite_matrix(const Request& request) {
  if (!request.files.empty() || request.params.text("matrix") == "stencil27") return make_matrix<T>(request);
  const auto rows = static_cast<Index>(matrix_size(request).rows);
  Csr<T> a = with_random_values<T>(symmetric_pattern(request, rows), request.seed, 0);
#pragma omp parallel for schedule(dynamic, 1024)
  for (Index row = 0; row < a.owned.size(); ++row) {
    double weight = 1;
    for (Index i = a.row_offsets[row]; i < a.row_offsets[row + 1]; ++i) weight += std::abs(a.values[i]);
    a.values[find_entry(a, row, a.owned.begin + row)] = static_cast<T>(weight);
  }
  return a;
}

template Csr<float> make_definite_matrix(const Request&);
template Csr<double> make_definite_matrix(const Request&);
template Csr<float> make_matrix(const Request&);
template Csr<double> make_matrix(const Request&);

std::vector<Param> matrix_params(const std::vector<Param>& own) {
  std::vector<Param> params = {{.name = "matrix",
                                .help = "the generator",
                                .fallback = "stencil27",
                                .choices = {"stencil27", "kronecker", "banded", "uniform"},
                                .generator = true},
                               {.name = "n",
                                .help = "the stencil's side, or the others' rows",
                                .generator = true,
                                .only_with = "matrix=stencil27,banded,uniform"},
                               {.name = "scale",
                                .help = "2^scale rows",
                                .most = Kronecker::largest_scale,
                                .generator = true,
                                .only_with = "matrix=kronecker"},
                               {.name = "bandwidth",
                                .help = "diagonals on each side of the main one",
                                .fallback = Index{13},
                                .least = 0,
                                .generator = true,
                                .only_with = "matrix=banded"},
                               {.name = "degree",
                                .help = "the mean length of a row",
                                .fallback = Index{16},
                                .least = 0,
                                .most = 1e9,
                                .generator = true,
                                .only_with = "matrix=uniform"}};
  params.insert(params.end(), own.begin(), own.end());
  return params;
}

Sizes matrix_sizes() {
  return {
      .tiny = "n=7 scale=8", .small = "n=64 scale=17", .medium = "n=128 scale=20", .large = "n=160 scale=22"};
}

// A size gives the stencil's side. The other matrices that take n get as many rows as that stencil has.
void settle_matrix(Values& params, const Values& given) {
  const Index n = params.integer("n");
  if (params.text("matrix") != "stencil27" && !given.has("n")) params.set("n", n * n * n);
}

void grow_matrix(Values& params, int ranks) {
  const std::string& kind = params.text("matrix");
  if (kind == "kronecker") {
    params.set("scale", params.integer("scale") + Index{std::lround(std::log2(ranks))});
  } else {
    params.set("n", Index{std::lround(params.real("n") * (kind == "stencil27" ? std::cbrt(ranks) : ranks))});
  }
}

}  // namespace dwarfbench::sparse
