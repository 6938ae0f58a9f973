// Atoms from a file that holds either arrays or a table with a row for each.
#pragma once

#include "inputs/data/dataset.hpp"
#include "inputs/data/vec3.hpp"

namespace dwarfbench::nbody {

// The arrays are `position`, n x 3, and one of length n for each property. A table's header names the columns
// x, y, z and the properties, in any order and among others; without a header it has just those, in that
// order. Whatever does not fit throws an InputError.
class AtomFile {
 public:
  explicit AtomFile(const Dataset& file, std::vector<std::string> properties = {});

  Index count() const { return count_; }
  Array<Vec3<double>> positions() const;
  Array<double> property(const std::string& name) const;
  Array<Vec3<double>> vectors(const std::string& array) const;  // any array of n x 3

 private:
  void find_columns();
  void require_shape(const std::string& array, const std::vector<Index>& shape) const;

  const Dataset& file_;
  std::vector<std::string> quantities_;
  std::vector<Index> columns_;  // of each quantity, in a table
  Index count_ = 0;
};

}  // namespace dwarfbench::nbody
