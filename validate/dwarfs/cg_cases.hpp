// Small systems for the tests of cg.
#pragma once

#include "common/base/text.hpp"
#include "inputs/readers/read.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test {

inline const Workload& cg_workload() { return find_workload("cg"); }

// `content` starts with the symmetry.
inline Dataset sparse_file(const std::string& content) {
  return read_text("%%MatrixMarket matrix coordinate real " + content, "a.mtx").parts.at(0);
}

inline Dataset vector_file(std::vector<double> b) {
  Dataset file;
  file.origin = "b.h5";
  file.keep("b", std::move(b));
  return file;
}

// A chain of springs that is held at both ends. With stiffnesses over `decades` powers of ten, in no order,
// it is ill-conditioned in a way that Jacobi does not mend. With none, it is the matrix of -1, 2, -1.
inline Dataset springs(int n, double decades) {
  const auto stiffness = [&](int i) { return std::round(std::pow(10, decades * (i * 37 % 101) / 100)); };
  std::string text = cat("symmetric\n", n, " ", n, " ", 2 * n - 1, "\n");
  for (int i = 1; i <= n; ++i) {
    text += cat(i, " ", i, " ", value_text(stiffness(i - 1) + stiffness(i)), "\n");
    if (i < n) text += cat(i + 1, " ", i, " ", value_text(-stiffness(i)), "\n");
  }
  return sparse_file(text);
}

}  // namespace dwarfbench::test
